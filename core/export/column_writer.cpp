#include "core/base/text.h"
#include "core/export/cells.h"
#include "core/export/row_writer.h"
#include "core/view/display.h"

#include <algorithm>

namespace tracelane {
namespace {

RowWriter columnSheetWriter(std::span<const Column> columns, SheetDialect sheet)
{
    std::vector<std::string> names;
    std::ranges::transform(columns, std::back_inserter(names), &Column::name);
    return {sheet.headerLine(names), [columns, sheet](LineBuffer& line, Row row) {
                for (const Column& column : columns) {
                    if (&column != columns.data())
                        line.put(sheet.separator());
                    sheet.putValue(line, column.get(row));
                }
                line.put(sheet.lineEnd());
            }};
}

RowWriter columnJsonWriter(std::span<const Column> columns)
{
    std::vector<Snippet> keys;
    for (const Column& column : columns)
        keys.push_back(jsonKey(keys.empty() ? "" : ",", column.name));
    return {"", [columns, keys](LineBuffer& line, Row row) {
                line.put('{');
                for (std::size_t index = 0; index < columns.size(); ++index) {
                    line.put(keys[index]);
                    putJsonValue(line, columns[index].get(row));
                }
                line.put("}\n");
            }};
}

std::string alignedCellText(const Column& column, Row row)
{
    const Value value = column.get(row);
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
        for (std::size_t at = 0; at < rows.size(); at += at < sampleSize ? 1 : rows.size() / sampleSize)
            width = std::max(width, std::min(widest, characterCount(alignedCellText(columns[index], rows.at(at)))));
    }
    return widths;
}

RowWriter alignedWriter(std::span<const Column> columns, const RowSet& rows, std::vector<std::size_t>* carried)
{
    const std::vector widths = measureColumns(columns, rows, carried ? *carried : std::vector<std::size_t>());
    if (carried)
        *carried = widths;

    const auto appendLine = [columns, widths](std::string& out, const auto& textOf) {
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const std::string text = textOf(columns[index]);
            const std::size_t padding = widths[index] - std::min(widths[index], characterCount(text));
            const bool alignsLeft = columns[index].unit == Unit::Text || columns[index].symbols;
            out.append(alignsLeft ? 0 : padding, ' ').append(text);
            if (index + 1 < columns.size())
                out.append((alignsLeft ? padding : 0) + 2, ' ');
        }
        out += '\n';
    };
    RowWriter writer{"", [appendLine](LineBuffer& line, Row row) {
                         appendLine(line.flush(), [row](const Column& column) { return alignedCellText(column, row); });
                     }};
    appendLine(writer.header, [](const Column& column) { return printable(column.name); });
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
