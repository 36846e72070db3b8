#include "core/document/selection.h"

#include "core/document/related_rows.h"
#include "core/view/indexed_lane.h"

#include <set>

namespace tracelane {
namespace {

using LaneIdSet = std::set<std::string, std::less<>>;

// A chart's value is selected wherever its interval is touched; any other item by its start.
void collectLaneRows(const IndexedLane& lane, TimeRange range, RowCollector& rows, const Job& job)
{
    lane.summarise(job);
    for (std::size_t which = 0; which < lane.seriesCount(); ++which) {
        const auto [first, last] = lane.series(which).startingIn(range);
        forEachItem(lane.series(which).items(), first, last, job, [&](const LaneItem& item) { rows.add(item.row); });
        if (lane.lane().kind != LaneKind::Chart)
            continue;
        if (const auto held = lane.heldAt(range.start, which); held && held->end >= range.start)
            rows.add(held->row);
    }
}

std::vector<ThreadId> threadsOfLanes(const std::vector<Task>& processes, const LaneIdSet& ids)
{
    std::vector<ThreadId> threads;
    const auto consider = [&](const Task& task) {
        if (ids.contains(task.id))
            threads.insert(threads.end(), task.threads.begin(), task.threads.end());
    };
    for (const Task& process : processes) {
        consider(process);
        std::ranges::for_each(process.children, consider);
    }
    return threads;
}

RowSet eventsOfThreads(const Trace& trace, const std::vector<ThreadId>& threads, const RowSet& among)
{
    if (threads.empty())
        return {};
    std::vector<std::uint8_t> wanted(trace.threads().size());
    for (const ThreadId id : threads)
        wanted[id] = 1;
    RowCollector events(trace.size());
    among.forEach([&](Row event) {
        if (wanted[trace.threadId(event)] != 0)
            events.add(event);
    });
    return events.take();
}

RowSet eventsInArea(const Presentation& presentation, const Selection& selection, const Selection::Area& area,
                    const Job& job)
{
    const Trace& trace = presentation.document->trace();
    RowSet inRange = presentation.document->events()->rowsStartingIn(area.range, job);
    if (area.laneIds.empty())
        return inRange;

    const LaneIdSet ids(area.laneIds.begin(), area.laneIds.end());
    std::map<const Table*, RowCollector> rowsByTable;
    std::vector<IndexedLanePtr> lanes = presentation.lanes;
    lanes.insert(lanes.end(), selection.madeLanes.begin(), selection.madeLanes.end());
    for (const IndexedLanePtr& lane : lanes) {
        const Table* table = lane->lane().table.get();
        if (table && ids.contains(lane->lane().id))
            collectLaneRows(*lane, area.range, rowsByTable.try_emplace(table, table->rowCount).first->second, job);
    }
    RowSet events = eventsOfThreads(trace, threadsOfLanes(presentation.processes, ids), inRange);
    for (auto& [table, rows] : rowsByTable)
        events = events | eventsOfRows(trace, *table, rows.take(), job);
    return events;
}

// Rows that only have a place, such as bursts, stand for what happened there.
RowSet eventsOfSelectedRows(const Document& document, const Table& table, const RowSet& rows, const Job& job)
{
    if (table.eventsOf || table.events || !table.span)
        return eventsOfRows(document.trace(), table, rows, job);
    RowCollector events(document.trace().size());
    rows.forEach([&](Row row) {
        job.checkStop();
        document.events()->rowsStartingIn(table.span(row), job).forEach([&](Row event) { events.add(event); });
    });
    return events.take();
}

}  // namespace

RowSet selectedRows(const Presentation& presentation, const Selection& selection, const Table& table, const Job& job)
{
    RowSet rows;
    if (selection.table.get() == &table) {
        rows = selection.rows;
    } else if (selection.table) {
        const RowSet events = eventsOfSelectedRows(*presentation.document, *selection.table, selection.rows, job);
        const bool isEverything = events.size() == presentation.document->trace().size();
        rows = isEverything ? RowSet::all(table.rowCount) : rowsWithEvents(table, events, job);
    }
    for (const Selection::Area& area : selection.areas) {
        const RowSet more =
            table.eventsOf ? eventsInArea(presentation, selection, area, job) : table.rowsStartingIn(area.range, job);
        rows = rows.empty() ? more : rows | more;
    }
    return rows;
}

PickedTime selectedTime(const Selection& selection)
{
    PickedTime time;
    for (const Selection::Area& area : selection.areas)
        time.push_back(area.range);
    const RowSet& rows = selection.rows;
    if (rows.empty() || !selection.table->span)
        return time;
    const Table& table = *selection.table;
    TimeRange extent = table.span(rows.at(0)).united(table.span(rows.at(rows.size() - 1)));
    if (!table.eventsOf)
        rows.forEach([&](Row row) { extent = extent.united(table.span(row)); });
    time.push_back(extent);
    return time;
}

}  // namespace tracelane
