#pragma once

#include "ui/window/main_window.h"

#include <QPointer>

namespace tracelane::ui {

// The menu bar, and which of its entries need a recording.
class WindowMenus {
public:
    explicit WindowMenus(QMainWindow& window);

    [[nodiscard]] QMenu& operator[](MainWindow::Menu menu) const { return *menus_.at(menu); }

    void add(MainWindow::Menu menu, QAction* action, bool needsTrace);
    void setHasTrace(bool hasTrace);

private:
    std::map<MainWindow::Menu, QMenu*> menus_;
    std::vector<QPointer<QAction>> needingTrace_;
    bool hasTrace_ = false;
};

}  // namespace tracelane::ui
