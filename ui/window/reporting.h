#pragma once

#include "core/base/error.h"
#include "ui/window/main_window.h"

namespace tracelane::ui {

// Runs a quick action on a small file, and shows its Error in the window's banner.
template <typename Action>
void reportingErrors(MainWindow& window, Action action)
{
    try {
        action();
    } catch (const Error& error) {
        window.showMessage(QString::fromUtf8(error.what()), MainWindow::Tone::Failure);
    }
}

}  // namespace tracelane::ui
