#pragma once

#include "core/base/error.h"
#include "ui/session/session.h"
#include "ui/shell/open_request.h"

#include <QMainWindow>

class QMenu;

namespace tracelane::ui {

class LatestJob;

// The window as a feature sees it. Features attach themselves in ui/window/features.cpp.
class Shell : public QMainWindow {
    Q_OBJECT

public:
    enum class Menu { File, Export, Edit, View, Navigate, Analyse, Help };
    enum class Tone { Information, Warning, Failure };

    // Returns true if the file is its kind, whether or not it could be used. It must be quick.
    using FileHandler = std::function<bool(const std::filesystem::path&)>;

    // Asked before the open recording is left. It calls `proceed`, at once or after a question, or never.
    using LeaveGuard = std::function<void(const std::function<void()>& proceed)>;

    using QMainWindow::QMainWindow;

    // When the options of the analyses change in its ViewState, the open recording is analysed again.
    [[nodiscard]] virtual Session& session() = 0;

    // Loads in the background and ends with opened() or openFailed(), unless it is cancelled or overtaken.
    virtual void open(OpenRequest request) = 0;

    // The same for a document that is already read, such as a recording that grows. The request's path only names it.
    virtual void showDocument(DocumentPtr document, OpenRequest request) = 0;

    // What a drop and File > Open do: asks the handlers, then opens the file as a recording.
    virtual void openFile(const std::filesystem::path& path) = 0;
    virtual void addFileHandler(FileHandler handler) = 0;

    void setLeaveGuard(LeaveGuard guard) { leaveGuard_ = std::move(guard); }
    void leaveRecording(const std::function<void()>& proceed) const { leaveGuard_(proceed); }

    [[nodiscard]] virtual std::filesystem::path currentPath() const = 0;  // Absolute; empty while nothing is open.
    [[nodiscard]] virtual bool isLoading() const = 0;

    // With needsTrace, the action is enabled only while a recording is open and analysed.
    virtual void addMenuAction(Menu menu, QAction* action, bool needsTrace) = 0;
    void addMenuAction(Menu menu, QAction* action) { addMenuAction(menu, action, true); }
    virtual void addToolBarAction(QAction* action) = 0;  // At the left end.

    // A tab below the timeline. It is in front while ViewState::currentTable holds the page's object name.
    virtual void addTab(QWidget* page, const QString& title) = 0;

    // While the job runs, the status bar shows its progress and a Cancel button of this name.
    virtual void addProgress(const LatestJob& job, const QString& title, const QString& buttonName,
                             std::function<void()> cancel) = 0;

    // Plain text in a banner that never blocks. Information fades by itself.
    void showMessage(const QString& text, Tone tone = Tone::Information) { emit messageShown(text, tone); }

    // Runs a quick action on a small file, and shows its Error in the banner.
    void reportingErrors(const std::function<void()>& action)
    {
        try {
            action();
        } catch (const Error& error) {
            showMessage(QString::fromUtf8(error.what()), Tone::Failure);
        }
    }

signals:
    void opened();
    void openFailed(const QString& message);
    void messageShown(const QString& text, tracelane::ui::Shell::Tone tone);

    // A context menu for an item is about to open. The column is a name for Table::findColumn, and is empty where no
    // one cell or field is meant, as on the timeline.
    void fieldMenuOpening(QMenu* menu, tracelane::Item item, const QString& column);

private:
    LeaveGuard leaveGuard_ = [](const std::function<void()>& proceed) { proceed(); };
};

}  // namespace tracelane::ui
