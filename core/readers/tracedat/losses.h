#pragma once

#include "core/readers/tracedat/stretches.h"
#include "core/trace/trace_builder.h"

namespace tracelane::tracedat {

// What reading one stretch showed of the events that are not in it.
struct StretchTally {
    std::uint64_t events = 0;
    std::optional<TimeNs> firstTime;
    TimeNs lastTime = 0;
    std::vector<std::optional<TimeNs>> holes;  // For each run of unreadable pages, the time of the next event here.
    std::uint64_t unreadablePages = 0;
    bool hasFlaggedLoss = false;  // A page says that events were overwritten before it.
    std::uint64_t flaggedCount = 0;
};

// Sets the tallies, which go by stretch, against the kernel's statistics, and adds the losses and problems.
void reportLosses(const Header& header, const Stretches& stretches, std::span<const StretchTally> tallies,
                  TraceBuilder& builder);

}  // namespace tracelane::tracedat
