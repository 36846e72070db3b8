#include "core/query/filter_names.h"

#include "core/base/text.h"
#include "core/query/spelling.h"
#include "core/query/value_matcher.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace tracelane {
namespace {

bool holdsText(const Column& column, const Table& table)
{
    for (Row row = 0; row < std::min<std::size_t>(table.rowCount, 256); ++row) {
        if (column.get(row).isText())
            return true;
    }
    return false;
}

// A declared column, or the column of that name in each row type that has one.
std::vector<const Column*> meaningsOf(const Table& table, std::string_view name)
{
    if (const Column* column = table.declaredColumn(name))
        return {column};
    std::vector<const Column*> meanings;
    for (const RowType& type : table.rowTypes) {
        if (const Column* column = type.find(name))
            meanings.push_back(column);
    }
    return meanings;
}

[[noreturn]] void failUnknownWord(const FilterComparison& comparison, const FilterLiteral& word, const Table& table)
{
    const std::string name = printable(comparison.name);
    const std::string text = printable(word.text);
    const std::vector<std::string> symbols = symbolNames(table, comparison.name);
    if (word.text.find_first_of("-0123456789") == 0)
        failFilter(word.place, fmt::format("{} is not a number. A number may end in K, M, G, ns, us, ms or s.", text));
    if (symbols.empty())
        failFilter(word.place, fmt::format("{} holds numbers without names here, so it cannot be {}.", name, text));
    failFilter(word.place, fmt::format("{} has no value named {}.{}", name, text, suggestNearest(word.text, symbols)));
}

std::string missingUnitMessage(const FilterLiteral& time)
{
    return fmt::format("A time without a unit is in nanoseconds. Did you mean {}s?", time.text);
}

}  // namespace

bool hasFilterName(const Table& table, std::string_view name)
{
    return !meaningsOf(table, name).empty();
}

std::vector<std::string> filterNames(const Table& table)
{
    std::vector<std::string> names;
    std::ranges::transform(table.columns, std::back_inserter(names), &Column::name);
    std::set<std::string> fields;
    for (const RowType& type : table.rowTypes) {
        for (const Column& field : type.columns)
            fields.insert(table.declaredColumn(field.name) ? "field." + field.name : field.name);
    }
    names.insert(names.end(), fields.begin(), fields.end());
    return names;
}

std::vector<std::string> symbolNames(const Table& table, std::string_view name)
{
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    for (const Column* meaning : meaningsOf(table, name)) {
        if (!meaning->symbols)
            continue;
        for (const SymbolTable::Entry& entry : meaning->symbols->entries) {
            if (seen.insert(entry.name).second)
                names.push_back(entry.name);
        }
    }
    return names;
}

std::string unknownNameMessage(const Table& table, std::string_view name)
{
    const std::string shown = printable(name);
    const std::string cause = table.rowTypes.empty()
                                  ? fmt::format("The table {} has no column named {}.", table.name, shown)
                                  : fmt::format("No {} has a field named {}.", table.rowNoun, shown);
    return cause + suggestNearest(name, filterNames(table));
}

std::string_view withoutSystem(std::string_view eventName)
{
    return eventName.substr(eventName.find(':') + 1);
}

bool namesEventType(std::string_view text, std::string_view typeName)
{
    return text == typeName || text == withoutSystem(typeName) || withoutSystem(text) == typeName;
}

void addUnknownEvents(std::vector<std::string>& warnings, const FilterComparison& comparison, const Trace& trace)
{
    if (comparison.name != "event" ||
        (comparison.op != FilterOperator::Equal && comparison.op != FilterOperator::NotEqual))
        return;
    std::vector<std::string> names;
    std::ranges::transform(trace.types(), std::back_inserter(names), &EventType::name);
    for (const FilterLiteral& literal : comparison.literals) {
        if (std::ranges::none_of(names, [&](const std::string& name) { return namesEventType(literal.text, name); })) {
            warnings.push_back(fmt::format("The recording has no event named {}.{}", printable(literal.text),
                                           suggestNearest(literal.text, names)));
        }
    }
}

void addBareSeconds(std::vector<std::string>& warnings, const FilterComparison& comparison, const Trace& trace)
{
    const auto start = static_cast<double>(trace.range().start);
    const auto end = static_cast<double>(trace.range().end);
    for (const FilterLiteral& literal : comparison.literals) {
        const double time = literal.number && literal.number->suffix.empty() ? literal.number->value.real() : 0;
        if (comparison.name == "ts" && time > 0 && time < start && (time + 1) * 1e9 > start && (time - 1) * 1e9 < end)
            warnings.push_back(missingUnitMessage(literal));
    }
}

void checkComparison(const FilterComparison& comparison, const Table& table)
{
    const std::vector<const Column*> meanings = meaningsOf(table, comparison.name);
    if (meanings.empty())
        failFilter(comparison.namePlace, unknownNameMessage(table, comparison.name));
    if (comparison.pattern)
        return;

    const auto isText = [](const Column* meaning) { return meaning->unit == Unit::Text && !meaning->symbols; };
    if (comparison.op == FilterOperator::AnyBit && std::ranges::all_of(meanings, isText)) {
        failFilter(comparison.namePlace,
                   fmt::format("{} holds text, which has no bits to test. Use ~ or =~.", printable(comparison.name)));
    }

    const Column* column = table.declaredColumn(comparison.name);
    for (const FilterLiteral& literal : comparison.literals) {
        // Times are shown in seconds but held in nanoseconds, so this one would quietly match everything or nothing.
        if (meanings[0]->unit == Unit::Time && literal.number && literal.number->suffix.empty() &&
            literal.text.find('.') != std::string::npos)
            failFilter(literal.place, missingUnitMessage(literal));

        const auto understands = [&](const Column* meaning) {
            // A field of a text trace can hold words among its numbers.
            return meaning->unit == Unit::Text || (!column && meaning->get.type() == ColumnType::Any) ||
                   !valuesNamedBy(literal, meaning->unit, meaning->symbols.get()).empty();
        };
        if (!literal.number && std::ranges::none_of(meanings, understands) && !(column && holdsText(*column, table)))
            failUnknownWord(comparison, literal, table);
    }
}

}  // namespace tracelane
