#pragma once

class QTreeView;

namespace tracelane::ui {

// From now on, a name or a value that is wider than its column goes on in the next lines.
void wrapLines(QTreeView& tree);

}  // namespace tracelane::ui
