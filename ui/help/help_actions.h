#pragma once

namespace tracelane::ui {

class MainWindow;

// The Help menu: the manual, the sheet of shortcuts, and the program's version.
void addHelpActions(MainWindow& window);

}  // namespace tracelane::ui
