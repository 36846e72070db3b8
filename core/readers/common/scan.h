#pragma once

#include "core/tracepoint/scan.h"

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

// As starts_with and ==, without the call to memcmp, which costs more than comparing a few words.
[[nodiscard, gnu::always_inline]] inline bool startsWith(Bytes text, Bytes prefix)
{
    const std::size_t size = prefix.size();
    const auto sameAt = [&]<typename Word>(Word /*width*/, std::size_t at) {
        return loadUnchecked<Word>(text.data() + at) == loadUnchecked<Word>(prefix.data() + at);
    };
    if (text.size() < size)
        return false;
    if (size < 4)
        return size == 0 ||
               (text[0] == prefix[0] && text[size / 2] == prefix[size / 2] && text[size - 1] == prefix[size - 1]);
    if (size < 8)
        return sameAt(std::uint32_t(), 0) && sameAt(std::uint32_t(), size - 4);
    for (std::size_t at = 0; at + 8 < size; at += 8) {
        if (!sameAt(std::uint64_t(), at))
            return false;
    }
    return sameAt(std::uint64_t(), size - 8);
}

[[nodiscard, gnu::always_inline]] inline bool isSame(Bytes left, Bytes right)
{
    return left.size() == right.size() && startsWith(left, right);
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
