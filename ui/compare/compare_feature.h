#pragma once

#include "ui/window/main_window.h"

namespace tracelane::ui {

// Analyse > Compare.
void addCompareActions(MainWindow& window);

// Opens a comparison whose "before" is the open recording.
void compareWith(MainWindow& window, const std::filesystem::path& after);

}  // namespace tracelane::ui
