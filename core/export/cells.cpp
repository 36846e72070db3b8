#include "core/export/cells.h"

#include "core/base/text.h"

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

bool putIfNumber(LineBuffer& line, const ValueView& value)
{
    if (value.isInteger())
        line.putInteger(value.integer(), value.isSigned());
    else if (value.isReal() && std::isfinite(value.real()))
        fmt::format_to(std::back_inserter(line.flush()), "{}", value.real());
    else
        return false;
    return true;
}

}  // namespace

void appendJsonString(std::string& out, Bytes text)
{
    appendJsonValue(out, text);
}

void appendJsonValue(std::string& out, const Value& value)
{
    LineBuffer::Block block;
    LineBuffer line(out, block);
    putJsonValue(line, value);
    line.flush();
}

void putJsonString(LineBuffer& line, Bytes text)
{
    if (needsNoEscapes(text, '\\')) {
        line.put('"');
        line.put(text);
        line.put('"');
        return;
    }
    const std::string valid = toUtf8(text);
    const bool couldDisturbTerminal = printable(valid) != valid;
    line.put(nlohmann::json(valid).dump(-1, ' ', couldDisturbTerminal));
}

void putJsonValue(LineBuffer& line, const ValueView& value)
{
    if (value.isText())
        putJsonString(line, value.text());
    else if (!putIfNumber(line, value))
        line.put("null");
}

Snippet jsonKey(std::string before, Bytes name)
{
    appendJsonString(before, name);
    return Snippet(before + ':');
}

void SheetDialect::putText(LineBuffer& line, Bytes text) const
{
    const char first = text.empty() ? ' ' : text[0];
    const bool looksLikeFormula =
        first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' || first == '\r';
    if (!looksLikeFormula && needsNoEscapes(text, separator()))
        return line.put(text);
    const std::string cell = (looksLikeFormula ? "'" : "") + (isTsv_ ? printable(text) : toUtf8(text));
    if (cell.find_first_of(isTsv_ ? "\"" : "\",\r\n") == std::string::npos)
        return line.put(cell);
    line.put('"');
    for (const char byte : cell) {
        if (byte == '"')
            line.put(byte);
        line.put(byte);
    }
    line.put('"');
}

void SheetDialect::putValue(LineBuffer& line, const ValueView& value) const
{
    if (!putIfNumber(line, value))
        putText(line, value.text());
}

std::string SheetDialect::headerLine(const std::vector<std::string>& names) const
{
    std::string text;
    LineBuffer::Block block;
    LineBuffer line(text, block);
    for (const std::string& name : names) {
        if (&name != names.data())
            line.put(separator());
        putText(line, name);
    }
    line.put(lineEnd());
    return line.flush();
}

}  // namespace tracelane
