#pragma once

#include "core/document/compare.h"
#include "core/document/view_state.h"

namespace tracelane {

struct ReportRequest {
    std::vector<Run> runs;  // One, or before and after.
    std::string notes;
    std::vector<Bookmark> bookmarks;  // On the first run's clock.
};

// One HTML page that needs no other file, no network and no script. Throws Error if a recording has changed.
[[nodiscard]] std::string htmlReport(const ReportRequest& request, const Job& job = {});

// Writes it whole or not at all, and never over a recording of the request or one of `otherInputs`. Throws Error.
void writeReport(const ReportRequest& request, const std::filesystem::path& target, const Job& job = {},
                 std::vector<std::filesystem::path> otherInputs = {});

}  // namespace tracelane
