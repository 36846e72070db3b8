#include "tests/fuzz/harness/exercise.h"

#include "core/document/report/report.h"
#include "core/document/selection.h"
#include "core/document/workspace.h"
#include "core/export/chrome_trace.h"
#include "core/export/table_export.h"
#include "core/query/arrange.h"
#include "core/query/plots.h"
#include "core/query/statistics.h"
#include "core/view/display.h"
#include "core/view/indexed_lane.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

// A few rows from all over a table: a fuzzer learns more from many runs than from long ones.
RowSet spreadRows(const Table& table, std::size_t most)
{
    std::vector<Row> rows;
    const std::size_t count = std::min(table.rowCount, most);
    rows.reserve(count);
    for (std::size_t at = 0; at < count; ++at)
        rows.push_back(static_cast<Row>((at + 1) * table.rowCount / count - 1));
    return RowSet::of(rows);
}

std::string exported(const Table& table, const RowSet& rows, ExportFormat format)
{
    StringOutput output;
    exportRows(table, rows, {.format = format, .stacks = true}, output);
    return std::move(output.text);
}

void requireSafeDetails(const std::vector<Detail>& details)
{
    for (const Detail& detail : details) {
        requireSafeForTerminal(detail.name + detail.value, "a detail");
        requireSafeDetails(detail.children);
    }
}

void requireValid(Item item)
{
    require(!item || item.row < item.table->rowCount, "an item is a row of its table");
}

void inspectRow(const Document& document, const Table& table, Row row)
{
    requireSafeDetails(document.details({&table, row}));
    for (const Link& link : document.links({&table, row})) {
        requireValid(link.from);
        requireValid(link.to);
    }
    if (table.eventsOf)
        requireValid(document.owner(row));
    if (table.span)
        require(table.span(row).start <= table.span(row).end, "a row ends no sooner than it starts", table.name);
    for (const EventIndex event : table.events ? table.events(row) : std::vector<EventIndex>())
        require(event < document.trace().size(), "a row's events are in the trace", table.name);
}

void exerciseTable(const Presentation& presentation, const Table& table)
{
    const RowSet all = RowSet::all(table.rowCount);
    const RowSet some = spreadRows(table, table.eventsOf ? 12 : 4);
    requireSafeForTerminal(exported(table, some, ExportFormat::Text), table.name);
    const std::string csv = exported(table, spreadRows(table, 64), ExportFormat::Csv);
    require(toUtf8(csv) == csv, "CSV is UTF-8", table.name);
    const RowSet one = spreadRows(table, 1);
    require(nlohmann::json::accept(exported(table, one, ExportFormat::Jsonl)), "a row is valid JSON", table.name);
    if (table.eventsOf)
        requireSafeForTerminal(exported(table, one, ExportFormat::Fields), "fields");
    some.forEach([&](Row row) { inspectRow(*presentation.document, table, row); });

    const Column& column = table.columns[presentation.document->trace().size() % table.columns.size()];
    require(sortRows(column, all, true).size() == table.rowCount, "sorting keeps every row", table.name);
    static_cast<void>(groupRows(table, all, table.columns.back(), {&column, 1}));
    static_cast<void>(selectedRows(presentation, {.areas = {{presentation.mainRange}}}, table));
    if (!table.operation)
        return;
    static_cast<void>(operationStatistics(table, all));
    for (const PlotKind kind :
         {PlotKind::LatencyHistogram, PlotKind::LatencyTail, PlotKind::Sizes, PlotKind::LatencyByDepth})
        static_cast<void>(plotOperations(table, all, kind));
}

void exerciseLane(const IndexedLane& indexed)
{
    const Lane& lane = indexed.lane();
    for (const Series& series : lane.series) {
        TimeNs previous = INT64_MIN;
        forEachItem(series.items, 0, series.items.size(), {}, [&](const LaneItem& item) {
            require(previous <= item.start && item.start <= item.end, "a lane's items are in order", lane.id);
            require(-latestTime <= item.start && item.end <= latestTime, "a lane's times can be subtracted", lane.id);
            require(std::isfinite(item.value), "a lane's values are finite", lane.id);
            require(item.row == noRow || !lane.table || item.row < lane.table->rowCount,
                    "a lane's rows are in its table", lane.id);
            previous = item.start;
        });
    }
}

}  // namespace

void require(bool holds, std::string_view promise, Bytes evidence)
{
    if (!holds)
        throw std::logic_error(fmt::format("it is not true that {}: {}", promise, printable(evidence)));
}

void requireSafeForTerminal(Bytes text, std::string_view what)
{
    std::string flat(text);
    std::erase_if(flat, [](char c) { return c == '\n' || c == '\t'; });
    if (printable(flat) != flat)
        require(false, fmt::format("{} is printable", what), text);
}

void exerciseDocument(const DocumentPtr& document)
{
    const Trace& trace = document->trace();
    require(std::ranges::is_sorted(trace.times()), "events are in time order");
    const PresentationPtr presentation = present(document);
    for (const Problem& problem : presentation->problems)
        requireSafeForTerminal(problem.message, problem.kind);
    for (const auto& [name, table] : presentation->tables) {
        if (table->rowCount > 0)
            exerciseTable(*presentation, *table);
    }
    for (const MarkSet& set : presentation->marks) {
        for (const Mark& mark : set.marks)
            requireValid(mark.item);
    }

    std::vector<LaneExport> lanes;
    for (const IndexedLanePtr& indexed : presentation->lanes) {
        exerciseLane(*indexed);
        lanes.push_back({&indexed->lane()});
    }
    if (!presentation->processes.empty())
        exerciseLane(IndexedLane(makeTaskLane(document->events(), presentation->processes.back())));
    static_cast<void>(traceFingerprint(trace));

    // The rest costs as much again, so it is left to one input in eight.
    std::size_t lottery = 0;
    for (EventIndex event = 0; event < trace.size(); ++event)
        lottery += std::hash<Bytes>()(trace.payload(event));
    if (lottery % 8 != 0)
        return;
    StringOutput chrome;
    exportChromeTrace(lanes, TimeRange::all(), chrome);
    require(nlohmann::json::accept(chrome.text), "a Chrome trace is valid JSON");
    const TimeRange firstHalf{trace.range().start, trace.range().start + trace.range().duration() / 2};
    std::vector<Run> runs{{document}, {document, firstHalf}};
    runs.resize(lottery % 16 == 0 ? 1 : 2);
    requireSafeForTerminal(htmlReport({runs}), "a report");
}

}  // namespace tracelane::test
