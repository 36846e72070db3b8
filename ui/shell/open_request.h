#pragma once

#include "core/document/view_state.h"

#include <filesystem>

namespace tracelane::ui {

// A recording to open, and how.
struct OpenRequest {
    std::filesystem::path path;

    // Applied once the recording is loaded; its rules are those that the analyses run with. If unset, the view starts
    // afresh and the rules in use stay.
    std::optional<ViewState> state;

    std::filesystem::path formats;   // Another recording or a tracefs folder, for a file that has lost its own.
    std::filesystem::path kallsyms;  // Both may be empty.

    bool keepView = false;  // For a reload: the view, the selected areas and the ViewState stay as they are.
};

}  // namespace tracelane::ui
