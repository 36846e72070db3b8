#include "core/analysis/common/columns.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/markers/app_sections.h"

namespace tracelane {
namespace {

Table makeMarkerTable(Context& context)
{
    const auto& found = context.get<AppSections>();
    const Trace& trace = context.trace;
    const std::vector<AppSection>& rows = found.sections;
    Table table{.rowNoun = "section", .rowCount = rows.size(), .sortedByStart = true};

    addColumn(table, "name", "Name", Unit::Text, [&](Row row) { return found.name(row); });
    addColumn(table, "kind", "Kind", Unit::Text, [&](Row row) {
        return rows[row].isAsync()                       ? "async"
               : rows[row].isCall()                      ? "call"
               : rows[row].kind == Marker::Kind::Instant ? "instant"
                                                         : "section";
    });
    addColumn(table, "start_ns", "Start", Unit::Time, [&](Row row) { return trace.time(rows[row].begin); });
    addColumn(table, "end_ns", "End", Unit::Time, [&](Row row) { return timeOf(trace, rows[row].end); });
    addColumn(table, "duration_ns", "Duration", Unit::Duration, [&](Row row) {
        const std::optional<TimeNs> stated = found.statedDuration(row);
        return stated                     ? Value(*stated)
               : trace.info().countsTicks ? Value()
                                          : timeBetween(trace, rows[row].begin, rows[row].end);
    }).partlyKnownUnless(!trace.info().countsTicks, withNanosecondClock);
    addColumn(table, "depth", "Depth", Unit::Number, [&](Row row) {
        return rows[row].isAsync() ? Value() : Value(rows[row].depth);
    }).help("Nesting level: how many sections of the same thread enclose it");
    addColumn(table, "pid", "PID", Unit::Number, [&](Row row) { return rows[row].pid; }).help("As the marker gives it");
    addThreadColumns(table, trace, [&](Row row) { return rows[row].begin; });
    addColumn(table, "suspect", "Suspect", Unit::Number, [&found, gaps = Gaps(trace)](Row row) {
        return gaps.during(found.range(row)) ? 1 : 0;
    }).help("1 if records were lost between its start and its end, so its duration may be wrong");

    table.span = [&](Row row) { return found.range(row); };
    table.events = [&](Row row) {
        return presentEvents({rows[row].begin, rows[row].end == rows[row].begin ? noEvent : rows[row].end});
    };
    return table;
}

Item findAppSection(Context& context, EventIndex event)
{
    const auto& found = context.get<AppSections>();
    const auto begun = std::ranges::lower_bound(found.sections, event, {}, &AppSection::begin);
    const auto ended = std::ranges::lower_bound(found.ends, std::pair(event, Row{0}));
    if (begun != found.sections.end() && begun->begin == event)
        return {context.table(AppSections::tableName).get(), static_cast<Row>(begun - found.sections.begin())};
    if (ended != found.ends.end() && ended->first == event)
        return {context.table(AppSections::tableName).get(), ended->second};
    return {};
}

}  // namespace

void markers(Offers& offered)
{
    offered.tables.push_back(
        {.name = std::string(AppSections::tableName),
         .title = "App markers",
         .help =
             "A row for each section that an app marked with atrace, and each call that the function_graph tracer saw",
         .whyEmpty = "Record with `atrace -a APP`, or add ftrace/print to the recording.",
         .make = makeMarkerTable});
    offered.lanes.emplace_back(makeMarkerLanes);
    offered.owners.emplace_back(findAppSection);
}

}  // namespace tracelane
