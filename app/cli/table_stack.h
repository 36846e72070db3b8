#pragma once

#include "core/document/document.h"
#include "core/export/table_export.h"

namespace tracelane::cli {

// Writes one table of several recordings as a single table, with a first column `file`. It keeps no recording alive.
class TableStack {
public:
    TableStack(ExportOptions options, Output& output) : options_(std::move(options)), output_(output) {}

    void add(const std::string& file, const Rows& rows, const Job& job);
    void finish(const Job& job);

private:
    void hold(const std::vector<Column>& columns, const RowSet& rows);
    void write(std::vector<Column> columns, const RowSet& rows, const Job& job);

    ExportOptions options_;
    Output& output_;
    std::vector<std::size_t> widths_;

    // Text lines up only if its widths are known, so a modest number of rows wait here for those of later files.
    std::vector<Column> heldColumns_;
    std::vector<Value> heldCells_;
};

}  // namespace tracelane::cli
