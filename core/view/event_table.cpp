#include "core/view/event_table.h"

#include "core/tracepoint/event_text.h"

#include <algorithm>
#include <array>

namespace tracelane {
namespace {

bool sameSymbols(const SymbolTable& left, const SymbolTable& right)
{
    return left.isFlags == right.isFlags &&
           std::ranges::equal(left.entries, right.entries,
                              [](const auto& a, const auto& b) { return a.value == b.value && a.name == b.name; });
}

}  // namespace

Table makeEventTable(const Trace& trace)
{
    Table table{.name = "events", .title = "Events", .rowNoun = "event", .rowCount = trace.size()};
    const auto text = [&trace](Row row) {
        std::string out;
        trace.appendText(out, row);
        return Value(std::move(out));
    };
    const auto cpu = [&trace](Row row) { return trace.cpu(row) == noCpu ? Value() : Value(trace.cpu(row)); };
    table.columns = {
        {"ts", "Time", Unit::Time, [&trace](Row row) { return Value(trace.time(row)); }},
        {"cpu", "CPU", Unit::Number, cpu},
        {"pid", "PID", Unit::Number, [&trace](Row row) { return Value(trace.thread(row).pid); }},
        {"tid", "TID", Unit::Number, [&trace](Row row) { return Value(trace.thread(row).tid); }},
        {"comm", "Thread", Unit::Text, [&trace](Row row) { return Value::view(trace.thread(row).name); }},
        {"event", "Event", Unit::Text, [&trace](Row row) { return Value(std::string_view(trace.type(row).name)); }},
        {"text", "Text", Unit::Text, text, "The event as the kernel prints it"},
    };
    // A field of that name comes first, since "text" is not among the names that the filter language reserves.
    if (makeFieldColumn(trace, "text"))
        table.columns.back().name = "event.text";
    table.span = [&trace](Row row) { return TimeRange{trace.time(row), trace.time(row)}; };
    table.sortedByStart = true;
    table.events = [](Row row) { return std::vector<EventIndex>{row}; };
    table.eventsOf = &trace;
    return table;
}

std::optional<Column> makeFieldColumn(const Trace& trace, std::string_view fieldName)
{
    std::vector<const Field*> byType;
    std::vector<const Field*> fired;
    std::vector<const Field*> idle;
    for (const EventType& type : trace.types()) {
        if (const Field* field = byType.emplace_back(type.format.field(fieldName)))
            (type.count > 0 ? fired : idle).push_back(field);
    }
    const std::vector<const Field*>& fields = fired.empty() ? idle : fired;
    if (fields.empty())
        return std::nullopt;

    Column column{.name = fieldColumnName(fieldName), .title = fieldColumnName(fieldName)};
    if (std::ranges::all_of(fields, &Field::isDevice))
        column.unit = Unit::KernelDevice;
    else if (std::ranges::none_of(fields, [](const Field* field) { return field->kind == Field::Kind::Integer; }))
        column.unit = Unit::Text;

    // Where types disagree on what a number means, it is shown as a number.
    const SymbolTable& symbols = fields.front()->symbols;
    if (!symbols.empty() &&
        std::ranges::all_of(fields, [&](const Field* field) { return sameSymbols(field->symbols, symbols); }))
        column.symbols = std::make_shared<SymbolTable>(symbols);

    column.get = [&trace, byType = std::move(byType)](Row row) {
        const Field* field = byType[trace.typeId(row)];
        return field ? fieldValue(*field, trace.payload(row)) : Value();
    };
    return column;
}

std::string fieldColumnName(std::string_view fieldName)
{
    constexpr std::array<std::string_view, 7> taken{"ts", "ts_ns", "cpu", "pid", "tid", "comm", "event"};
    return (std::ranges::find(taken, fieldName) != taken.end() ? "field." : "") + std::string(fieldName);
}

Value fieldValue(const Field& field, Bytes payload)
{
    if (field.kind == Field::Kind::Text)
        return field.text(payload);
    if (field.kind == Field::Kind::Array) {
        std::string text;
        return appendFieldValue(text, field, payload) ? Value(std::move(text)) : Value();
    }
    const auto number = field.integer(payload);
    return number && !field.isSigned ? Value(static_cast<std::uint64_t>(*number)) : Value(number);
}

}  // namespace tracelane
