#pragma once

#include "core/trace/event_columns.h"

#include <span>

namespace tracelane {

// The positions of the events in time order, stably. Linear for events that are nearly in order, as recorders write.
[[nodiscard]] std::vector<std::uint32_t> timeOrder(std::span<const EventRecord> events);

}  // namespace tracelane
