#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/f2fs/spans.h"

namespace tracelane {

GarbageCollections GarbageCollections::compute(Context& context)
{
    GarbageCollections collections{EventSpans(context.trace)};
    cached(
        context, tableName, [&] { collections.pairByThread({&collections.types, 1}, {}, context.job); }, collections);
    return collections;
}

std::optional<bool> GarbageCollections::isForeground(Row row) const
{
    if (rows[row].begin == noEvent)
        return std::nullopt;
    const Bytes payload = trace.payload(rows[row].begin);
    // A writer that is out of space starts with the background type, and forbids background work.
    if (const auto value = firstType(payload))
        return *value != 0 || noBackground(payload).value_or(0) != 0;
    if (const auto value = sync(payload))
        return *value != 0 || background(payload) == 0U;
    return std::nullopt;
}

Table makeGarbageCollectionTable(Context& context)
{
    const auto& collections = context.get<GarbageCollections>();
    const EventOfRow end = [&collections](Row row) { return collections.rows[row].end; };
    const auto ofEnd = [&](const char* name) { return fieldOfRow(context.trace, end, {collections.types.end, name}); };
    Table table{.rowNoun = "collection"};
    describeSpans(table, collections);
    addDeviceColumn(table, [&collections](Row row) { return collections.rows[row].dev; });
    addColumn(table, "type", "Type", Unit::Text, [&collections](Row row) {
        const auto foreground = collections.isForeground(row);
        return foreground ? Value(*foreground ? "foreground" : "background") : Value();
    }).help("Foreground if a thread waited for it: a writer ran out of space, or a program asked for it");
    addSpanTimeColumns(table, collections);
    addColumn(table, "ret", "Result", Unit::Number, ofEnd("ret")).help("-61: there was nothing to collect");
    addColumn(table, "seg_freed", "Segments freed", Unit::Count, ofEnd("seg_freed"));
    addColumn(table, "sec_freed", "Sections freed", Unit::Count, ofEnd("sec_freed"));
    addThreadColumns(table, context.trace, [&collections](Row row) { return collections.rows[row].first(); });
    addSuspectColumn(table, collections);
    return table;
}

}  // namespace tracelane
