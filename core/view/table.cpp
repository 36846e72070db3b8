#include "core/view/table.h"

#include "core/view/event_table.h"

#include <algorithm>

namespace tracelane {

std::optional<Column> Table::findColumn(std::string_view columnName) const
{
    constexpr std::string_view fieldPrefix = "field.";
    if (eventsOf && columnName.starts_with(fieldPrefix))
        return makeFieldColumn(*eventsOf, columnName.substr(fieldPrefix.size()));
    if (const auto found = std::ranges::find(columns, columnName, &Column::name); found != columns.end())
        return *found;
    return eventsOf ? makeFieldColumn(*eventsOf, columnName) : std::nullopt;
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
