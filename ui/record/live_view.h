#pragma once

#include "core/record/recording.h"
#include "ui/session/latest_job.h"
#include "ui/shell/shell.h"

#include <QTimer>

namespace tracelane::ui {

// Shows a recording while it grows. The window gets a document of only the stretch in view, so that a refresh costs
// the same after an hour as after a minute. It gives up once another recording is opened.
class LiveView : public QObject {
    Q_OBJECT

public:
    LiveView(Shell& window, std::shared_ptr<record::Recording> recording, std::filesystem::path file);
    ~LiveView() override;

    [[nodiscard]] bool isShown() const { return stage_ == Stage::Shown; }
    [[nodiscard]] bool isFollowing() const { return isFollowing_; }
    void setFollowing(bool follows);

signals:
    void changed();

private:
    enum class Stage : std::uint8_t { Waiting, Opening, Shown, Replaced };

    struct Refresh {
        TimeRange recorded;
        TimeRange stretch;
        TimeNs viewLength = 0;  // If it follows the end.
    };

    void refresh();
    void openFirst(TimeRange recorded);
    void show(const Refresh& refresh, PresentationPtr presentation);
    void noteView();
    void notePresentation();

    Shell& window_;
    Session& session_;
    std::shared_ptr<record::Recording> recording_;
    std::filesystem::path file_;
    Stage stage_ = Stage::Waiting;
    bool isFollowing_ = true;
    bool isRefreshing_ = false;
    TimeNs followedLength_ = 10'000'000'000;
    TimeRange loaded_;
    LatestJob job_;
    QTimer timer_;
};

}  // namespace tracelane::ui
