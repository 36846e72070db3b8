#pragma once

#include "core/record/recorder.h"
#include "ui/shell/shell.h"

#include <QTimer>
#include <thread>

class QLabel;
class QToolBar;

namespace tracelane::ui {

class LiveView;
class RecordDialog;

// Record and Stop, and the strip that tells how a recording is going.
class RecordFeature : public QObject {
    Q_OBJECT

public:
    explicit RecordFeature(Shell& window);
    ~RecordFeature() override;  // Waits until the phone is as it was.

private:
    void recordOrStop();
    void start(record::Options options);
    void run(const record::Options& options, const std::stop_token& stop);  // On the recorder's thread.
    void end();
    void openRecorded(const std::filesystem::path& file, const record::Outcome& outcome);
    void showState();

    Shell& window_;
    QAction* record_;
    QAction* follow_;
    QToolBar* strip_;
    QLabel* state_;
    RecordDialog* dialog_ = nullptr;
    QString stage_;  // Empty while it records.
    QStringList remarks_;
    std::shared_ptr<record::Recording> recording_;
    std::unique_ptr<LiveView> view_;
    QTimer clock_;
    std::jthread recorder_;
};

}  // namespace tracelane::ui
