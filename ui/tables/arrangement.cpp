#include "ui/tables/arrangement.h"

#include "core/query/arrange.h"

namespace tracelane::ui {
namespace {

bool isAmount(Unit unit)
{
    return unit == Unit::Count || unit == Unit::Duration || unit == Unit::Size;
}

// What a group sums: amounts, and any number that was added to the event table as a column.
bool isGroupMeasure(const Table& table, const Column& column)
{
    const bool isAdded = !table.declaredColumn(column.name);
    const bool isNamed = column.symbols && !column.symbols->empty();
    return column.percentile == 0 && (isAmount(column.unit) || (isAdded && column.unit == Unit::Number && !isNamed));
}

}  // namespace

Arranged arrangeRows(const RowRequest& request, const TableLayout& layout, const Job& job)
{
    Arranged result{.list = request.resolve(job)};
    RowList& list = result.list;
    result.sourceRows = list.size();
    if (!layout.groupBy.empty())
        result.groupKey = list.table->findColumn(layout.groupBy);
    if (result.groupKey) {
        std::vector<Column> measures = shownColumns(*list.table, layout);
        std::erase_if(measures, [&](const Column& column) {
            return column.name == result.groupKey->name || !isGroupMeasure(*list.table, column);
        });
        // The groups may refer to the text of the table that they were made from.
        const auto both = std::make_shared<const std::pair<TablePtr, Table>>(
            list.table, groupRows(*list.table, list.rows, *result.groupKey, measures, job));
        list.table = TablePtr(both, &both->second);
        list.rows = RowSet::all(list.table->rowCount);
    }
    if (const auto column = layout.sortColumn.empty() ? std::nullopt : list.table->findColumn(layout.sortColumn))
        list.sortBy(*column, layout.descending, job);
    list.presentation->document->trace().checkUnchanged();
    return result;
}

std::vector<Column> shownColumns(const Table& table, const TableLayout& layout)
{
    std::vector<Column> columns;
    for (const std::string& name : layout.columns) {
        if (std::optional<Column> column = table.findColumn(name))
            columns.push_back(std::move(*column));
    }
    if (columns.empty())
        std::ranges::remove_copy_if(table.columns, std::back_inserter(columns), &Column::hiddenByDefault);
    return columns;
}

std::vector<std::string> shownColumnNames(const Table& table, const TableLayout& layout)
{
    std::vector<std::string> names;
    std::ranges::transform(shownColumns(table, layout), std::back_inserter(names), &Column::name);
    return names;
}

void showColumn(const Table& table, TableLayout& layout, const std::string& name, bool shown)
{
    std::vector<std::string> names = shownColumnNames(table, layout);
    std::erase(names, name);
    // Text that ends a table, such as an event's, is too wide for anything after it to be seen.
    const bool beforeText =
        !names.empty() && names.back() == table.columns.back().name && table.columns.back().unit == Unit::Text;
    if (shown)
        names.insert(names.end() - (beforeText ? 1 : 0), name);
    if (!names.empty())
        layout.columns = std::move(names);
}

void cycleSort(TableLayout& layout, const Column& column)
{
    const bool largestFirst =
        isAmount(column.unit) || column.unit == Unit::BytesPerSecond || column.unit == Unit::PerSecond;
    if (layout.sortColumn != column.name) {
        layout.sortColumn = column.name;
        layout.descending = largestFirst;
    } else if (layout.descending == largestFirst) {
        layout.descending = !largestFirst;
    } else {
        layout.sortColumn.clear();
        layout.descending = false;
    }
}

}  // namespace tracelane::ui
