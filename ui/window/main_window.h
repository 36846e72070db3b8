#pragma once

#include "ui/shell/shell.h"

namespace tracelane::ui {

class EarlyRead;
class TimelinePanel;

// Puts the window's parts together.
class MainWindow : public Shell {
    Q_OBJECT

public:
    explicit MainWindow(QWidget* parent = nullptr);
    ~MainWindow() override;

    [[nodiscard]] TimelinePanel& timeline();
    void adopt(std::shared_ptr<EarlyRead> early);  // The next recording to be opened, which is already being read.

    [[nodiscard]] Session& session() override;
    void open(OpenRequest request) override;
    void showDocument(DocumentPtr document, OpenRequest request) override;
    void openFile(const std::filesystem::path& path) override;
    void addFileHandler(FileHandler handler) override;
    [[nodiscard]] std::filesystem::path currentPath() const override;
    [[nodiscard]] bool isLoading() const override;
    void addMenuAction(Menu menu, QAction* action, bool needsTrace) override;
    void addToolBarAction(QAction* action) override;
    void addTab(QWidget* page, const QString& title) override;
    void addProgress(const LatestJob& job, const QString& title, const QString& buttonName,
                     std::function<void()> cancel) override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

// Attaches the features that stand by themselves.
void addFeatures(Shell& window);

}  // namespace tracelane::ui
