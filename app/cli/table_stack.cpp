#include "app/cli/table_stack.h"

#include <utility>

namespace tracelane::cli {

void TableStack::add(const std::string& file, const Rows& rows, const Job& job)
{
    constexpr std::size_t mostHeldCells = 200'000;
    std::vector<Column> columns{{"file", "File", Unit::Text, [&file](Row) { return Value(std::string_view(file)); }}};
    columns.insert(columns.end(), rows.table->columns.begin(), rows.table->columns.end());

    const bool isAlike = heldColumns_.empty() || heldColumns_.size() == columns.size();
    if (options_.format == ExportFormat::Text && isAlike &&
        heldCells_.size() + rows.rows.size() * columns.size() <= mostHeldCells) {
        hold(columns, rows.rows);
    } else {
        finish(job);
        write(std::move(columns), rows.rows, job);
    }
}

void TableStack::finish(const Job& job)
{
    if (heldColumns_.empty())
        return;
    const std::size_t rowCount = heldCells_.size() / heldColumns_.size();
    write(std::exchange(heldColumns_, {}), RowSet::all(rowCount), job);
    heldCells_.clear();
}

void TableStack::hold(const std::vector<Column>& columns, const RowSet& rows)
{
    heldColumns_ = columns;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        heldColumns_[index].get = [this, index, width = columns.size()](Row row) {
            return heldCells_[row * width + index];
        };
    }
    rows.forEach([&](Row row) {
        for (const Column& column : columns)
            heldCells_.push_back(Value::copy(column.get(row)));
    });
}

void TableStack::write(std::vector<Column> columns, const RowSet& rows, const Job& job)
{
    options_.columnWidths = &widths_;
    exportRows(Table{.columns = std::move(columns)}, rows, options_, output_, job);
    options_.header = false;
}

}  // namespace tracelane::cli
