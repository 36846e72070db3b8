#pragma once

namespace tracelane::ui {

class Shell;

// The Help menu: the manual, the sheet of shortcuts, and the program's version.
void addHelpActions(Shell& window);

}  // namespace tracelane::ui
