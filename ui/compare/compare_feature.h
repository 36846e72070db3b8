#pragma once

#include "ui/shell/shell.h"

namespace tracelane::ui {

// Analyse > Compare.
void addCompareActions(Shell& window);

// Opens a comparison whose "before" is the open recording.
void compareWith(Shell& window, const std::filesystem::path& after);

}  // namespace tracelane::ui
