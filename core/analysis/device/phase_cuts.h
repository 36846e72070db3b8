#pragma once

#include "core/analysis/device/runs.h"

namespace tracelane {

// Where the workload of a run changes: the positions in its device's rows at which its phases start, in order. The
// first is the run's own. Each phase has a read, a write or a discard.
[[nodiscard]] std::vector<std::uint32_t> findPhaseStarts(const IoLog& log, const IoRun& run, const Job& job);

}  // namespace tracelane
