#pragma once

#include "core/analysis/common/columns.h"
#include "core/analysis/device/runs.h"
#include "core/view/annotations.h"

namespace tracelane {

// A row for each burst, by start. `submitter` gives the event whose thread a row of the log is credited to.
[[nodiscard]] Table makeBurstTable(const IoRuns& runs, const EventOfRow& submitter, const Job& job);

[[nodiscard]] MarkSet makeBurstMarks(const Table& bursts);

}  // namespace tracelane
