#pragma once

#include "core/trace/trace.h"

// From what a reader knows of missing records to stretches of time.
namespace tracelane {

// Starts each loss at its CPU's previous event.
[[nodiscard]] std::vector<Loss> placeLosses(std::vector<Loss> losses, const Trace& trace);

// From the trace's start to each CPU's first event, and from its last to the trace's end.
void addEdgeLosses(std::vector<Loss>& losses, const Trace& trace, bool atStart, bool atEnd);

// On each CPU, from its last event before such an offset to its first after it.
void addHoleLosses(std::vector<Loss>& losses, const Trace& trace, const EventColumns& events,
                   std::vector<std::uint64_t> holes);

}  // namespace tracelane
