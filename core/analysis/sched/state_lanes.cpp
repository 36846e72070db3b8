#include "core/analysis/sched/state_views.h"
#include "core/analysis/sched/wait_sites.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr std::uint16_t threadColors = 12;

Lane makeRunningLane(Context& context, CpuId cpu)
{
    const auto& states = context.get<ThreadStates>();
    const auto get = [&states, &rows = states.running[cpu]](std::size_t at) {
        const Row row = rows[at];
        const Thread* thread = states.threadOf(row);
        const auto color =
            static_cast<std::uint16_t>(static_cast<std::uint32_t>(thread ? thread->tid : 0) % threadColors);
        return LaneItem{states.range(row).start, states.range(row).end, 0, row, 0, color};
    };
    Lane lane{.id = fmt::format("sched/{}", cpu),
              .title = fmt::format("CPU {} running", cpu),
              .help = "The thread that runs, from sched_switch. Idle time is blank",
              .kind = LaneKind::Spans,
              .series = {{.items = {states.running[cpu].size(), get}}},
              .table = context.table(ThreadStates::tableName),
              .cpu = cpu};
    for (std::uint16_t color = 0; color < threadColors; ++color)
        lane.categories.push_back({"running", color});
    lane.label = [&states](const LaneItem& item) {
        const Bytes payload = states.trace.payload(states.rows[item.row].begin);
        return fmt::format("{} {}", states.events.nextName(payload), states.events.nextTid(payload).value_or(0));
    };
    return lane;
}

}  // namespace

std::vector<Lane> makeRunningLanes(Context& context)
{
    const std::vector<SortedRows>& running = context.get<ThreadStates>().running;
    std::vector<Lane> lanes;
    for (std::size_t cpu = 0; cpu < running.size(); ++cpu) {
        if (!running[cpu].empty())
            lanes.push_back(makeRunningLane(context, static_cast<CpuId>(cpu)));
    }
    return lanes;
}

std::optional<Lane> makeStateLane(Context& context, const Thread& thread)
{
    const auto& states = context.get<ThreadStates>();
    const auto& sites = context.get<WaitSites>();
    const std::span<const Row> rows = states.rowsOf(thread.life);
    if (rows.empty())
        return std::nullopt;

    // Read once, since a call chain is too slow to read while painting.
    auto refined = std::make_shared<std::vector<ThreadState>>();
    refined->reserve(rows.size());
    for (const Row row : rows) {
        checkStopAt(context.job, refined->size());
        refined->push_back(sites.stateOf(row));
    }
    const auto get = [&states, rows, refined](std::size_t at) {
        const TimeRange range = states.range(rows[at]);
        return LaneItem{range.start, range.end, 0, rows[at], 0, static_cast<std::uint16_t>((*refined)[at])};
    };
    Lane lane{.id = fmt::format("states/{}/{}", thread.tid, thread.life),
              .title = fmt::format("{} {} state", printable(thread.name.value_or("thread")), thread.tid),
              .help = "Whether the thread runs, waits for a CPU, sleeps, waits for I/O or is blocked",
              .kind = LaneKind::Spans,
              .series = {{.items = {rows.size(), get}}},
              .table = context.table(ThreadStates::tableName)};
    using enum ThreadState;
    for (const ThreadState state : {Running, Runnable, Sleeping, IoWait, Blocked})
        lane.categories.push_back({state == IoWait ? "I/O wait" : std::string(nameOf(state)), colorOf(state)});
    lane.label = [&sites, categories = lane.categories](const LaneItem& item) {
        const std::string& state = categories[item.category].label;
        const bool isBlocked = isUninterruptible(static_cast<ThreadState>(item.category));
        const std::string function = isBlocked ? sites.of(item.row).function : std::string();
        return function.empty() ? state : fmt::format("{} in {}", state, function);
    };
    return lane;
}

}  // namespace tracelane
