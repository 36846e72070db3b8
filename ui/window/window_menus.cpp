#include "ui/window/window_menus.h"

#include <QMenuBar>

namespace tracelane::ui {

WindowMenus::WindowMenus(QMainWindow& window)
{
    using enum Shell::Menu;
    for (const auto& [menu, title] : {std::pair(File, QMenu::tr("&File")),
                                      {Edit, QMenu::tr("&Edit")},
                                      {View, QMenu::tr("&View")},
                                      {Navigate, QMenu::tr("&Navigate")},
                                      {Analyse, QMenu::tr("&Analyse")},
                                      {Help, QMenu::tr("&Help")}})
        menus_[menu] = window.menuBar()->addMenu(title);
    menus_[Export] = new QMenu(QMenu::tr("&Export"), &window);
}

void WindowMenus::add(Shell::Menu menu, QAction* action, bool needsTrace)
{
    (*this)[menu].addAction(action);
    if (!needsTrace)
        return;
    needingTrace_.emplace_back(action);
    action->setEnabled(hasTrace_);
}

void WindowMenus::setHasTrace(bool hasTrace)
{
    if (std::exchange(hasTrace_, hasTrace) == hasTrace)
        return;
    for (const QPointer<QAction>& action : needingTrace_) {
        if (action)
            action->setEnabled(hasTrace);
    }
}

}  // namespace tracelane::ui
