#pragma once

#include "core/analysis/device/runs.h"

namespace tracelane {

// A row for each device and category among the picked rows of the log.
[[nodiscard]] Table summariseIo(const IoRuns& runs, const RowSet& picked, const PickedTime& time, const Job& job);

}  // namespace tracelane
