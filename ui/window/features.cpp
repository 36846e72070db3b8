#include "ui/window/main_window.h"

namespace tracelane::ui {

// A line for each feature. Each is an object that the window owns and that adds its own actions.
void addFeatures([[maybe_unused]] MainWindow& window) {}

}  // namespace tracelane::ui
