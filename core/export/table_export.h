#pragma once

#include "core/io/output.h"
#include "core/view/table.h"

namespace tracelane {

enum class ExportFormat {
    Text,    // Events as `perf script` lays them out; other tables aligned, with units.
    Fields,  // Events only: a field a line.
    Csv,
    Jsonl,
    Tsv,  // For the clipboard.
};

struct ExportOptions {
    ExportFormat format = ExportFormat::Csv;
    bool byteOrderMark = false;  // CSV: lets Excel see that it is UTF-8.
    bool header = true;
    bool nanoseconds = false;  // Text: nine decimals.
    bool stacks = false;       // Events, except in CSV and TSV: with their call chains.

    // If not empty, exactly these columns, also for the event table.
    std::vector<Column> columns;

    // If not empty, the rows are written in this order; those that are not in the set are passed over.
    std::span<const Row> order;

    // Text: least widths, which are updated, so that tables written one below the other line up. May be null.
    std::vector<std::size_t>* columnWidths = nullptr;
};

// Writes rows on every core, with the same bytes at any worker count. The event table gets the shapes of `script`.
// The caller checks that the trace is unchanged, then commits the output.
void exportRows(const Table& table, const RowSet& rows, const ExportOptions& options, Output& output,
                const Job& job = {});

// How many columns of a terminal printable text takes, counting one for each character.
[[nodiscard]] std::size_t characterCount(std::string_view utf8);

}  // namespace tracelane
