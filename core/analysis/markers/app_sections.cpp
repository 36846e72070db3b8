#include "core/analysis/markers/app_sections.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <unordered_map>

namespace tracelane {
namespace {

std::string nameFunction(const Trace& trace, std::uint64_t address)
{
    const SymbolMap::Symbol* symbol = trace.symbols().functions.find(address);
    return symbol ? symbol->name : fmt::format("{:#x}", address);
}

}  // namespace

AppSections AppSections::compute(Context& context)
{
    const Trace& trace = context.trace;
    AppSections found{trace, MarkerEvents(trace)};
    std::unordered_map<LifeId, std::vector<Row>> openByThread;
    std::map<std::pair<LifeId, CpuId>, std::vector<Row>> openCalls;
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

    // The depths pair a return with its call, whatever was lost between them.
    const auto followCall = [&](EventIndex event, Marker marker) {
        const Thread& thread = trace.thread(event);
        std::vector<Row>& open = openCalls[{thread.life, thread.tid > 0 ? noCpu : trace.cpu(event)}];
        const std::uint32_t firstGone = marker.depth + (marker.kind == Marker::Kind::Return ? 1 : 0);
        while (!open.empty() && found.sections[open.back()].depth >= firstGone)
            open.pop_back();
        if (marker.kind == Marker::Kind::Call) {
            marker.pid = thread.pid.value_or(thread.tid);
            open.push_back(begin(event, marker, marker.depth));
            if (marker.function && !found.functionNames.contains(*marker.function))
                found.functionNames[*marker.function] = nameFunction(trace, *marker.function);
        } else if (!open.empty() && found.sections[open.back()].depth == marker.depth) {
            end(event, open);
        } else {
            ++strayEnds;
        }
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
        } else if (marker.kind == Marker::Kind::Call || marker.kind == Marker::Kind::Return) {
            followCall(event, marker);
        } else if (marker.kind != Marker::Kind::None) {
            std::vector<Row>& open = openByThread[trace.thread(event).life];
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

Bytes AppSections::name(Row row) const
{
    const Marker marker = events.read(sections[row].begin);
    const auto named = marker.function ? functionNames.find(*marker.function) : functionNames.end();
    return named == functionNames.end() ? marker.name : Bytes(named->second);
}

std::optional<TimeNs> AppSections::statedDuration(Row row) const
{
    const AppSection& section = sections[row];
    return section.isCall() && section.end != noEvent ? events.read(section.end).duration : std::nullopt;
}

TimeRange AppSections::range(Row row) const
{
    const AppSection& section = sections[row];
    return {trace.time(section.begin), section.end == noEvent ? trace.range().end : trace.time(section.end)};
}

}  // namespace tracelane
