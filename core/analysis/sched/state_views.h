#pragma once

#include "core/analysis/analysis.h"

// The table and the lanes that show ThreadStates.
namespace tracelane {

[[nodiscard]] Table makeThreadStateTable(Context& context);
[[nodiscard]] std::vector<Lane> makeRunningLanes(Context& context);

// None for a thread that the scheduler's events do not mention.
[[nodiscard]] std::optional<Lane> makeStateLane(Context& context, const Thread& thread);

}  // namespace tracelane
