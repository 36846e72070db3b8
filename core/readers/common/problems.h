#pragma once

#include "core/base/text.h"
#include "core/trace/trace_builder.h"

#include <fmt/format.h>

namespace tracelane {

// Adds a problem unless the count is 0. In the message, {} stands for "3 lines" or the like.
inline void reportCounted(TraceBuilder& builder, std::string_view kind, std::uint64_t count, std::string_view noun,
                          fmt::format_string<std::string> message, Severity severity = Severity::Warning)
{
    if (count != 0)
        builder.addProblem({std::string(kind), severity, count, fmt::format(message, counted(count, noun))});
}

inline void reportIncomplete(TraceBuilder& builder, std::string_view cause)
{
    builder.addProblem({std::string(problem_kind::truncated), Severity::Warning, 1,
                        fmt::format("The recording is incomplete: {}. All its whole events are shown. Copy it again, "
                                    "with `adb pull` if it is on a phone.",
                                    cause)});
}

inline void reportTicks(TraceBuilder& builder)
{
    builder.info.countsTicks = true;
    builder.addProblem({"clock_unit", Severity::Warning, 1,
                        "The trace clock counts ticks, not time. Events are in order, but latencies and rates are "
                        "unknown. Record with the clock `boot` or `local`."});
}

}  // namespace tracelane
