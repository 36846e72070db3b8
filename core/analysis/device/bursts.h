#pragma once

#include "core/analysis/device/runs.h"
#include "core/view/annotations.h"

namespace tracelane {

// A row for each burst, by start.
[[nodiscard]] Table makeBurstTable(const IoRuns& runs, const Job& job);

[[nodiscard]] MarkSet makeBurstMarks(const Table& bursts);

}  // namespace tracelane
