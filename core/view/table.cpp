#include "core/view/table.h"

#include "core/view/event_table.h"

#include <algorithm>

namespace tracelane {
namespace {

bool sameSymbols(const SymbolTable* left, const SymbolTable* right)
{
    const auto same = [](const auto& a, const auto& b) { return a.value == b.value && a.name == b.name; };
    return left && right && left->isFlags == right->isFlags && std::ranges::equal(left->entries, right->entries, same);
}

}  // namespace

const Column* RowType::find(std::string_view columnName) const
{
    constexpr std::string_view prefix = "field.";
    columnName.remove_prefix(columnName.starts_with(prefix) ? prefix.size() : 0);
    const auto found = std::ranges::find(columns.rbegin(), columns.rend(), columnName, &Column::name);
    return found == columns.rend() ? nullptr : &*found;
}

const Column* Table::declaredColumn(std::string_view columnName) const
{
    const auto found = std::ranges::find(columns, columnName, &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

std::optional<Column> Table::findColumn(std::string_view columnName) const
{
    if (const Column* declared = declaredColumn(columnName))
        return *declared;
    std::vector<ColumnReader> byType;
    std::vector<const Column*> withRows;
    std::vector<const Column*> without;
    for (const RowType& type : rowTypes) {
        const Column* column = type.find(columnName);
        byType.push_back(column ? column->get : ColumnReader());
        if (column)
            (type.rowCount > 0 ? withRows : without).push_back(column);
    }
    const std::vector<const Column*>& parts = withRows.empty() ? without : withRows;
    if (parts.empty())
        return std::nullopt;

    // Where types disagree on what a number means, it is shown as a number.
    Column merged = *parts.front();
    merged.title = merged.name = fieldColumnName(merged.name);
    for (const Column* part : parts) {
        merged.unit = part->unit == merged.unit ? merged.unit : Unit::Number;
        if (!sameSymbols(part->symbols.get(), merged.symbols.get()))
            merged.symbols = nullptr;
    }
    merged.get = [types = typeOfRow, byType = std::move(byType)](Row row) { return byType[types[row]](row); };
    return merged;
}

bool Table::isBlank() const
{
    return rowCount == 0 || (rowCount == 1 && std::ranges::all_of(columns, [](const Column& column) {
                                 const Value value = column.get(0);
                                 return value.isNull() || (value.isNumber() && value.real() == 0);
                             }));
}

RowSet Table::rowsStartingIn(TimeRange range, const Job& job) const
{
    if (!span || range == TimeRange::all())
        return RowSet::all(rowCount);

    if (sortedByStart) {
        const auto countBefore = [this](auto isBefore) {
            std::size_t low = 0;
            for (std::size_t high = rowCount; low < high;) {
                const std::size_t middle = (low + high) / 2;
                if (isBefore(span(static_cast<Row>(middle)).start))
                    low = middle + 1;
                else
                    high = middle;
            }
            return low;
        };
        return RowSet::range(countBefore([&](TimeNs start) { return start < range.start; }),
                             countBefore([&](TimeNs start) { return start <= range.end; }));
    }

    constexpr std::size_t rowsPerTask = std::size_t{1} << 16;
    RowSet::Words words((rowCount + 63) / 64);
    parallelFor((rowCount + rowsPerTask - 1) / rowsPerTask, job, [&](std::size_t task) {
        for (std::size_t row = task * rowsPerTask; row < std::min(rowCount, (task + 1) * rowsPerTask); ++row)
            words[row / 64] |= std::uint64_t{range.contains(span(static_cast<Row>(row)).start)} << (row % 64);
    });
    return RowSet(std::move(words));
}

}  // namespace tracelane
