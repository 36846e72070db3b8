#pragma once

#include "ui/session/session.h"

#include <QStatusBar>

class QLabel;
class QToolButton;

namespace tracelane::ui {

class LatestJob;

// What is open, selected and matched, the recording's problems, and the progress of long jobs.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Session& session, QWidget* parent = nullptr);

    // While the job runs, shows its progress and a Cancel button of this name.
    void addProgress(const LatestJob& job, const QString& title, const QString& buttonName,
                     std::function<void()> cancel);

signals:
    void problemsRequested();

private:
    void refresh();
    void showSummary(std::optional<std::size_t> selected);
    void showProblems();

    Session& session_;
    QLabel* summary_;
    QToolButton* problems_;
    LatestJob* countJob_;
};

}  // namespace tracelane::ui
