#include "core/document/compare.h"

#include "core/base/text.h"
#include "core/view/display.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numeric>

namespace tracelane {

struct Comparison::Matched {
    struct Pair {
        Row before = noRow;
        Row after = noRow;
    };

    // Both have the same columns, which the lists below index.
    TablePtr before;
    TablePtr after;
    std::vector<std::size_t> keys;
    std::vector<std::size_t> texts;
    std::vector<std::size_t> measures;
    std::vector<Pair> pairs;

    [[nodiscard]] std::pair<Value, Value> values(Row row, std::size_t column) const
    {
        const Pair pair = pairs[row];
        return {pair.before == noRow ? Value() : before->columns[column].get(pair.before),
                pair.after == noRow ? Value() : after->columns[column].get(pair.after)};
    }
};

namespace {

// Compared only since after the first release. Scripts may count on the order of columns, so its own go last.
bool isLateMeasure(const Column& column)
{
    return column.name == "failed";
}

bool hasOneValue(const Rows& side, std::size_t index)
{
    const Column& column = side.table->columns[index];
    const Value first = side.rows.empty() ? Value() : column.get(side.rows.at(0));
    bool allSame = true;
    side.rows.forEach([&](Row row) { allSame = allSame && column.get(row) == first; });
    return allSame;
}

std::vector<Value> keyOfRow(const Table& table, Row row, std::span<const std::size_t> keys)
{
    std::vector<Value> values;
    values.reserve(keys.size());
    for (const std::size_t key : keys)
        values.push_back(table.columns[key].get(row));
    return values;
}

}  // namespace

Rows Run::rows(std::string_view table, const Job& job) const
{
    return document->query(table, {.time = time}, job);
}

TimeRange Run::extent() const
{
    const TimeRange whole = document->trace().range();
    return {std::clamp(time.start, whole.start, whole.end), std::clamp(time.end, whole.start, whole.end)};
}

std::string Run::label() const
{
    std::string name = printable(pathText(pathFromText(document->trace().info().fileName).filename()));
    const TimeRange range = extent();
    if (range == document->trace().range())
        return name;
    return fmt::format("{}, {} from {:.6f} s", name, displayDuration(static_cast<double>(range.duration())),
                       static_cast<double>(range.start - document->trace().range().start) / 1e9);
}

bool isComparable(const Table& table)
{
    const auto has = [&](ColumnRole role) { return std::ranges::count(table.columns, role, &Column::role) > 0; };
    return has(ColumnRole::Measure) && (has(ColumnRole::Key) || has(ColumnRole::DeviceKey) || !table.span);
}

Comparison::Comparison(const Rows& before, const Rows& after, const Job& job)
{
    auto matched = std::make_shared<Matched>(Matched{.before = before.table, .after = after.table});
    for (std::size_t index = 0; index < before.table->columns.size(); ++index) {
        const Column& column = before.table->columns[index];
        const bool tellsDevicesApart =
            column.role == ColumnRole::DeviceKey && !(hasOneValue(before, index) && hasOneValue(after, index));
        if (column.role == ColumnRole::Key || tellsDevicesApart)
            matched->keys.push_back(index);
        else if (column.role == ColumnRole::Measure || isLateMeasure(column))
            matched->measures.push_back(index);
        else if (column.role == ColumnRole::Other && column.unit == Unit::Text)
            matched->texts.push_back(index);
    }

    // Rows that share a key are matched in their order.
    std::multimap<std::vector<Value>, std::size_t> waiting;
    before.rows.forEach([&](Row row) {
        job.checkStop();
        waiting.emplace(keyOfRow(*before.table, row, matched->keys), matched->pairs.size());
        matched->pairs.push_back({.before = row});
    });
    after.rows.forEach([&](Row row) {
        job.checkStop();
        const std::vector<Value> key = keyOfRow(*after.table, row, matched->keys);
        const auto found = waiting.lower_bound(key);
        if (found == waiting.end() || found->first != key) {
            matched->pairs.push_back({.after = row});
            return;
        }
        matched->pairs[found->second].after = row;
        waiting.erase(found);
    });
    matched_ = std::move(matched);
}

std::size_t Comparison::rowCount() const
{
    return matched_->pairs.size();
}

bool Comparison::isOfStretches() const
{
    return static_cast<bool>(matched_->before->span);
}

Column Comparison::label(std::size_t column) const
{
    Column merged = matched_->before->columns[column];
    merged.get = [matched = matched_, column](Row row) -> Value {
        const auto [before, after] = matched->values(row, column);
        if (before.isNull() || after.isNull() || before == after)
            return before.isNull() ? after : before;
        return fmt::format("{} / {}", before.text(), after.text());
    };
    return merged;
}

std::vector<Column> Comparison::labels() const
{
    std::vector<Column> columns;
    for (const auto* indexes : {&matched_->keys, &matched_->texts}) {
        for (const std::size_t index : *indexes)
            columns.push_back(label(index));
    }
    return columns;
}

std::vector<Column> Comparison::measures() const
{
    std::vector<Column> columns;
    columns.reserve(matched_->measures.size());
    for (const std::size_t index : matched_->measures) {
        Column& measure = columns.emplace_back(matched_->before->columns[index]);
        const Column& later = matched_->after->columns[index];
        measure.isEstimate = measure.isEstimate || later.isEstimate;
        if (measure.hint.find(later.hint) == std::string::npos)
            measure.hint += (measure.hint.empty() ? "" : " ") + later.hint;
    }
    return columns;
}

std::string Comparison::title(Row row) const
{
    std::vector<std::string> parts;
    for (const std::size_t key : matched_->keys) {
        const Column column = label(key);
        const Value value = column.get(row);
        const std::string text = display(value, column.unit, column.symbols.get());
        if (!text.empty())
            parts.push_back(value.isNumber() && !column.symbols ? column.name + " " + text : text);
    }
    // Without its column's title, a word such as "host" would not say what it is.
    for (const std::size_t index : matched_->texts) {
        const Column& column = matched_->before->columns[index];
        const auto [before, after] = matched_->values(row, index);
        const std::string first = display(before.isNull() ? after : before, column.unit);
        const std::string second = display(after.isNull() ? before : after, column.unit);
        if (!first.empty())
            parts.push_back(column.title + ": " + first + (first == second ? "" : " → " + second));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

bool Comparison::Cell::isLargeChange() const
{
    return verdict && verdict != Verdict::Same && verdict != Verdict::Unsure;
}

Comparison::Cell Comparison::cell(Row row, std::size_t measure) const
{
    const std::size_t column = matched_->measures[measure];
    Cell result;
    std::tie(result.before, result.after) = matched_->values(row, column);
    if (result.before.isNumber() && result.after.isNumber() && result.before.real() != 0)
        result.changePercent = (result.after.real() - result.before.real()) * 100 / std::abs(result.before.real());

    const auto hasFew = [column](const Table& table, Row at) {
        return at != noRow && restsOnFewSamples(table.columns[column], table, at);
    };
    const Matched::Pair pair = matched_->pairs[row];
    result.hasFewSamples = hasFew(*matched_->before, pair.before) || hasFew(*matched_->after, pair.after);
    if (result.before.isNumber() && result.after.isNumber()) {
        const Column& declared = matched_->before->columns[column];
        const bool isUnsure = isTooFewToJudge(declared, *matched_->before, pair.before) ||
                              isTooFewToJudge(matched_->after->columns[column], *matched_->after, pair.after);
        result.verdict = isUnsure ? Verdict::Unsure : judgeChange(declared, result.before.real(), result.after.real());

        // Half as many operations take less time in all without being any quicker.
        const auto before = samplesOfRow(*matched_->before, pair.before);
        const auto after = samplesOfRow(*matched_->after, pair.after);
        if (declared.name == "total_ns" && !isUnsure && result.verdict != Verdict::Same && before && after &&
            judgeChange(Column(), *before, *after) != Verdict::Same)
            result.verdict = Verdict::Changed;
    }
    return result;
}

double Comparison::samples(Row row) const
{
    const Matched::Pair pair = matched_->pairs[row];
    if (onlyIn(row))
        return 0;
    return std::min(samplesOfRow(*matched_->before, pair.before), samplesOfRow(*matched_->after, pair.after))
        .value_or(0);
}

Column Comparison::fewSamplesColumn(std::vector<std::size_t> measures) const
{
    const auto names = [self = *this, measures = std::move(measures)](Row row) {
        std::string text;
        for (const std::size_t at : measures) {
            if (self.cell(row, at).hasFewSamples)
                text += (text.empty() ? "" : " ") + self.matched_->before->columns[self.matched_->measures[at]].name;
        }
        return Value(std::move(text));
    };
    return {"few_samples", "Too few samples", Unit::Text, names};
}

std::optional<std::string_view> Comparison::onlyIn(Row row) const
{
    const Matched::Pair pair = matched_->pairs[row];
    if (pair.before != noRow && pair.after != noRow)
        return std::nullopt;
    return pair.after == noRow ? "before" : "after";
}

Table Comparison::wide() const
{
    Table table{.name = matched_->before->name, .title = matched_->before->title, .rowCount = rowCount()};
    for (const std::size_t key : matched_->keys)
        table.columns.push_back(label(key));

    const std::vector<Column> declared = measures();
    const auto addValues = [&](std::size_t at) {
        const Column& measure = declared[at];
        const auto add = [&](const char* suffix, const char* title, Unit unit, auto member) {
            table.columns.push_back(
                {measure.name + suffix, measure.title + title, unit,
                 [self = *this, at, member](Row row) { return Value(self.cell(row, at).*member); }});
            table.columns.back().hint = measure.hint;
        };
        add("_before", " before", measure.unit, &Cell::before);
        add("_after", " after", measure.unit, &Cell::after);
        add("_change_pct", " change", Unit::Percent, &Cell::changePercent);
    };
    for (std::size_t at = 0; at < declared.size(); ++at) {
        if (!isLateMeasure(declared[at]))
            addValues(at);
    }

    std::vector<std::size_t> everyMeasure(declared.size());
    std::iota(everyMeasure.begin(), everyMeasure.end(), 0);
    table.columns.push_back({"only_in", "Only in", Unit::Text, [self = *this](Row row) { return self.onlyIn(row); }});
    table.columns.push_back(fewSamplesColumn(everyMeasure));
    for (const std::size_t text : matched_->texts)
        table.columns.push_back(label(text));
    for (std::size_t at = 0; at < declared.size(); ++at) {
        if (isLateMeasure(declared[at]))
            addValues(at);
        const auto verdict = [self = *this, at](Row row) {
            const std::optional<Verdict> judged = self.cell(row, at).verdict;
            return judged ? Value(verdictName(*judged)) : Value();
        };
        table.columns.push_back({declared[at].name + "_verdict", declared[at].title + " verdict", Unit::Text, verdict});
        table.columns.back().hint = declared[at].hint;
    }
    return table;
}

Table Comparison::byMeasure() const
{
    using Line = std::pair<Row, std::size_t>;  // The row of wide(), and the measure.
    const std::vector<Column> declared = measures();
    std::vector<Line> lines;
    for (Row row = 0; row < rowCount(); ++row) {
        for (std::size_t at = 0; at < declared.size(); ++at) {
            if (const Cell values = cell(row, at); !values.before.isNull() || !values.after.isNull())
                lines.emplace_back(row, at);
        }
    }

    RecordTable<Line> made(std::move(lines));
    for (Column& column : labels()) {
        column.get = made.perRow([get = column.get](const Line& line) { return get(line.first); });
        made.table.columns.push_back(std::move(column));
    }
    // get(cell, measure, the only side)
    const auto add = [&](const char* name, auto get) {
        made.add(name, name, Unit::Text, [self = *this, declared, get](const Line& line) -> std::string {
            return get(self.cell(line.first, line.second), declared[line.second], self.onlyIn(line.first));
        });
    };
    add("measure", [](const Cell&, const Column& measure, auto) { return measure.name; });
    add("before", [](const Cell& values, const Column& measure, auto) { return display(values.before, measure.unit); });
    add("after", [](const Cell& values, const Column& measure, auto) { return display(values.after, measure.unit); });
    add("change_pct", [](const Cell& values, const Column&, auto) {
        return values.changePercent ? displayChange(*values.changePercent) : "";
    });
    add("note", [](const Cell& values, const Column&, auto only) {
        const std::string side = only ? fmt::format("only {}", *only) : "";
        return side + (!values.hasFewSamples ? "" : side.empty() ? "too few samples" : ", too few samples");
    });
    add("verdict", [](const Cell& values, const Column&, auto) {
        return std::string(values.verdict ? verdictName(*values.verdict) : "");
    });
    return made.table;
}

std::vector<std::pair<const TableSpec*, Comparison>> compareRuns(const Run& before, const Run& after, const Job& job)
{
    std::vector<std::pair<const TableSpec*, Comparison>> all;
    for (const TableSpec& spec : Document::tableSpecs()) {
        if (!spec.listed || !isComparable(*before.document->table(spec.name, job)))
            continue;
        if (before.document->table(spec.name, job)->isBlank() && after.document->table(spec.name, job)->isBlank())
            continue;
        const Comparison comparison(before.rows(spec.name, job), after.rows(spec.name, job), job);
        if (comparison.rowCount() > 0)
            all.emplace_back(&spec, comparison);
    }
    std::ranges::stable_partition(
        all, [&](const auto& entry) { return !before.document->table(entry.first->name, job)->span; });
    return all;
}

std::string displayChange(double percent)
{
    return (percent > 0 ? "+" : "") + display(percent, Unit::Percent);
}

}  // namespace tracelane
