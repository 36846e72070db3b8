#pragma once

#include "core/document/view_state.h"
#include "ui/models/row_request.h"

// How a TableLayout turns a table's rows into what is shown.
namespace tracelane::ui {

struct Arranged {
    RowList list;
    std::size_t sourceRows = 0;  // Before grouping.
    std::optional<Column> groupKey;
};

// Groups and sorts. A column that the table lacks is passed over.
[[nodiscard]] Arranged arrangeRows(const RowRequest& request, const TableLayout& layout, const Job& job);

[[nodiscard]] std::vector<Column> shownColumns(const Table& table, const TableLayout& layout);
[[nodiscard]] std::vector<std::string> shownColumnNames(const Table& table, const TableLayout& layout);

// Shows or hides one column; the last one stays.
void showColumn(const Table& table, TableLayout& layout, const std::string& name, bool shown);

// A click on a heading: the more telling direction, then the other, then the table's own order.
void cycleSort(TableLayout& layout, const Column& column);

}  // namespace tracelane::ui
