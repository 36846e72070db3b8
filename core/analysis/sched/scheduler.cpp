#include "core/analysis/analysis.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/common/scan.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr std::uint16_t threadColors = 12;

struct SwitchFields {
    const EventType* type;
    NumberField previous{type, "prev_pid"};
    NumberField next{type, "next_pid"};
    TextField nextName{type, "next_comm"};
};

struct ContextSwitch {
    EventIndex event = noEvent;
    std::optional<std::uint64_t> previous;
    std::uint64_t next = 0;
};

// A thread's turn on a CPU.
struct Turn {
    EventIndex begin;
    EventIndex end;
    std::uint16_t color;
};

struct CpuTurns {
    ContextSwitch latest;
    std::vector<Turn> turns;
};

// Where records were lost, the thread is known to run only up to the last event before them.
void endTurn(const Trace& trace, const Gaps& gaps, CpuTurns& cpu, const ContextSwitch& next)
{
    const ContextSwitch& from = cpu.latest;
    if (from.event == noEvent || from.next == 0)
        return;
    EventIndex end = next.event;
    if (const auto gap = gaps.firstOn(trace.cpu(from.event), {trace.time(from.event), trace.time(end)}))
        end = std::max(from.event, trace.firstAtOrAfter(gap->start));
    else if (next.previous.value_or(from.next) != from.next)
        end = from.event;
    cpu.turns.push_back({from.event, end, static_cast<std::uint16_t>(from.next % threadColors)});
}

Lane makeRunningLane(Context& context, const SwitchFields& fields, CpuId cpu, std::vector<Turn> found)
{
    const Trace& trace = context.trace;
    found.shrink_to_fit();
    const auto turns = std::make_shared<const std::vector<Turn>>(std::move(found));
    const auto get = [&trace, turns](std::size_t at) {
        const Turn& turn = (*turns)[at];
        return LaneItem{trace.time(turn.begin), trace.time(turn.end), 0, turn.begin, 0, turn.color};
    };
    Lane lane{.id = fmt::format("sched/{}", cpu),
              .title = fmt::format("CPU {} running", cpu),
              .help = "The thread that runs, from sched_switch. Idle time is blank",
              .kind = LaneKind::Spans,
              .series = {{.items = {turns->size(), get}}},
              .table = context.events(),
              .cpu = cpu};
    for (std::uint16_t color = 0; color < threadColors; ++color)
        lane.categories.push_back({"running", color});
    lane.label = [&trace, fields](const LaneItem& item) {
        const Bytes payload = trace.payload(item.row);
        return fmt::format("{} {}", fields.nextName(payload), fields.next(payload).value_or(0));
    };
    return lane;
}

std::vector<Lane> makeRunningLanes(Context& context)
{
    const Trace& trace = context.trace;
    const SwitchFields fields{recordedType(trace, "sched:sched_switch")};
    if (!fields.next.field())
        return {};

    const Gaps gaps(trace);
    std::vector<CpuTurns> cpus;
    decodeInOrder<ContextSwitch>(
        trace, {fields.type}, context.job,
        [&](EventIndex event, ContextSwitch& record) {
            record = {event, fields.previous(trace.payload(event)), fields.next(trace.payload(event)).value_or(0)};
        },
        [&](const ContextSwitch& record) {
            const CpuId cpu = trace.cpu(record.event);
            if (cpu == noCpu)
                return;
            cpus.resize(std::max<std::size_t>(cpus.size(), cpu + 1));
            endTurn(trace, gaps, cpus[cpu], record);
            cpus[cpu].latest = record;
        });

    std::vector<Lane> lanes;
    for (std::size_t cpu = 0; cpu < cpus.size(); ++cpu) {
        endTurn(trace, gaps, cpus[cpu], {static_cast<EventIndex>(trace.size() - 1)});
        if (!cpus[cpu].turns.empty())
            lanes.push_back(makeRunningLane(context, fields, static_cast<CpuId>(cpu), std::move(cpus[cpu].turns)));
    }
    return lanes;
}

}  // namespace

void scheduler(Offers& offered)
{
    offered.lanes.emplace_back(makeRunningLanes);
}

}  // namespace tracelane
