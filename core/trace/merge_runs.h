#pragma once

#include "core/trace/event_run.h"
#include "core/trace/thread_resolver.h"

namespace tracelane {

struct MergedEvents {
    EventColumns columns;
    std::vector<std::uint64_t> typeCounts;
    std::vector<CpuId> cpus;
    std::vector<InstanceId> instances;  // Of each event; empty if all are 0.
};

// Merges sorted runs into one, stably, on every core. Each run is freed as soon as it is used up, so the events are
// never held twice. Types are replaced through `typeMap`, and threads through the resolver.
[[nodiscard]] MergedEvents mergeRuns(std::vector<EventRun> runs, std::span<const TypeId> typeMap,
                                     ThreadResolver& threads, const Job& job);

}  // namespace tracelane
