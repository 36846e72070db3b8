#include "core/analysis/analysis.h"
#include "core/analysis/sched/state_views.h"
#include "core/analysis/sched/thread_states.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace tracelane {
namespace {

std::vector<Lane> makeStateLanes(Context& context, std::span<const ThreadId> threads)
{
    std::vector<Lane> lanes;
    std::set<LifeId> done;
    for (const ThreadId id : threads | std::views::reverse) {  // So that a lane has its thread's last name.
        const Thread& thread = context.trace.threads()[id];
        if (!done.insert(thread.life).second)
            continue;
        if (std::optional<Lane> lane = makeStateLane(context, thread))
            lanes.push_back(std::move(*lane));
    }
    std::ranges::reverse(lanes);
    return lanes;
}

// From the waker, as it ran, to the first run of the thread that it woke.
std::vector<Link> linkToWaker(Context& context, Item item)
{
    if (item.table->name != ThreadStates::tableName)
        return {};
    const auto& states = context.get<ThreadStates>();
    const Thread* thread = states.threadOf(item.row);
    if (!thread)
        return {};
    const std::span<const Row> rows = states.rowsOf(thread->life);
    auto at = std::ranges::lower_bound(rows, item.row);
    if (states.rows[item.row].state == ThreadState::Running && at != rows.begin())
        --at;
    const EventIndex waking = states.wakingOf(*at);
    if (waking == noEvent)
        return {};
    const Row wakerRow = states.wakerOf(*at) ? states.rowAt(waking) : noRow;
    const Item from = wakerRow == noRow ? Item{context.events().get(), waking} : Item{item.table, wakerRow};
    return {{from, item, !states.knowsInterrupts}};
}

}  // namespace

void scheduler(Offers& offered)
{
    offered.tables.push_back(
        {.name = std::string(ThreadStates::tableName),
         .title = "Thread states",
         .help = "A row for each period that a thread spent in one state, with who woke it and where it blocked",
         .whyEmpty = "Record sched:sched_switch and sched:sched_waking.",
         .make = makeThreadStateTable});
    offered.lanes.emplace_back(makeRunningLanes);
    offered.threadLanes.emplace_back(makeStateLanes);
    offered.links.emplace_back(linkToWaker);
}

}  // namespace tracelane
