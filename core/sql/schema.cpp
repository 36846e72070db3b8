#include "core/sql/schema.h"

#include "core/query/filter_names.h"
#include "core/query/spelling.h"
#include "core/sql/perfetto_tables.h"
#include "core/view/event_table.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane {
namespace {

Table makeRecordingTable(const Document& document)
{
    const Trace& trace = document.trace();
    const TraceInfo& info = trace.info();
    Table table{.rowNoun = "recording", .rowCount = 1};
    const auto add = [&](const char* name, Unit unit, const Value& value, const char* help) {
        table.columns.push_back({name, name, unit, [value](Row) { return value; }, help});
    };
    const auto known = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
    const auto ifAnyEvent = [&](TimeNs time) { return trace.size() > 0 ? Value(time) : Value(); };
    std::set<std::string> kinds;
    std::vector<std::string> messages;
    for (const Problem& problem : trace.problems()) {
        if (problem.severity == Severity::Warning) {
            kinds.insert(problem.kind);
            messages.push_back(problem.message);
        }
    }
    add("device", Unit::Text, known(info.device), "The model of the phone or machine");
    add("kernel", Unit::Text, known(info.kernel), "The kernel's release");
    add("format", Unit::Text, known(info.format), "The kind of file");
    add("recorder", Unit::Text, known(info.recorder), "The program that recorded it");
    add("cpus", Unit::Count, info.cpuCount, "How many CPUs the machine has");
    add("events", Unit::Count, trace.size(), "How many events it holds");
    add("lost_events", Unit::Count, trace.lostCount(), "How many more it says were lost");
    add("start_ns", Unit::Time, ifAnyEvent(trace.range().start), "The first event's time");
    add("end_ns", Unit::Time, ifAnyEvent(trace.range().end), "The last event's time");
    add("problems", Unit::Text, known(fmt::to_string(fmt::join(kinds, ","))), "The kinds of warning, if any");
    add("warnings", Unit::Text, known(fmt::to_string(fmt::join(messages, " "))), "The warnings in words");
    return table;
}

Table makeTableList(const Document& document)
{
    RecordTable<SqlTable> list(sqlTables(document));
    list.add("name", "Table", Unit::Text, &SqlTable::name);
    list.add("description", "Description", Unit::Text, &SqlTable::help);
    return list.table;
}

Table makeColumnList(const Document& document, const Job& job)
{
    using Entry = std::pair<std::string, Column>;
    std::vector<Entry> entries;
    for (const SqlTable& table : sqlTables(document)) {
        if (table.kind == SqlTable::Kind::AboutTables)
            continue;
        for (Column& column : withSqlNames(table.columns(job)))
            entries.emplace_back(table.name, std::move(column));
    }
    RecordTable<Entry> list(std::move(entries));
    list.add("table_name", "Table", Unit::Text, &Entry::first);
    list.add("name", "Column", Unit::Text, [](const Entry& entry) { return entry.second.name; });
    list.add("type", "Type", Unit::Text, [](const Entry& entry) { return sqlTypeName(sqlTypeOf(entry.second)); });
    list.add("description", "Description", Unit::Text,
             [](const Entry& entry) { return entry.second.help.empty() ? entry.second.title : entry.second.help; });
    return list.table;
}

void addTablesOfSqlAlone(std::vector<SqlTable>& tables, const Document& document)
{
    using enum SqlTable::Kind;
    const auto add = [&](std::string_view name, const char* help, SqlTable::Kind kind, auto make) {
        tables.push_back({std::string(name), help, kind, [&document, make](const Job& job) {
                              return std::make_shared<const Table>(make(document, job));
                          }});
    };
    add(recordingsTableName, "A row for each recording: its device, kernel and problems", Analysis,
        [](const Document& of, const Job&) { return makeRecordingTable(of); });
    add("android_io_f2fs_counter_stats", "f2fs_counters, as Perfetto has it", Perfetto, perfettoCounterStats);
    add("android_io_f2fs_write_stats", "f2fs_writes, as Perfetto has it", Perfetto, perfettoWriteStats);
    add("android_io_f2fs_aggregate_write_stats", "f2fs_write_totals, as Perfetto has it", Perfetto,
        perfettoAggregateWriteStats);
    add("tables", "A row for each table", AboutTables,
        [](const Document& of, const Job&) { return makeTableList(of); });
    add("columns", "A row for each column of each table", AboutTables, makeColumnList);
}

}  // namespace

std::vector<SqlTable> sqlTables(const Document& document)
{
    const std::vector<CatalogueEntry> catalogue = document.catalogue();
    const auto tableOf = [&document](const CatalogueEntry& entry, std::string name, SqlTable::Kind kind) {
        const TableSpec* spec = entry.eventType ? nullptr : Document::findSpec(entry.name);
        return SqlTable{.name = std::move(name),
                        .help = entry.help,
                        .kind = kind,
                        .make = [&document, entry](const Job& job) { return document.table(entry, job); },
                        .whyEmpty = spec ? spec->whyEmpty : "",
                        .isSilent = entry.eventType && entry.eventType->count == 0};
    };
    std::vector<SqlTable> tables;
    std::map<std::string, int> uses;
    for (const CatalogueEntry& entry : catalogue) {
        const bool isEvents = entry.name == document.events()->name;
        if (entry.eventType)
            ++uses[sqlNameOf(withoutSystem(entry.name))];
        else
            tables.push_back(
                tableOf(entry, sqlNameOf(entry.name), isEvents ? SqlTable::Kind::AllEvents : SqlTable::Kind::Analysis));
    }
    addTablesOfSqlAlone(tables, document);
    for (const SqlTable& table : tables)
        ++uses[table.name];

    // An event type whose name something else has too keeps its system in front.
    for (const CatalogueEntry& entry : catalogue) {
        if (!entry.eventType)
            continue;
        std::string name = sqlNameOf(withoutSystem(entry.name));
        if (uses[name] > 1) {
            for (name = sqlNameOf(entry.name); uses[name] > 0;)
                name += "_event";
            ++uses[name];
        }
        tables.push_back(tableOf(entry, name, SqlTable::Kind::EventType));
        tables.back().describe = [&document, type = entry.eventType->id](const Job&) {
            return eventTypeColumns(*document.events(), type);
        };
    }
    return tables;
}

std::string sqlNameOf(std::string_view name)
{
    std::string plain = asciiLowerCase(name);
    std::ranges::replace_if(plain, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '_');
    return plain;
}

std::vector<Column> withSqlNames(std::vector<Column> columns, std::set<std::string> reserved)
{
    for (Column& column : columns) {
        for (column.name = sqlNameOf(column.name); !reserved.insert(column.name).second;)
            column.name.insert(0, "field_");
    }
    return columns;
}

ColumnType sqlTypeOf(const Column& column)
{
    if (column.get.type() != ColumnType::Any)
        return column.get.type();
    switch (column.unit) {
    case Unit::Text:
        return ColumnType::Text;
    case Unit::BytesPerSecond:
    case Unit::PerSecond:
    case Unit::Percent:
    case Unit::Ratio:
        return ColumnType::Real;
    default:
        return ColumnType::Integer;
    }
}

std::string_view sqlTypeName(ColumnType type)
{
    return type == ColumnType::Text ? "TEXT" : type == ColumnType::Real ? "REAL" : "INTEGER";
}

}  // namespace tracelane
