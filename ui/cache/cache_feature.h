#pragma once

#include "ui/shell/shell.h"

namespace tracelane::ui {

// File > Cache of Large Recordings: shows its size, and clears it.
void addCacheAction(Shell& window);

}  // namespace tracelane::ui
