#pragma once

#include "core/trace/event_run.h"

namespace tracelane {

// Fills the run, which has room for the events and perhaps their instances, stably by time. It is quickest for a few
// stretches that are each in order.
void putInTimeOrder(std::span<const EventRecord> events, EventRun& run);

}  // namespace tracelane
