#pragma once

#include "core/base/line_buffer.h"
#include "core/export/table_export.h"

// One value in each machine-readable format.
namespace tracelane {

// Quoted. Each byte that is not UTF-8 becomes the text \xNN.
void appendJsonString(std::string& out, Bytes text);
void appendJsonValue(std::string& out, const Value& value);
void putJsonString(LineBuffer& line, Bytes text);
void putJsonValue(LineBuffer& line, const ValueView& value);
[[nodiscard]] Snippet jsonKey(std::string before, Bytes name);  // before"name":

// What `put` writes, for a part of a line that is made once.
template <typename Put>
[[nodiscard]] Snippet snippetOf(Put put)
{
    std::string text;
    LineBuffer::Block block;
    LineBuffer line(text, block);
    put(line);
    return Snippet(std::move(line.flush()));
}

// CSV as in RFC 4180, or TSV as spreadsheets take it from the clipboard.
class SheetDialect {
public:
    explicit SheetDialect(ExportFormat format) : isTsv_(format == ExportFormat::Tsv) {}

    [[nodiscard]] char separator() const { return isTsv_ ? '\t' : ','; }
    [[nodiscard]] std::string_view lineEnd() const { return isTsv_ ? "\n" : "\r\n"; }

    // Text that a spreadsheet would run as a formula gets a leading apostrophe.
    void putText(LineBuffer& line, Bytes text) const;
    void putValue(LineBuffer& line, const ValueView& value) const;

    [[nodiscard]] std::string headerLine(const std::vector<std::string>& names) const;

private:
    bool isTsv_;
};

}  // namespace tracelane
