#include "core/analysis/markers/app_sections.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <unordered_map>

namespace tracelane {

AppSections AppSections::compute(Context& context)
{
    const Trace& trace = context.trace;
    AppSections found{trace, MarkerEvents(trace)};
    std::unordered_map<std::int32_t, std::vector<Row>> openByThread;
    std::map<std::tuple<std::int32_t, std::int64_t, Bytes>, std::vector<Row>> openAsync;
    std::uint64_t strayEnds = 0;

    const auto begin = [&](EventIndex event, const Marker& marker, std::size_t depth) {
        const EventIndex end = marker.kind == Marker::Kind::Instant ? event : noEvent;
        found.sections.push_back({event, end, marker.pid, static_cast<std::uint32_t>(depth), marker.kind});
        return static_cast<Row>(found.sections.size() - 1);
    };
    const auto end = [&](EventIndex event, std::vector<Row>& open) {
        if (open.empty()) {
            ++strayEnds;
            return;
        }
        found.sections[open.back()].end = event;
        found.ends.emplace_back(event, open.back());
        open.pop_back();
    };

    trace.forEach(found.events.types(), context.job, [&](EventIndex event) {
        const Marker marker = found.events.read(event);
        if (marker.kind == Marker::Kind::Counter) {
            found.counters[{marker.pid, marker.name}].push_back(event);
        } else if (marker.kind == Marker::Kind::AsyncBegin || marker.kind == Marker::Kind::AsyncEnd) {
            const auto open = openAsync.try_emplace({marker.pid, marker.cookie, marker.track}).first;
            if (marker.kind == Marker::Kind::AsyncBegin)
                open->second.push_back(begin(event, marker, 0));
            else
                end(event, open->second);
            if (open->second.empty())
                openAsync.erase(open);
        } else if (marker.kind != Marker::Kind::None) {
            std::vector<Row>& open = openByThread[trace.thread(event).tid];
            if (marker.kind == Marker::Kind::End)
                end(event, open);
            else if (const Row row = begin(event, marker, open.size()); marker.kind == Marker::Kind::Begin)
                open.push_back(row);
        }
    });

    const auto unended = static_cast<std::uint64_t>(std::ranges::count(found.sections, noEvent, &AppSection::end));
    if (strayEnds + unended != 0) {
        context.addProblem({"unpaired_markers", Severity::Note, strayEnds + unended,
                            fmt::format("App markers that lack their other half, as at the edges of a recording: {} "
                                        "without an end (drawn to the end of the trace), {} without a beginning (not "
                                        "drawn).",
                                        displayCount(unended), displayCount(strayEnds))});
    }
    return found;
}

TimeRange AppSections::range(Row row) const
{
    const AppSection& section = sections[row];
    return {trace.time(section.begin), section.end == noEvent ? trace.range().end : trace.time(section.end)};
}

}  // namespace tracelane
