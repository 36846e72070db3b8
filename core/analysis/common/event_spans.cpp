#include "core/analysis/common/event_spans.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/common/coverage.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace tracelane {

void EventSpans::pairByThread(std::span<const SpanTypes> types, std::string_view key, const Job& job)
{
    struct Open {
        Row row = noRow;
        const EventType* endType = nullptr;
        std::optional<std::uint64_t> key;
    };
    std::vector<const EventType*> wanted;
    for (const SpanTypes& pair : types)
        wanted.insert(wanted.end(), {pair.begin, pair.end});
    const FieldByType devOf(trace, {"dev"});
    const FieldByType keyOf(trace, {key});
    std::unordered_map<std::int32_t, Open> openByTid;
    trace.forEach(wanted, job, [&](EventIndex event) {
        const auto dev = static_cast<std::uint32_t>(devOf(event).value_or(0));
        Open& open = openByTid[trace.thread(event).tid];
        const Open before = std::exchange(open, {});
        if (const auto begun = std::ranges::find(types, &trace.type(event), &SpanTypes::begin); begun != types.end()) {
            open = {static_cast<Row>(rows.size()), begun->end, keyOf(event)};
            rows.push_back({.begin = event, .dev = dev});
        } else if (isOfType(trace, event, before.endType) && rows[before.row].dev == dev &&
                   before.key == keyOf(event)) {
            rows[before.row].end = event;
        } else {
            rows.push_back({.end = event, .dev = dev});
        }
    });
    finish();
}

void EventSpans::finish()
{
    rows.shrink_to_fit();
    for (Row row = 0; row < rows.size(); ++row) {
        if (rows[row].isPaired())
            onThreads.add(rows[row].begin, rows[row].end, row);
    }
}

Row EventSpans::rowOf(EventIndex event) const
{
    const auto after = std::ranges::upper_bound(rows, event, {}, &EventSpan::first);
    const Row latest = after == rows.begin() ? noRow : static_cast<Row>(after - rows.begin() - 1);
    for (const Row row : {latest, onThreads.around(event)}) {
        if (row != noRow && (rows[row].begin == event || rows[row].middle == event || rows[row].end == event))
            return row;
    }
    return noRow;
}

void describeSpans(Table& table, const EventSpans& spans)
{
    table.rowCount = spans.rows.size();
    table.sortedByStart = true;
    table.span = [&spans](Row row) { return spans.span(row); };
    table.events = [&spans](Row row) {
        return presentEvents({spans.rows[row].begin, spans.rows[row].middle, spans.rows[row].end});
    };
    table.categories = {{table.rowNoun, palette::other}};
    table.operation = [&spans](Row row) {
        return spans.rows[row].isPaired() ? Operation{.latency = spans.span(row).duration()} : Operation{};
    };
}

void addSpanTimeColumns(Table& table, const EventSpans& spans, const std::string& name, const std::string& title)
{
    addColumn(table, "start_ns", "Start", Unit::Time,
              [&](Row row) { return timeOf(spans.trace, spans.rows[row].begin); });
    addColumn(table, "end_ns", "End", Unit::Time, [&](Row row) {
        return timeOf(spans.trace, spans.rows[row].end);
    }).hidden();
    addColumn(table, name, title, Unit::Duration,
              [&](Row row) { return timeBetween(spans.trace, spans.rows[row].begin, spans.rows[row].end); });
}

void addSuspectColumn(Table& table, const EventSpans& spans)
{
    const auto gaps = std::make_shared<const Gaps>(spans.trace);
    addColumn(table, "suspect", "Suspect", Unit::Number,
              [&spans, gaps](Row row) { return spans.rows[row].isPaired() && gaps->during(spans.span(row)) ? 1 : 0; })
        .help("1 if records were lost between its start and its end, so its duration may be wrong")
        .hidden(spans.trace.losses().empty());
}

}  // namespace tracelane
