#include "core/analysis/device/io_log.h"

#include "core/analysis/common/event_scan.h"
#include "core/trace/cached.h"
#include "core/view/display.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <queue>
#include <ranges>

namespace tracelane {
namespace {

bool continues(const Io& io, const Io* previous)
{
    return previous && previous->category == io.category && io.offset != Io::noOffset &&
           previous->offset != Io::noOffset && previous->size != Io::noSize &&
           previous->offset + previous->size == io.offset;
}

void addSentence(std::string& text, const std::string& sentence)
{
    text += (text.empty() ? "" : " ") + sentence;
}

// How far an unpaired row's one event is from the edge of the recording that would have cut its other end off.
TimeNs distanceToEdge(const Trace& trace, const Io& io)
{
    if (!io.isSent())
        return trace.time(io.end) - trace.range().start;
    return io.failed() || io.endIsUntraced ? 0 : trace.range().end - trace.time(io.start);
}

// Whether a row that far from an edge can have been cut off by it.
bool isWithinReach(const IoLog& log, TimeNs distance)
{
    constexpr TimeNs switchingOn = 50'000'000;  // A recorder starts and stops its events one after another.
    const auto isAsLong = [&](const Io& io) { return io.isPaired() && log.latency(io) >= distance - switchingOn; };
    return distance <= switchingOn || std::ranges::any_of(log.rows, isAsLong);
}

IoSteps sweepDevice(const IoLog& log, const SortedRows& rows, BigVector<IoQueue::Depth>& depths, const Job& job)
{
    IoSteps steps;
    steps.rows.reserve(rows.size() * 2);
    steps.endBits.resize(rows.size() * 2 / 64 + 1, 0);

    // The end event in the high half and the row in the low, so that the next to complete is on top.
    std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> inFlight;
    const auto step = [&](Row row, bool isEnd) {
        steps.endBits[steps.rows.size() / 64] |= std::uint64_t{isEnd ? 1U : 0U} << steps.rows.size() % 64;
        steps.rows.push_back(row);
        return static_cast<std::uint16_t>(std::min<std::size_t>(inFlight.size(), UINT16_MAX));
    };
    const auto completeBefore = [&](EventIndex event) {
        while (!inFlight.empty() && inFlight.top() >> 32 < event) {
            const auto row = static_cast<Row>(inFlight.top());
            inFlight.pop();
            depths[row].atEnd = step(row, true);
        }
    };

    for (std::size_t at = 0; at < rows.size(); ++at) {
        checkStopAt(job, at);
        const Row row = rows[at];
        const Io& io = log.rows[row];
        depths[row] = {0, 0};
        if (!io.isPaired())
            continue;
        completeBefore(io.start);
        inFlight.push(std::uint64_t{io.end} << 32 | row);
        depths[row].atStart = step(row, false);
    }
    completeBefore(noEvent);
    return steps;
}

}  // namespace

std::string_view nameOf(IoKind kind)
{
    constexpr std::array<std::string_view, 5> names{"read", "write", "flush", "discard", "other"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(IoOutcome outcome)
{
    constexpr std::array<std::string_view, 6> names{"", "ok", "error", "timed_out", "aborted", "reset"};
    return names.at(static_cast<std::size_t>(outcome));
}

std::uint16_t colorOf(IoKind kind)
{
    switch (kind) {
    case IoKind::Read:
        return palette::read;
    case IoKind::Write:
        return palette::write;
    case IoKind::Flush:
        return palette::flush;
    case IoKind::Discard:
        return palette::discard;
    case IoKind::Other:
        break;
    }
    return palette::other;
}

void IoLog::finish(const Job& job)
{
    std::erase_if(rows, [](const Io& io) { return io.first() == noEvent; });

    const Gaps gaps(*trace);
    const bool hasGaps = !trace->losses().empty();
    TimeNs farthest = 0;
    std::vector<const Io*> previousOnUnit(deviceOfUnit.size());
    for (Row row = 0; row < rows.size(); ++row) {
        checkStopAt(job, row);
        Io& io = rows[row];
        devices[deviceOf(io)].rows.add(row);
        if (!io.isPaired())
            farthest = std::max(farthest, distanceToEdge(*trace, io));
        io.suspect = hasGaps && io.isPaired() && gaps.during(span(io));
        if (counts(io))
            io.continuous = continues(io, std::exchange(previousOnUnit[io.unit], &io));
    }
    for (IoDevice& device : devices)
        device.rows.shrink();
    findResends();

    const bool lostRecords = hasGaps || trace->lostCount() > 0;
    if (!limits.recordEnds.empty())
        addSentence(limits.whyPartial,
                    fmt::format("Only one end of each {} was recorded: add {}.", noun, limits.recordEnds));
    else if (lostRecords || !isWithinReach(*this, farthest))
        addSentence(limits.whyPartial, fmt::format("Records were lost, so some {}s or their ends are missing.", noun));
}

std::string IoLog::describe(const Io& io) const
{
    const std::string& label = categories[io.category].label;
    return io.size == Io::noSize ? label : fmt::format("{} {}", displaySize(io.size), label);
}

const IoQueue& IoLog::queue(const Job& job) const
{
    return lazyQueue.get(
        [&] {
            IoQueue made;
            const auto sweep = [&] {
                made.depths.resize(rows.size());
                for (const IoDevice& device : devices)
                    made.steps.push_back(sweepDevice(*this, device.rows, made.depths, job));
            };
            cached(trace->cache(), fmt::format("{} queue", name), job, sweep, made);
            return made;
        },
        job);
}

std::size_t IoLog::firstStepFrom(const IoSteps& steps, EventIndex event) const
{
    const auto positions = std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(steps.rows.size()));
    const auto found = std::ranges::partition_point(positions, [&](auto step) { return eventOf(steps, step) < event; });
    return static_cast<std::size_t>(found - positions.begin());
}

Row IoLog::firstRowFrom(EventIndex event) const
{
    return static_cast<Row>(std::ranges::lower_bound(rows, event, {}, &Io::first) - rows.begin());
}

Row IoLog::rowOf(EventIndex event) const
{
    if (const Row row = firstRowFrom(event); row < rows.size() && rows[row].first() == event)
        return row;
    for (const IoSteps& steps : queue().steps) {
        const std::size_t at = firstStepFrom(steps, event);
        if (at < steps.rows.size() && eventOf(steps, at) == event)
            return steps.rows[at];
    }
    return noRow;
}

std::optional<Problem> IoLog::unpairedProblem(std::string kind, std::string_view what) const
{
    if (!limits.recordEnds.empty() && !rows.empty()) {
        return Problem{.kind = std::move(kind),
                       .severity = Severity::Note,
                       .count = rows.size(),
                       .message = fmt::format("{} no latency and no depth. Record {} too.",
                                              counted(rows.size(), what) + (rows.size() == 1 ? " has" : " have"),
                                              limits.recordEnds)};
    }
    std::uint64_t withoutStart = 0;
    std::uint64_t withoutEnd = 0;
    std::optional<TimeRange> range;
    for (const Io& io : rows) {
        if (io.isPaired() || io.endIsUntraced || (io.isSent() && io.failed()))
            continue;
        ++(io.isSent() ? withoutEnd : withoutStart);
        range = span(io).united(range.value_or(span(io)));
    }
    if (!range)
        return std::nullopt;
    return Problem{.kind = std::move(kind),
                   .severity = Severity::Note,
                   .count = withoutStart + withoutEnd,
                   .message =
                       fmt::format("{} could not be paired ({} with no start, {} with no completion): cut off by "
                                   "the recording's start or end, or by lost records. Such a {} has no latency "
                                   "and adds no depth.",
                                   counted(withoutStart + withoutEnd, what), displayCount(withoutStart),
                                   displayCount(withoutEnd), noun),
                   .range = range};
}

}  // namespace tracelane
