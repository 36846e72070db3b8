#pragma once

#include <QDialog>

class QMainWindow;

namespace tracelane::ui {

// Every shortcut, read from the window's menus so that it cannot go stale, and the mouse's gestures.
class ShortcutSheet : public QDialog {
    Q_OBJECT

public:
    explicit ShortcutSheet(QMainWindow& window);
};

}  // namespace tracelane::ui
