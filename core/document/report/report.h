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

}  // namespace tracelane
