#pragma once

#include "ui/session/session.h"
#include "ui/window/open_request.h"

#include <QMainWindow>

class QMenu;

namespace tracelane::ui {

class TimelinePanel;

// Puts the window's parts together, and is what a feature (see features.cpp) builds on.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    enum class Menu { File, Export, Edit, View, Navigate, Analyse, Help };
    enum class Tone { Information, Warning, Failure };

    // Returns true if the file is its kind, whether or not it could be used. It must be quick.
    using FileHandler = std::function<bool(const std::filesystem::path&)>;

    explicit MainWindow(QWidget* parent = nullptr);
    ~MainWindow() override;

    // When its ViewState::rules change, the open recording is analysed again.
    [[nodiscard]] Session& session();
    [[nodiscard]] TimelinePanel& timeline();

    // Loads in the background and ends with opened() or openFailed(), unless it is cancelled or overtaken.
    void open(OpenRequest request);

    // What a drop and File > Open do: asks the handlers, then opens the file as a recording.
    void openFile(const std::filesystem::path& path);
    void addFileHandler(FileHandler handler);

    [[nodiscard]] std::filesystem::path currentPath() const;  // Absolute; empty while nothing is open.
    [[nodiscard]] bool isLoading() const;

    // With needsTrace, the action is enabled only while a recording is open and analysed.
    void addMenuAction(Menu menu, QAction* action, bool needsTrace = true);

    // Plain text in a banner that never blocks. Information fades by itself.
    void showMessage(const QString& text, Tone tone = Tone::Information);

signals:
    void opened();
    void openFailed(const QString& message);
    void messageShown(const QString& text, tracelane::ui::MainWindow::Tone tone);

    // A context menu for an item is about to open. The column is a name for Table::findColumn, and is empty where no
    // one cell or field is meant, as on the timeline.
    void fieldMenuOpening(QMenu* menu, tracelane::Item item, const QString& column);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

// Attaches the features that stand by themselves: rules, compare, workspaces, the report.
void addFeatures(MainWindow& window);

}  // namespace tracelane::ui
