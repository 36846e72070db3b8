#pragma once

#include "core/base/text_scan.h"

#include <algorithm>

// More small steps over text, for lines whose line end is already gone.
namespace tracelane::scan {

[[nodiscard]] constexpr bool isLetter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

[[nodiscard]] constexpr bool isBlank(char c)
{
    return c == ' ' || c == '\t';
}

[[nodiscard]] constexpr Bytes trimLeft(Bytes text)
{
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
    return text;
}

[[nodiscard]] constexpr Bytes trimRight(Bytes text)
{
    while (!text.empty() && (isBlank(text.back()) || text.back() == '\r'))
        text.remove_suffix(1);
    return text;
}

[[nodiscard]] constexpr bool contains(Bytes text, Bytes part)
{
    return text.find(part) != Bytes::npos;
}

// Also consumes the separator. Without one, takes everything.
constexpr Bytes takeUntil(Bytes& text, char separator)
{
    const Bytes taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

// Null unless all of the text is the number.
template <std::integral T = std::uint64_t>
[[nodiscard]] std::optional<T> toNumber(Bytes text, int base = 10)
{
    const auto value = takeNumber<T>(text, base);
    return text.empty() ? value : std::nullopt;
}

}  // namespace tracelane::scan
