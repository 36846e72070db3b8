#include "core/export/cells.h"

#include "core/io/text.h"

#include <cmath>
#include <fmt/format.h>
#include <iterator>
#include <nlohmann/json.hpp>

namespace tracelane {
namespace {

// Printable ASCII with no quote and no `special`: nearly all text, and it needs no work.
bool needsNoEscapes(Bytes text, char special)
{
    bool isPlain = true;
    for (const char byte : text)
        isPlain &= static_cast<unsigned char>(byte - ' ') <= '~' - ' ' && byte != '"' && byte != special;
    return isPlain;
}

bool appendIfNumber(std::string& out, const Value& value)
{
    if (value.isInteger())
        appendInteger(out, value.integer(), value.isSigned());
    else if (value.isReal() && std::isfinite(value.real()))
        fmt::format_to(std::back_inserter(out), "{}", value.real());
    else
        return false;
    return true;
}

}  // namespace

void appendJsonString(std::string& out, Bytes text)
{
    if (needsNoEscapes(text, '\\')) {
        out += '"';
        out += text;
        out += '"';
        return;
    }
    const std::string valid = toUtf8(text);
    const bool couldDisturbTerminal = printable(valid) != valid;
    out += nlohmann::json(valid).dump(-1, ' ', couldDisturbTerminal);
}

void appendJsonValue(std::string& out, const Value& value)
{
    if (value.isText())
        appendJsonString(out, value.text());
    else if (!appendIfNumber(out, value))
        out += "null";
}

void SheetDialect::appendText(std::string& out, Bytes text) const
{
    const bool looksLikeFormula = !text.empty() && Bytes("=+-@\t\r").find(text[0]) != Bytes::npos;
    if (!looksLikeFormula && needsNoEscapes(text, separator())) {
        out += text;
        return;
    }
    const std::string cell = (looksLikeFormula ? "'" : "") + (isTsv_ ? printable(text) : toUtf8(text));
    if (cell.find_first_of(isTsv_ ? "\"" : "\",\r\n") == std::string::npos) {
        out += cell;
        return;
    }
    out += '"';
    for (const char byte : cell)
        out.append(byte == '"' ? 2 : 1, byte);
    out += '"';
}

void SheetDialect::appendValue(std::string& out, const Value& value) const
{
    if (!appendIfNumber(out, value))
        appendText(out, value.text());
}

std::string SheetDialect::headerLine(const std::vector<std::string>& names) const
{
    std::string line;
    for (const std::string& name : names) {
        if (&name != names.data())
            line += separator();
        appendText(line, name);
    }
    return line.append(lineEnd());
}

}  // namespace tracelane
