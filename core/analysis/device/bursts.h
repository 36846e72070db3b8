#pragma once

#include "core/analysis/device/runs.h"
#include "core/view/annotations.h"

namespace tracelane {

// A row for each burst, by start. Bursts name their layer ("UFS", "block"), since two layers count the same work
// differently.
[[nodiscard]] Table makeBurstTable(const IoRuns& runs, const std::string& layer, const Job& job);

[[nodiscard]] MarkSet makeBurstMarks(const Table& bursts, const std::string& layer);

}  // namespace tracelane
