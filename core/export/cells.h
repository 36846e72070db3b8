#pragma once

#include "core/export/table_export.h"
#include "core/tracepoint/digits.h"

// One value in each machine-readable format.
namespace tracelane {

inline void appendInteger(std::string& out, std::int64_t bits, bool isSigned)
{
    if (isSigned)
        appendDigits(out, bits);
    else
        appendDigits(out, static_cast<std::uint64_t>(bits));
}

// Quoted. Each byte that is not UTF-8 becomes the text \xNN.
void appendJsonString(std::string& out, Bytes text);
void appendJsonValue(std::string& out, const Value& value);

// CSV as in RFC 4180, or TSV as spreadsheets take it from the clipboard.
class SheetDialect {
public:
    explicit SheetDialect(ExportFormat format) : isTsv_(format == ExportFormat::Tsv) {}

    [[nodiscard]] char separator() const { return isTsv_ ? '\t' : ','; }
    [[nodiscard]] std::string_view lineEnd() const { return isTsv_ ? "\n" : "\r\n"; }

    // Text that a spreadsheet would run as a formula gets a leading apostrophe.
    void appendText(std::string& out, Bytes text) const;
    void appendValue(std::string& out, const Value& value) const;

    [[nodiscard]] std::string headerLine(const std::vector<std::string>& names) const;

private:
    bool isTsv_;
};

}  // namespace tracelane
