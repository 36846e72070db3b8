#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <iterator>
#include <utf8.h>

namespace tracelane {
namespace {

// Controls, line separators and the marks that reorder the text around them.
bool isUnprintable(std::uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

void appendEscaped(std::string& out, std::uint32_t code)
{
    if (code == '\n')
        out += "\\n";
    else if (code == '\t')
        out += "\\t";
    else if (code == '\r')
        out += "\\r";
    else if (code < 0x80)
        fmt::format_to(std::back_inserter(out), "\\x{:02x}", code);
    else
        fmt::format_to(std::back_inserter(out), "\\u{:04x}", code);
}

}  // namespace

bool isPlainAscii(Bytes text)
{
    if (text.size() < 8)
        return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });

    // Eight bytes at a time: one below ' ' borrows into its top bit, and one above '~' has it or carries into it.
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    const auto unusualAt = [&](std::size_t at) {
        const auto word = loadUnchecked<std::uint64_t>(text.data() + at);
        return word | (word - ones * ' ') | (word + ones);
    };
    std::uint64_t unusual = unusualAt(text.size() - 8);
    for (std::size_t at = 0; at + 8 < text.size(); at += 8)
        unusual |= unusualAt(at);
    return (unusual & ones * 0x80) == 0;
}

void appendUtf8(std::string& out, Bytes text)
{
    while (!text.empty()) {
        const auto valid = static_cast<std::size_t>(utf8::find_invalid(text.begin(), text.end()) - text.begin());
        out += text.substr(0, valid);
        if (valid == text.size())
            return;
        fmt::format_to(std::back_inserter(out), "\\x{:02x}", static_cast<unsigned char>(text[valid]));
        text.remove_prefix(valid + 1);
    }
}

std::string toUtf8(Bytes text)
{
    std::string out;
    appendUtf8(out, text);
    return out;
}

void appendPrintable(std::string& out, Bytes text)
{
    if (isPlainAscii(text)) {
        out += text;
        return;
    }
    const std::string valid = toUtf8(text);
    for (auto at = valid.begin(); at != valid.end();) {
        const auto start = at;
        const std::uint32_t code = utf8::unchecked::next(at);
        if (isUnprintable(code))
            appendEscaped(out, code);
        else
            out.append(start, at);
    }
}

std::string printable(Bytes text)
{
    std::string out;
    appendPrintable(out, text);
    return out;
}

std::string utf16ToUtf8(Bytes text, ByteOrder order)
{
    std::u16string units(text.size() / 2, u'\0');
    for (std::size_t at = 0; at < units.size(); ++at)
        units[at] = loadUnchecked<std::uint16_t>(text.data() + 2 * at, order);
    std::string out;
    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(out));
    } catch (const utf8::exception&) {
        throw Malformed("its UTF-16 has half a surrogate pair");
    }
    return out;
}

std::string displayCount(std::uint64_t count)
{
    return fmt::to_string(fmt::group_digits(count));
}

std::string counted(std::uint64_t count, std::string_view noun)
{
    const char* plural = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", displayCount(count), noun, count == 1 ? "" : plural);
}

std::string pathText(const std::filesystem::path& path)
{
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path pathFromText(std::string_view text)
{
    return std::u8string(text.begin(), text.end());
}

}  // namespace tracelane
