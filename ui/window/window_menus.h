#pragma once

#include "ui/shell/shell.h"

#include <QPointer>

namespace tracelane::ui {

// The menu bar, and which of its entries need a recording.
class WindowMenus {
public:
    explicit WindowMenus(QMainWindow& window);

    [[nodiscard]] QMenu& operator[](Shell::Menu menu) const { return *menus_.at(menu); }

    void add(Shell::Menu menu, QAction* action, bool needsTrace);
    void setHasTrace(bool hasTrace);

private:
    std::map<Shell::Menu, QMenu*> menus_;
    std::vector<QPointer<QAction>> needingTrace_;
    bool hasTrace_ = false;
};

}  // namespace tracelane::ui
