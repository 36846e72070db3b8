#pragma once

#include "core/io/output.h"
#include "core/view/lane.h"

namespace tracelane {

struct LaneExport {
    const Lane* lane = nullptr;
    std::optional<RowSet> rows;  // If set, only the items with these rows.
};

// Writes the items that start in the range as Chrome trace JSON, which Perfetto opens. The caller commits the output.
void exportChromeTrace(std::span<const LaneExport> lanes, TimeRange range, Output& output, const Job& job = {});

}  // namespace tracelane
