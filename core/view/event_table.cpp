#include "core/view/event_table.h"

#include "core/base/text_scan.h"
#include "core/tracepoint/event_text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tracelane {
namespace {

template <typename Read>
struct PayloadCells {
    const Trace* trace;
    Read read;

    auto operator()(Row event) const { return read(trace->payload(event)); }
    void prefetch(Row event) const { trace->prefetch(event); }
};

Value numberOrText(Bytes text)
{
    const bool isHex = text.starts_with("0x");
    Bytes rest = text.substr(isHex ? 2 : 0);
    if (const auto number = scan::takeNumber<std::uint64_t>(rest, isHex ? 16 : 10); number && rest.empty())
        return *number;
    double real = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), real);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(real) ? Value(real) : Value(text);
}

Column columnOfField(const Trace& trace, const Field& field)
{
    const auto ofPayload = [&trace](auto read) { return ColumnReader(PayloadCells<decltype(read)>{&trace, read}); };
    Column column{.name = field.name, .title = field.name, .help = field.cType};
    if (field.kind != Field::Kind::Integer) {
        column.unit = field.isNumeric ? Unit::Number : Unit::Text;
        column.get = ofPayload([&field](Bytes payload) { return fieldValue(field, payload); });
    } else if (field.isSigned) {
        column.get = ofPayload([&field](Bytes payload) { return field.integer(payload); });
    } else {
        column.get =
            ofPayload([&field](Bytes payload) { return std::optional<std::uint64_t>(field.integer(payload)); });
    }
    if (field.isDevice)
        column.unit = Unit::KernelDevice;
    if (!field.symbols.empty())
        column.symbols = {std::shared_ptr<void>(), &field.symbols};  // The trace owns them.
    return column;
}

}  // namespace

Table makeEventTable(const Trace& trace)
{
    Table table{.name = "events", .title = "Events", .rowNoun = "event", .rowCount = trace.size()};
    const auto text = [&trace](Row row) {
        std::string out;
        trace.appendText(out, row);
        return out;
    };
    const auto cpu = [&trace](Row row) {
        return trace.cpu(row) == noCpu ? std::nullopt : std::optional(trace.cpu(row));
    };
    table.columns = {
        {"ts", "Time", Unit::Time, [&trace](Row row) { return trace.time(row); }},
        {"cpu", "CPU", Unit::Number, cpu},
        {"pid", "PID", Unit::Number, [&trace](Row row) { return trace.thread(row).pid; }},
        {"tid", "TID", Unit::Number, [&trace](Row row) { return trace.thread(row).tid; }},
        {"comm", "Thread", Unit::Text, [&trace](Row row) { return std::optional<Bytes>(trace.thread(row).name); }},
        {"event", "Event", Unit::Text, [&trace](Row row) { return Bytes(trace.type(row).name); }},
        {"text", "Text", Unit::Text, text, "The event as the kernel prints it"},
    };
    for (const EventType& type : trace.types()) {
        RowType& rowType = table.rowTypes.emplace_back(RowType{type.name, type.count});
        for (const Field& field : type.format.fields)
            rowType.columns.push_back(columnOfField(trace, field));
        // A field of that name comes first, since "text" is not among the names that the filter language reserves.
        if (rowType.find("text"))
            table.columns.back().name = "event.text";
    }
    table.typeOfRow = trace.typeIds();
    table.typeColumn = "event";
    table.span = [&trace](Row row) { return TimeRange{trace.time(row), trace.time(row)}; };
    table.sortedByStart = true;
    table.events = [](Row row) { return std::vector<EventIndex>{row}; };
    table.eventsOf = &trace;
    return table;
}

std::vector<Column> eventTypeColumns(const Table& events, TypeId type)
{
    constexpr std::size_t ofEveryEvent = 5;
    std::vector<Column> columns(events.columns.begin(), events.columns.begin() + ofEveryEvent);
    for (const Column& field : events.rowTypes[type].columns) {
        if (!field.name.starts_with("common_") && events.rowTypes[type].find(field.name) == &field)
            columns.emplace_back(field).name = fieldColumnName(field.name);
    }
    return columns;
}

Table makeEventTypeTable(const Table& events, TypeId type, const Job& job)
{
    const RowType& rowType = events.rowTypes[type];
    const auto rows = std::make_shared<BigVector<Row>>(rowType.rowCount);
    // No branch on the type, which would be mispredicted for every other event.
    for (std::size_t event = 0, found = 0; found < rowType.rowCount; ++event) {
        checkStopAt(job, event);
        (*rows)[found] = static_cast<Row>(event);
        found += events.typeOfRow[event] == type ? 1 : 0;
    }
    Table table{.name = rowType.name, .title = rowType.name, .rowNoun = "event", .rowCount = rowType.rowCount};
    table.columns = eventTypeColumns(events, type);
    for (Column& column : table.columns)
        column.get = column.get.ofRows(rows);
    table.span = [rows, span = events.span](Row row) { return span((*rows)[row]); };
    table.sortedByStart = true;
    table.events = [rows](Row row) { return std::vector<EventIndex>{(*rows)[row]}; };
    return table;
}

std::string fieldColumnName(std::string_view fieldName)
{
    constexpr std::array<std::string_view, 7> taken{"ts", "ts_ns", "cpu", "pid", "tid", "comm", "event"};
    return (std::ranges::find(taken, fieldName) != taken.end() ? "field." : "") + std::string(fieldName);
}

Value fieldValue(const Field& field, Bytes payload)
{
    if (field.kind == Field::Kind::Text) {
        const std::optional<Bytes> text = field.text(payload);
        return text && field.isNumeric ? numberOrText(*text) : Value(text);
    }
    if (field.kind == Field::Kind::Array) {
        std::string text;
        return appendFieldValue(text, field, payload) ? Value(std::move(text)) : Value();
    }
    const auto number = field.integer(payload);
    return number && !field.isSigned ? Value(static_cast<std::uint64_t>(*number)) : Value(number);
}

}  // namespace tracelane
