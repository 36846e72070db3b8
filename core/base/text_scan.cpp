#include "core/base/text_scan.h"

namespace tracelane::scan {

namespace {

std::optional<char> takeCode(std::string_view& text, std::size_t skipped, std::size_t maxDigits, int base)
{
    const std::string_view digits = text.substr(skipped, maxDigits);
    std::string_view rest = digits;
    const auto code = takeNumber<unsigned>(rest, base);
    if (!code)
        return std::nullopt;
    text.remove_prefix(skipped + digits.size() - rest.size());
    return static_cast<char>(*code);
}

char takeEscape(std::string_view& text)
{
    if (text.empty())
        return '\\';
    const char letter = text.front();
    if (const auto code = letter == 'x' ? takeCode(text, 1, 2, 16) : takeCode(text, 0, 3, 8))
        return *code;
    text.remove_prefix(1);
    constexpr std::string_view letters = "abefnrtv";
    constexpr std::string_view meanings = "\a\b\x1b\f\n\r\t\v";
    const std::size_t index = letters.find(letter);
    return index == std::string_view::npos ? letter : meanings[index];
}

}  // namespace

std::string unescaped(std::string_view text)
{
    std::string result;
    while (!text.empty()) {
        result += takeWhile(text, [](char c) { return c != '\\'; });
        if (takePrefix(text, "\\"))
            result += takeEscape(text);
    }
    return result;
}

}  // namespace tracelane::scan
