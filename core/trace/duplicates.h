#pragma once

#include "core/trace/trace.h"

namespace tracelane {

// Each trace instance that has an event switched on writes its own copy, a moment after the other. Returns the later
// copies, in order. `instances` has each event's instance.
[[nodiscard]] std::vector<EventIndex> findDuplicates(const Trace& trace, std::span<const InstanceId> instances,
                                                     const Job& job);

}  // namespace tracelane
