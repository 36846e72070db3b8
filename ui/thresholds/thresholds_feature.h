#pragma once

#include "ui/shell/shell.h"

namespace tracelane::ui {

// Analyse > Thresholds: how long a gap ends a burst, and how long a wait is a stall.
void addThresholdsAction(Shell& window);

}  // namespace tracelane::ui
