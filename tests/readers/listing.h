#pragma once

#include "core/readers/reader.h"
#include "core/tracepoint/event_text.h"

#include <fmt/format.h>

// Traces as lines of text, for tests to compare.
namespace tracelane::test::listing {

using Lines = std::vector<std::string>;

[[nodiscard]] inline TracePtr traceOf(std::string bytes)
{
    return readTrace("input", storageOf(std::move(bytes)));
}

// "name=value name=value", without the common fields.
[[nodiscard]] inline std::string fields(const Trace& trace, EventIndex event)
{
    EventFormat format = trace.type(event).format;
    format.printer = nullptr;
    std::string text;
    appendEventText(text, format, trace.payload(event), {});
    return text;
}

// "TIME CPU NAME/PID/TID TYPE FIELDS", with ? for what is unknown.
[[nodiscard]] inline Lines events(const Trace& trace)
{
    Lines lines;
    for (EventIndex event = 0; event < trace.size(); ++event) {
        const Thread& thread = trace.thread(event);
        lines.push_back(fmt::format("{} {} {}/{}/{} {} {}", trace.time(event),
                                    trace.cpu(event) == noCpu ? "?" : std::to_string(trace.cpu(event)),
                                    thread.name.value_or("?"), thread.pid ? std::to_string(*thread.pid) : "?",
                                    thread.tid, trace.type(event).name, fields(trace, event)));
    }
    return lines;
}

// "KIND COUNT"
[[nodiscard]] inline Lines problems(const Trace& trace)
{
    Lines lines;
    for (const Problem& problem : trace.problems())
        lines.push_back(fmt::format("{} {}", problem.kind, problem.count));
    return lines;
}

// "CPU START-END COUNT"
[[nodiscard]] inline Lines losses(const Trace& trace)
{
    Lines lines;
    for (const Loss& loss : trace.losses()) {
        lines.push_back(fmt::format("{} {}-{} {}", loss.cpu == noCpu ? "?" : std::to_string(loss.cpu), loss.range.start,
                                    loss.range.end, loss.count ? std::to_string(*loss.count) : "?"));
    }
    return lines;
}

}  // namespace tracelane::test::listing
