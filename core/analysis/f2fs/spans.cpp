#include "core/analysis/f2fs/spans.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/common/scan.h"

#include <algorithm>
#include <unordered_map>

namespace tracelane {

F2fsSpans::F2fsSpans(const Trace& of, std::string_view beginName, std::string_view endName)
    : trace(of), beginType(recordedType(of, beginName)), endType(recordedType(of, endName)), onThreads(of)
{
}

void F2fsSpans::pairByThread(const Job& job)
{
    if (!beginType && !endType)
        return;
    struct Open {
        Row row = noRow;
        std::optional<std::uint64_t> ino;
    };
    const NumberField beginDev(beginType, "dev");
    const NumberField beginIno(beginType, "ino");
    const NumberField endDev(endType, "dev");
    const NumberField endIno(endType, "ino");
    std::unordered_map<std::int32_t, Open> openByTid;

    trace.forEach({beginType, endType}, job, [&](EventIndex event) {
        const Bytes payload = trace.payload(event);
        const bool begins = isOfType(trace, event, beginType);
        const auto dev = static_cast<std::uint32_t>((begins ? beginDev : endDev)(payload).value_or(0));
        Open& open = openByTid[trace.thread(event).tid];
        const Open before = std::exchange(open, {});
        if (begins) {
            open = {static_cast<Row>(rows.size()), beginIno(payload)};
            rows.push_back({.begin = event, .dev = dev});
        } else if (before.row != noRow && rows[before.row].dev == dev && before.ino == endIno(payload)) {
            rows[before.row].end = event;
        } else {
            rows.push_back({.end = event, .dev = dev});
        }
    });
    finish();
}

void F2fsSpans::finish()
{
    rows.shrink_to_fit();
    for (Row row = 0; row < rows.size(); ++row) {
        if (rows[row].isPaired())
            onThreads.add(rows[row].begin, rows[row].end, row);
    }
}

Row F2fsSpans::rowOf(EventIndex event) const
{
    if (!isOfType(trace, event, beginType) && !isOfType(trace, event, endType))
        return noRow;
    const auto found = std::ranges::lower_bound(rows, event, {}, &F2fsSpan::first);
    return found != rows.end() && found->first() == event ? static_cast<Row>(found - rows.begin())
                                                          : onThreads.around(event);
}

Fsyncs Fsyncs::compute(Context& context)
{
    Fsyncs fsyncs{F2fsSpans(context.trace, "f2fs:f2fs_sync_file_enter", "f2fs:f2fs_sync_file_exit")};
    fsyncs.pairByThread(context.job);
    return fsyncs;
}

std::optional<std::uint64_t> Fsyncs::inoOf(Row row) const
{
    return (rows[row].begin != noEvent ? enterIno : exitIno)(trace.payload(rows[row].first()));
}

std::optional<std::uint64_t> Fsyncs::reasonOf(Row row) const
{
    if (rows[row].end == noEvent)
        return std::nullopt;
    if (row + Trace::fetchAhead < rows.size())
        trace.prefetch(rows[row + Trace::fetchAhead].last());  // Most callers go through the rows in order.
    const Bytes payload = trace.payload(rows[row].end);
    return needsCheckpoint(payload) == 0U ? 0 : reason(payload);
}

bool Fsyncs::checkpoints(Row row) const
{
    return reasonOf(row).value_or(0) != 0 ||
           (rows[row].end != noEvent && needsCheckpoint(trace.payload(rows[row].end)).value_or(0) != 0);
}

SymbolTable Fsyncs::reasonNames() const
{
    // Kernels number the other reasons differently, so only the recording can name them.
    const bool isNamed = reason.field() && !reason.field()->symbols.empty();
    return isNamed ? reason.field()->symbols : SymbolTable{{{0, "no needed"}, {1, "non regular"}}};
}

GarbageCollections GarbageCollections::compute(Context& context)
{
    GarbageCollections collections{F2fsSpans(context.trace, "f2fs:f2fs_gc_begin", "f2fs:f2fs_gc_end")};
    collections.pairByThread(context.job);
    return collections;
}

std::optional<bool> GarbageCollections::isForeground(Row row) const
{
    if (rows[row].begin == noEvent)
        return std::nullopt;
    const Bytes payload = trace.payload(rows[row].begin);
    if (const auto value = type(payload))
        return *value != 0;
    if (const auto value = sync(payload))
        return *value != 0 || background(payload) == 0U;
    return std::nullopt;
}

void describeSpans(Table& table, const F2fsSpans& spans)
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

void addSpanTimeColumns(Table& table, const F2fsSpans& spans)
{
    addColumn(table, "start_ns", "Start", Unit::Time,
              [&](Row row) { return timeOf(spans.trace, spans.rows[row].begin); });
    addColumn(table, "end_ns", "End", Unit::Time, [&](Row row) {
        return timeOf(spans.trace, spans.rows[row].end);
    }).hidden();
    addColumn(table, "latency_ns", "Latency", Unit::Duration,
              [&](Row row) { return timeBetween(spans.trace, spans.rows[row].begin, spans.rows[row].end); });
}

void addSuspectColumn(Table& table, const F2fsSpans& spans)
{
    const auto gaps = std::make_shared<const Gaps>(spans.trace);
    addColumn(table, "suspect", "Suspect", Unit::Number,
              [&spans, gaps](Row row) { return spans.rows[row].isPaired() && gaps->during(spans.span(row)) ? 1 : 0; })
        .help("1 if records were lost meanwhile, so that its ends may not belong together")
        .hidden(spans.trace.losses().empty());
}

Table makeGarbageCollectionTable(Context& context)
{
    const auto& collections = context.get<GarbageCollections>();
    const EventOfRow end = [&collections](Row row) { return collections.rows[row].end; };
    const auto ofEnd = [&](const char* name) { return fieldOfRow(context.trace, end, {collections.endType, name}); };
    Table table{.rowNoun = "collection"};
    describeSpans(table, collections);
    addDeviceColumn(table, [&collections](Row row) { return collections.rows[row].dev; });
    addColumn(table, "type", "Type", Unit::Text, [&collections](Row row) {
        const auto foreground = collections.isForeground(row);
        return foreground ? Value(*foreground ? "foreground" : "background") : Value();
    });
    addSpanTimeColumns(table, collections);
    addColumn(table, "ret", "Result", Unit::Number, ofEnd("ret")).help("-61: there was nothing to collect");
    addColumn(table, "seg_freed", "Segments freed", Unit::Count, ofEnd("seg_freed"));
    addColumn(table, "sec_freed", "Sections freed", Unit::Count, ofEnd("sec_freed"));
    addThreadColumns(table, context.trace, [&collections](Row row) { return collections.rows[row].first(); });
    addSuspectColumn(table, collections);
    return table;
}

}  // namespace tracelane
