#pragma once

#include "core/document/presentation.h"
#include "core/document/view_state.h"

namespace tracelane::ui {

// A large recording reaches the window in stages, so that what is on screen waits for nothing else.

// The tables that fill the page in front. The Summary's findings are left for the last stage.
[[nodiscard]] std::vector<std::string> tablesInFront(const ViewState& state);

// The lanes but for the stalls, the tables that they are drawn from, and these.
[[nodiscard]] PresentationPtr presentScreen(const DocumentPtr& document, std::vector<std::string> tables,
                                            const Job& job);

// Every table and lane, the findings and the marks.
[[nodiscard]] PresentationPtr withEverything(const Presentation& shown, const Job& job);

}  // namespace tracelane::ui
