#include "core/analysis/common/event_scan.h"
#include "core/analysis/markers/app_sections.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <numeric>

namespace tracelane {
namespace {

constexpr std::size_t markerLaneLimit = 2000;

// With more lanes than this the group starts collapsed, so as not to push the I/O out of view.
constexpr std::size_t unfoldedMarkerLanes = 8;

// Lanes stand by process: its threads, their kernel calls, its async sections, then its counters.
struct MarkerLaneKey {
    enum class Kind : std::uint8_t { Thread, Calls, Async, Counter };

    std::int32_t pid = 0;
    Kind kind = Kind::Thread;
    std::int32_t tid = 0;
    Bytes counter;
    CpuId cpu = noCpu;  // For the calls of the idle tasks, which share a tid.

    auto operator<=>(const MarkerLaneKey&) const = default;
};

// A name has one colour in every lane and every recording.
std::uint16_t colorOfSection(Bytes name)
{
    constexpr unsigned colors = 251;
    const auto mix = [](unsigned sum, char c) { return (sum * 31 + static_cast<unsigned char>(c)) % colors; };
    return static_cast<std::uint16_t>(std::accumulate(name.begin(), name.end(), 0U, mix));
}

Lane makeSectionLane(const AppSections& found, const std::vector<Row>& rows, const Job& job)
{
    constexpr std::size_t namedCategories = 255;
    Lane lane{.kind = LaneKind::Spans};
    std::map<Bytes, std::uint16_t> categories;
    std::vector<LaneItem> items;
    items.reserve(rows.size());
    SlotPacker packer;
    for (const Row row : rows) {
        checkStopAt(job, items.size());
        const Bytes name = found.name(row);
        auto category = categories.find(name);
        if (category == categories.end() && categories.size() < namedCategories) {
            category = categories.emplace(name, static_cast<std::uint16_t>(categories.size())).first;
            lane.categories.push_back({printable(name), colorOfSection(name)});
        } else if (category == categories.end() && lane.categories.size() == namedCategories) {
            lane.categories.push_back({"others", palette::other});
        }
        const TimeRange range = found.range(row);
        const AppSection& section = found.sections[row];
        const auto depth = static_cast<std::uint16_t>(std::min(section.depth, SlotPacker::slotLimit - 1U));
        items.push_back({.start = range.start,
                         .end = range.end,
                         .row = row,
                         .slot = section.isAsync() ? packer.place(range) : depth,
                         .category = category == categories.end() ? std::uint16_t{namedCategories} : category->second});
    }
    lane.series.push_back({.items = LaneItems(std::move(items))});
    lane.label = [&found](const LaneItem& item) { return std::string(found.name(item.row)); };
    return lane;
}

Lane makeCounterLane(const AppSections& found, const std::vector<EventIndex>& events, Bytes name)
{
    const auto itemAt = [&found, &events](std::size_t index) {
        const TimeNs time = found.trace.time(events[index]);
        return LaneItem{time, time, found.events.read(events[index]).value, events[index]};
    };
    return {.kind = LaneKind::Counter, .series = {{.color = colorOfSection(name), .items = {events.size(), itemAt}}}};
}

// "system_server 1234", or "process 1234".
std::string processTitle(const Trace& trace, std::int32_t pid)
{
    const auto main = std::ranges::equal_range(trace.threads(), pid, {}, &Thread::tid);
    const std::optional<std::string> name = main.empty()              ? std::nullopt
                                            : main.back().processName ? main.back().processName
                                                                      : main.back().name;
    return fmt::format("{} {}", printable(name.value_or("process")), pid);
}

}  // namespace

std::vector<Lane> makeMarkerLanes(Context& context)
{
    using Kind = MarkerLaneKey::Kind;
    const auto& found = context.get<AppSections>();
    const Trace& trace = context.trace;

    // A thread has one lane, under the pid that its first marker gives.
    std::map<MarkerLaneKey, std::vector<Row>> rowsByLane;
    std::map<std::int32_t, std::int32_t> pidOfThread;
    for (Row row = 0; row < found.sections.size(); ++row) {
        const AppSection& section = found.sections[row];
        const std::int32_t tid = trace.thread(section.begin).tid;
        if (section.isAsync())
            rowsByLane[{section.pid, Kind::Async}].push_back(row);
        else if (section.isCall())
            rowsByLane[{section.pid, Kind::Calls, tid, {}, tid > 0 ? noCpu : trace.cpu(section.begin)}].push_back(row);
        else
            rowsByLane[{pidOfThread.try_emplace(tid, section.pid).first->second, Kind::Thread, tid}].push_back(row);
    }
    for (const auto& [key, events] : found.counters)
        rowsByLane[{key.first, Kind::Counter, 0, key.second}];

    std::vector<Lane> lanes;
    for (const auto& [key, rows] : rowsByLane) {
        if (lanes.size() == markerLaneLimit) {
            const std::size_t left = rowsByLane.size() - lanes.size();
            context.addProblem({"marker_lanes", Severity::Note, left,
                                fmt::format("Not drawn: {} of app markers past the limit of {}. The tables have them.",
                                            counted(left, "lane"), markerLaneLimit)});
            break;
        }
        const bool isCounter = key.kind == Kind::Counter;
        Lane lane = isCounter ? makeCounterLane(found, found.counters.at({key.pid, key.counter}), key.counter)
                              : makeSectionLane(found, rows, context.job);
        const std::string process = processTitle(trace, key.pid);
        if (isCounter) {
            lane.id = fmt::format("markers/{}/counter/{}", key.pid, printable(key.counter));
            lane.title = printable(key.counter);
            lane.help = "A counter that " + process + " wrote";
        } else if (key.kind == Kind::Async) {
            lane.id = fmt::format("markers/{}/async", key.pid);
            lane.title = process + " async";
            lane.help = "Sections of " + process + " that may begin and end on different threads";
        } else if (key.kind == Kind::Calls) {
            const Thread& thread = trace.thread(found.sections[rows.back()].begin);
            const std::string who = key.cpu == noCpu ? std::to_string(key.tid) : fmt::format("on CPU {}", key.cpu);
            lane.id = fmt::format("markers/{}/calls/{}/{}", key.pid, key.tid, key.cpu);
            lane.title = fmt::format("{} {} calls", printable(thread.name.value_or("thread")), who);
            lane.help = "The kernel functions that this thread called, each below its caller";
        } else {
            const Thread& thread = trace.thread(found.sections[rows.back()].begin);
            lane.id = fmt::format("markers/{}/thread/{}", key.pid, key.tid);
            lane.title = fmt::format("{} {}", printable(thread.name.value_or("thread")), key.tid);
            lane.help = "Nested sections that this thread of " + process + " marked";
        }
        lane.group = "App markers";
        lane.collapsedByDefault = rowsByLane.size() > unfoldedMarkerLanes;
        lane.table = isCounter ? context.events() : context.table(AppSections::tableName);
        lanes.push_back(std::move(lane));
    }
    return lanes;
}

}  // namespace tracelane
