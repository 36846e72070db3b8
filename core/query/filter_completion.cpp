#include "core/query/filter.h"
#include "core/query/filter_names.h"
#include "core/query/spelling.h"

#include <algorithm>
#include <set>

namespace tracelane {
namespace {

constexpr std::size_t completionLimit = 200;
constexpr std::size_t completionSamples = 512;
constexpr std::size_t completionScan = 200'000;

// What may come after some tokens.
struct CompletionContext {
    enum class Expect : std::uint8_t { Name, Operator, Value, Joiner };

    Expect expect = Expect::Name;
    std::string name;
    bool inList = false;

    void advance(const FilterToken& token)
    {
        using Token = FilterToken::Kind;
        if (expect == Expect::Name && token.kind == Token::Word && !token.isNot()) {
            name = token.text;
            expect = Expect::Operator;
        } else if (expect == Expect::Operator && !token.isNot()) {
            inList = token.isWord("in");
            expect = Expect::Value;
        } else if (expect == Expect::Value && token.kind != Token::Open) {
            expect = Expect::Joiner;
        } else if (expect == Expect::Joiner && token.kind == Token::Comma && inList) {
            expect = Expect::Value;
        } else if (expect == Expect::Joiner && (token.isAnd() || token.isOr())) {
            expect = Expect::Name;
        }
    }
};

// Rows spread over the table and, so that a rare event's field has values too, the first events that have it.
std::vector<Row> sampleRowsFor(const Table& table, std::string_view name)
{
    std::vector<Row> rows;
    for (std::size_t row = 0; row < table.rowCount; row += table.rowCount / completionSamples + 1)
        rows.push_back(static_cast<Row>(row));
    std::vector<bool> hasField;
    hasField.reserve(table.rowTypes.size());
    for (const RowType& type : table.rowTypes)
        hasField.push_back(type.find(name) != nullptr);
    const std::size_t scanned = std::min(table.typeOfRow.size(), completionScan);
    for (Row row = 0; row < scanned && rows.size() < 2 * completionSamples; ++row) {
        if (hasField[table.typeOfRow[row]])
            rows.push_back(row);
    }
    return rows;
}

std::set<Value> valuesSeenIn(const Table& table, const Column& column)
{
    std::set<Value> values;
    if (column.name == table.typeColumn) {
        for (const RowType& type : table.rowTypes) {
            if (type.rowCount > 0)
                values.emplace(std::string_view(type.name));
        }
    } else if (table.eventsOf && column.name == "comm") {
        const std::span threads(table.eventsOf->threads());
        for (const Thread& thread : threads.first(std::min(threads.size(), completionScan / 4)))
            values.insert(Value::view(thread.name));
    } else if (column.unit != Unit::Time && column.unit != Unit::Duration) {
        for (const Row row : sampleRowsFor(table, column.name))
            values.insert(column.get(row));
    }
    values.erase(Value());
    return values;
}

std::vector<std::string> valueCandidates(const Table& table, std::string_view name)
{
    const std::optional<Column> column = table.findColumn(name);
    if (!column)
        return {};
    std::vector<std::string> candidates;
    for (const Value& value : valuesSeenIn(table, *column))
        candidates.push_back(filterLiteral(value, column->unit, column->symbols.get()));
    for (const std::string& symbol : symbolNames(table, name))
        candidates.push_back(symbolLiteral(symbol));
    return candidates;
}

// Those that start with what was typed, then those that hold it.
std::vector<std::string> matchingCandidates(const std::vector<std::string>& candidates, std::string_view typed)
{
    const std::string wanted = asciiLowerCase(typed);
    std::vector<std::string> starting;
    std::vector<std::string> holding;
    std::set<std::string_view> seen;
    for (const std::string& candidate : candidates) {
        const std::size_t at = asciiLowerCase(candidate).find(wanted, candidate.starts_with('"') ? 1 : 0);
        if (at != std::string::npos && seen.insert(candidate).second)
            (at == (candidate.starts_with('"') ? 1U : 0U) ? starting : holding).push_back(candidate);
    }
    starting.insert(starting.end(), holding.begin(), holding.end());
    starting.resize(std::min(starting.size(), completionLimit));
    return starting;
}

}  // namespace

Completion completeFilter(std::string_view text, std::size_t cursor, const Table& table)
{
    text = text.substr(0, cursor);
    std::vector<FilterToken> tokens = lexFilter(text);
    FilterToken typed = tokens.back();
    tokens.pop_back();
    if (!tokens.empty() && tokens.back().place.end() == text.size() &&
        (tokens.back().kind == FilterToken::Kind::Word || tokens.back().kind == FilterToken::Kind::Unclosed)) {
        typed = tokens.back();
        tokens.pop_back();
    }

    CompletionContext context;
    for (const FilterToken& token : tokens)
        context.advance(token);

    Completion completion{.position = typed.place.position};
    if (context.expect == CompletionContext::Expect::Name)
        completion.candidates = matchingCandidates(filterNames(table), typed.text);
    else if (context.expect == CompletionContext::Expect::Value)
        completion.candidates = matchingCandidates(valueCandidates(table, context.name), typed.text);
    return completion;
}

}  // namespace tracelane
