#include "core/document/related_rows.h"

namespace tracelane {
namespace {

constexpr std::size_t relatedRowsPerTask = std::size_t{64} * 256;  // Whole words, so that no two tasks share one.

std::size_t relatedTaskCount(const Table& table)
{
    return (table.rowCount + relatedRowsPerTask - 1) / relatedRowsPerTask;
}

}  // namespace

RowSet eventsOfRows(const Trace& trace, const Table& table, const RowSet& rows, const Job& job)
{
    if (table.eventsOf)
        return rows;
    if (!table.events || rows.empty())
        return {};
    RowCollector all(trace.size());
    parallelInOrder(relatedTaskCount(table), job, [&](std::size_t task) -> std::function<void()> {
        std::vector<EventIndex> found;
        const auto collect = [&](Row row) { std::ranges::copy(table.events(row), std::back_inserter(found)); };
        rows.forEach(collect, task * relatedRowsPerTask, std::min(table.rowCount, (task + 1) * relatedRowsPerTask));
        return [&all, events = std::move(found)] {
            for (const EventIndex event : events)
                all.add(event);
        };
    });
    return all.take();
}

RowSet rowsWithEvents(const Table& table, const RowSet& events, const Job& job)
{
    if (table.eventsOf)
        return events;
    if (!table.events || events.empty())
        return {};
    RowCollector rows(table.rowCount);
    parallelFor(relatedTaskCount(table), job, [&](std::size_t task) {
        const std::size_t last = std::min(table.rowCount, (task + 1) * relatedRowsPerTask);
        for (auto row = static_cast<Row>(task * relatedRowsPerTask); row < last; ++row) {
            if (std::ranges::any_of(table.events(row), [&](EventIndex event) { return events.contains(event); }))
                rows.add(row);
        }
    });
    return rows.take();
}

}  // namespace tracelane
