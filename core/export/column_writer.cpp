#include "core/base/text.h"
#include "core/export/cells.h"
#include "core/export/row_writer.h"
#include "core/view/display.h"

#include <algorithm>

namespace tracelane {
namespace {

// A RowWriter::put from putCell(LineBuffer&, column's index, ValueView).
template <typename PutCell>
auto cellByCell(std::span<const Column> columns, const PutCell& putCell, std::string_view lineEnd)
{
    return [=](LineBuffer& line, std::span<const Row> rows) {
        rows = rows.first(std::min<std::size_t>(rows.size(), 128));
        std::vector<CellBatch> batches(columns.size());
        for (std::size_t index = 0; index < columns.size(); ++index)
            columns[index].get.read(rows, batches[index]);
        for (std::size_t at = 0; at < rows.size(); ++at) {
            for (std::size_t index = 0; index < columns.size(); ++index)
                putCell(line, index, batches[index].cells[at]);
            line.put(lineEnd);
        }
        return rows.size();
    };
}

RowWriter columnSheetWriter(std::span<const Column> columns, SheetDialect sheet)
{
    std::vector<std::string> names;
    std::ranges::transform(columns, std::back_inserter(names), &Column::name);
    const auto putCell = [sheet](LineBuffer& line, std::size_t index, const ValueView& cell) {
        if (index > 0)
            line.put(sheet.separator());
        sheet.putValue(line, cell);
    };
    return {sheet.headerLine(names), cellByCell(columns, putCell, sheet.lineEnd())};
}

RowWriter columnJsonWriter(std::span<const Column> columns)
{
    std::vector<Snippet> keys;
    for (const Column& column : columns)
        keys.push_back(jsonKey(keys.empty() ? "{" : ",", column.name));
    const auto putCell = [keys](LineBuffer& line, std::size_t index, const ValueView& cell) {
        line.put(keys[index]);
        putJsonValue(line, cell);
    };
    return {"", cellByCell(columns, putCell, columns.empty() ? "{}\n" : "}\n")};
}

std::string alignedCellText(const Column& column, const Value& value)
{
    return value.isNull() ? "-" : display(value, column.unit, column.symbols.get());
}

// Widths come from a sample of a long table, so that output starts at once. A wider cell pushes its line's rest along.
std::vector<std::size_t> measureColumns(std::span<const Column> columns, const RowSet& rows,
                                        std::vector<std::size_t> widths)
{
    constexpr std::size_t sampleSize = 5000;
    constexpr std::size_t widest = 200;
    widths.resize(columns.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
        std::size_t& width = widths[index];
        width = std::max(width, characterCount(printable(columns[index].name)));
        for (std::size_t at = 0; at < rows.size(); at += at < sampleSize ? 1 : rows.size() / sampleSize) {
            const std::string text = alignedCellText(columns[index], columns[index].get(rows.at(at)));
            width = std::max(width, std::min(widest, characterCount(text)));
        }
    }
    return widths;
}

RowWriter alignedWriter(std::span<const Column> columns, const RowSet& rows, std::vector<std::size_t>* carried)
{
    const std::vector widths = measureColumns(columns, rows, carried ? *carried : std::vector<std::size_t>());
    if (carried)
        *carried = widths;

    const auto appendCell = [columns, widths](std::string& out, std::size_t index, const std::string& text) {
        const std::size_t padding = widths[index] - std::min(widths[index], characterCount(text));
        const bool alignsLeft = columns[index].unit == Unit::Text || columns[index].symbols;
        out.append(alignsLeft ? 0 : padding, ' ').append(text);
        if (index + 1 < columns.size())
            out.append((alignsLeft ? padding : 0) + 2, ' ');
    };
    const auto putCell = [columns, appendCell](LineBuffer& line, std::size_t index, const ValueView& cell) {
        appendCell(line.flush(), index, alignedCellText(columns[index], Value(cell)));
    };
    RowWriter writer{"", cellByCell(columns, putCell, "\n")};
    for (std::size_t index = 0; index < columns.size(); ++index)
        appendCell(writer.header, index, printable(columns[index].name));
    writer.header += '\n';
    return writer;
}

}  // namespace

std::size_t characterCount(std::string_view utf8)
{
    return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

RowWriter columnWriter(std::span<const Column> columns, const RowSet& rows, const ExportOptions& options)
{
    if (options.format == ExportFormat::Jsonl)
        return columnJsonWriter(columns);
    if (options.format == ExportFormat::Csv || options.format == ExportFormat::Tsv)
        return columnSheetWriter(columns, SheetDialect(options.format));
    return alignedWriter(columns, rows, options.columnWidths);
}

}  // namespace tracelane
