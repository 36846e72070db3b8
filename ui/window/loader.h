#pragma once

#include "ui/session/latest_job.h"
#include "ui/session/session.h"
#include "ui/shell/open_request.h"
#include "ui/window/file_stamp.h"

namespace tracelane::ui {

class EarlyRead;

// Reads and analyses recordings in the background and hands them to the session: in stages, if the file is large.
// A load that fails or is cancelled puts back what was open.
class Loader : public QObject {
    Q_OBJECT

public:
    explicit Loader(Session& session, QObject* parent = nullptr);

    void adopt(std::shared_ptr<EarlyRead> early)
    {
        early_ = std::move(early);
    }  // For the next open(), if it is of that file.
    void open(OpenRequest request);
    void show(DocumentPtr document, OpenRequest request);
    void cancel();
    void close();

    [[nodiscard]] bool isLoading() const { return job_.isRunning(); }
    [[nodiscard]] const LatestJob& job() const { return job_; }

    // How the open recording was opened, and its file at that moment. The path is empty while there is none.
    [[nodiscard]] const OpenRequest& current() const { return current_; }
    [[nodiscard]] const FileStamp& stamp() const { return stamp_; }
    [[nodiscard]] std::filesystem::path shownPath() const;  // That of a preview, while one is shown.

signals:
    void opened();
    void failed(const QString& message);

    // In place of failed(), for an archive with several recordings. `message` is for when none is chosen.
    void memberNeeded(const OpenRequest& request, const std::vector<std::string>& members, const QString& message);

private:
    struct Load;
    using LoadPtr = std::shared_ptr<const Load>;

    enum class Stage { Events, Screen, Everything };

    void read(const LoadPtr& load, bool hasPreview);
    [[nodiscard]] std::vector<std::string> tablesInFrontFor(const Load& load) const;
    void advance(const LoadPtr& load, Stage stage, const PresentationPtr& shown);
    void publish(const OpenRequest& request, PresentationPtr presentation);
    void finish(const Load& load, PresentationPtr presentation);
    void putBack();
    void followOptions();

    struct Displaced {
        PresentationPtr presentation;
        ViewState state;
        std::vector<Selection::Area> areas;
        std::filesystem::path by;
    };

    Session& session_;
    LatestJob job_;
    std::shared_ptr<EarlyRead> early_;
    OpenRequest current_;
    FileStamp stamp_;
    std::optional<Displaced> displaced_;  // Set while a preview or a stage stands in its place.
    std::shared_ptr<std::pair<OpenRequest, std::vector<std::string>>> toChooseFrom_;  // Filled by a read that fails.
    bool isOpening_ = false;
    bool isPublishing_ = false;
};

}  // namespace tracelane::ui
