#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/markers/marker_events.h"

namespace tracelane {

struct AppSection {
    EventIndex begin = 0;
    EventIndex end = noEvent;  // The same as begin for an instant.
    std::int32_t pid = 0;
    std::uint32_t depth = 0;  // How many sections of its thread it lies in.
    Marker::Kind kind = Marker::Kind::Begin;

    [[nodiscard]] bool isAsync() const { return kind == Marker::Kind::AsyncBegin; }
    [[nodiscard]] bool isCall() const { return kind == Marker::Kind::Call; }
};

// The sections and counters that a trace's markers describe.
struct AppSections {
    static constexpr std::string_view tableName = "markers";

    static AppSections compute(Context& context);

    // One that never ends lasts to the end of the trace.
    [[nodiscard]] TimeRange range(Row row) const;
    [[nodiscard]] Bytes name(Row row) const;
    [[nodiscard]] std::optional<TimeNs> statedDuration(Row row) const;  // A call's, as the tracer measured it.

    const Trace& trace;
    MarkerEvents events;
    std::vector<AppSection> sections;                                            // By start.
    std::vector<std::pair<EventIndex, Row>> ends;                                // By event.
    std::map<std::pair<std::int32_t, Bytes>, std::vector<EventIndex>> counters;  // By pid and name.
    std::map<std::uint64_t, std::string> functionNames;                          // By address.
};

[[nodiscard]] std::vector<Lane> makeMarkerLanes(Context& context);

}  // namespace tracelane
