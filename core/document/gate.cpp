#include "core/document/gate.h"

#include "core/base/text.h"
#include "core/query/filter_syntax.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

// A column that a condition tests.
struct TestedColumn {
    std::string name;
    std::function<bool(Row)> isKnown;
    std::string lack;  // What it means that no row is known, after the name.
};

TestedColumn testedColumn(const Column& column)
{
    return {column.name, [get = column.get](Row row) { return !get(row).isNull(); },
            fmt::format("is unknown in every row that the condition asks about.{}{}", column.hint.empty() ? "" : " ",
                        column.hint)};
}

// In `name == READ_10 && latency_p99_ns > 2ms`, the terms on keys pick the rows that the rest is about.
RowSet rowsAskedAbout(const Filter& condition, const Rows& rows, const Job& job)
{
    Table keys = *rows.table;
    std::erase_if(keys.columns, [](const Column& column) {
        return column.role != ColumnRole::Key && column.role != ColumnRole::DeviceKey;
    });
    if (keys.columns.empty())
        return rows.rows;
    const auto [onKeys, onRest] = condition.partition(keys);
    return onRest.empty() ? rows.rows : onKeys.bind(*rows.table).select(rows.rows, job);
}

GateResult judgeRows(const Filter& condition, const Rows& rows, std::span<const TestedColumn> tested, const Job& job)
{
    GateResult result{.matches = condition.bind(*rows.table).select(rows.rows, job)};
    if (!result.matches.empty())
        return result;
    const RowSet asked = rowsAskedAbout(condition, rows, job);
    if (asked.empty()) {
        result.nothingToJudge = rows.rows.empty() ? "There are no rows." : "No row has the keys that it asks about.";
        return result;
    }

    RowSet::Words unjudged((rows.table->rowCount + 63) / 64);
    for (const TestedColumn& column : tested) {
        bool isAnyKnown = false;
        asked.forEach([&](Row row) {
            checkStopAt(job, row);
            if (column.isKnown(row))
                isAnyKnown = true;
            else
                unjudged[row / 64] |= std::uint64_t{1} << (row % 64);
        });
        if (!isAnyKnown) {
            result.nothingToJudge = fmt::format("{} {}", printable(column.name), column.lack);
            return result;
        }
    }
    result.unjudged = RowSet(std::move(unjudged));
    return result;
}

}  // namespace

GateResult applyGate(const Filter& condition, const Rows& rows, const Job& job)
{
    std::vector<TestedColumn> tested;
    for (const std::string& name : namesIn(condition)) {
        if (const std::optional<Column> column = rows.table->findColumn(name))
            tested.push_back(testedColumn(*column));
    }
    return judgeRows(condition, rows, tested, job);
}

GateResult applyGate(const Filter& condition, const Comparison& comparison, const Job& job)
{
    const std::vector<std::string> names = namesIn(condition);
    const auto isNamed = [&](const std::string& name) { return std::ranges::count(names, name) > 0; };
    const std::vector<Column> measures = comparison.measures();
    std::vector<std::size_t> named;
    for (std::size_t at = 0; at < measures.size(); ++at) {
        const std::string& name = measures[at].name;
        if (isNamed(name + "_before") || isNamed(name + "_after") || isNamed(name + "_change_pct") ||
            isNamed(name + "_verdict"))
            named.push_back(at);
    }

    // Too few samples for p99.9 say nothing about p99, so few_samples speaks only of what is tested.
    Table wide = comparison.wide();
    if (!named.empty())
        *std::ranges::find(wide.columns, "few_samples", &Column::name) = comparison.fewSamplesColumn(named);

    std::vector<TestedColumn> tested;
    for (const Column& column : wide.columns) {
        if (isNamed(column.name) && column.name != "only_in")  // Null is its usual value.
            tested.push_back(testedColumn(column));
    }
    for (const std::size_t at : named) {
        const std::string& name = measures[at].name;
        const auto change = std::ranges::find(tested, name + "_change_pct", &TestedColumn::name);
        if (change != tested.end()) {
            change->isKnown = [&comparison, at](Row row) {
                const Comparison::Cell cell = comparison.cell(row, at);
                return cell.changePercent || (cell.before.isNumber() && cell.before == cell.after);  // 0 to 0.
            };
        }
        if (isNamed(name + "_verdict") || (isNamed("few_samples") && measures[at].percentile > 0)) {
            const auto isSure = [&comparison, at](Row row) {
                return comparison.cell(row, at).verdict.value_or(Verdict::Unsure) != Verdict::Unsure;
            };
            tested.push_back({name, isSure, "rests on too few samples in every row. Record for longer."});
        }
    }

    const std::size_t rowCount = wide.rowCount;
    GateResult result =
        judgeRows(condition, {std::make_shared<const Table>(std::move(wide)), RowSet::all(rowCount)}, tested, job);
    for (const std::string_view side : {"before", "after"}) {
        bool isOnlySide = rowCount > 0 && result.matches.empty();
        for (Row row = 0; isOnlySide && row < rowCount; ++row)
            isOnlySide = comparison.onlyIn(row) == side;
        if (isOnlySide)
            result.nothingToJudge = fmt::format("The {} run has no rows.", side == "before" ? "second" : "first");
    }
    return result;
}

std::vector<std::string> namesIn(const Filter& filter)
{
    std::vector<std::string> names;
    if (const FilterNodePtr root = parseFilterSyntax(filter.text())) {
        root->forEachComparison([&](const FilterComparison& comparison) {
            if (std::ranges::count(names, comparison.name) == 0)
                names.push_back(comparison.name);
        });
    }
    return names;
}

}  // namespace tracelane
