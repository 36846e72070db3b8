#include "core/sql/perfetto_tables.h"

#include <algorithm>

namespace tracelane {
namespace {

Table someColumnsOf(const Table& source, std::initializer_list<std::string_view> names)
{
    Table table{.rowCount = source.rowCount};
    for (const std::string_view name : names)
        table.columns.push_back(source.findColumn(name).value());
    return table;
}

// Perfetto's own numbers for threads and processes mean nothing but that equal ones are the same.
Column numbering(const Table& table, const std::string& name, std::initializer_list<std::string_view> identity)
{
    const Table keys = someColumnsOf(table, identity);
    std::map<std::vector<Value>, std::size_t> known;
    std::vector<std::optional<std::size_t>> numbers(table.rowCount);
    for (Row row = 0; row < table.rowCount; ++row) {
        std::vector<Value> key;
        std::ranges::transform(keys.columns, std::back_inserter(key), [&](const Column& of) { return of.get(row); });
        if (!key.front().isNull())
            numbers[row] = known.try_emplace(key, known.size() + 1).first->second;
    }
    return {name, name, Unit::Number, [numbers = std::move(numbers)](Row row) { return numbers[row]; }};
}

}  // namespace

Table perfettoCounterStats(const Document& document, const Job& job)
{
    Table table =
        someColumnsOf(*document.table("f2fs-counters", job), {"name", "sum", "max", "min", "dur", "count", "avg"});
    // Perfetto's counters are real numbers, so that sum / count does not round.
    for (Column& column : std::span(table.columns).subspan(1, 3)) {
        column.get = [get = column.get](Row row) {
            return get(row).isNull() ? std::nullopt : std::optional(get(row).real());
        };
    }
    return table;
}

Table perfettoWriteStats(const Document& document, const Job& job)
{
    Table table = someColumnsOf(*document.table("f2fs-writes", job),
                                {"tid", "thread_name", "pid", "process_name", "ino", "dev", "bytes", "write_count"});
    table.columns.insert(table.columns.begin() + 2, numbering(table, "upid", {"pid"}));
    table.columns.insert(table.columns.begin(), numbering(table, "utid", {"tid", "pid"}));
    return table;
}

Table perfettoAggregateWriteStats(const Document& document, const Job& job)
{
    return someColumnsOf(*document.table("f2fs-write-totals", job),
                         {"total_write_count", "distinct_processes", "total_bytes_written", "distinct_device_count",
                          "distinct_inode_count", "distinct_thread_count"});
}

}  // namespace tracelane
