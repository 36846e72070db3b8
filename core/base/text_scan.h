#pragma once

#include "core/base/bytes.h"

#include <charconv>
#include <optional>
#include <string>

// Small steps for reading the kernel's line-based text. Each `take` removes what it returns from the front of `text`.
namespace tracelane::scan {

[[nodiscard]] constexpr bool isSpace(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

[[nodiscard]] constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

[[nodiscard]] constexpr bool isLetterOrDigit(char c)
{
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

[[nodiscard]] constexpr bool isWordCharacter(char c)
{
    return isLetterOrDigit(c) || c == '_';
}

template <typename Predicate>
std::string_view takeWhile(std::string_view& text, Predicate matches)
{
    std::size_t length = 0;
    while (length < text.size() && matches(text[length]))
        ++length;
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(length);
    return taken;
}

inline void skipSpace(std::string_view& text)
{
    takeWhile(text, isSpace);
}

[[nodiscard]] inline std::string_view trimmed(std::string_view text)
{
    skipSpace(text);
    while (!text.empty() && isSpace(text.back()))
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

[[gnu::always_inline]] inline bool takePrefix(std::string_view& text, std::string_view prefix)
{
    if (!startsWith(text, prefix))
        return false;
    text.remove_prefix(prefix.size());
    return true;
}

inline std::string_view takeLine(std::string_view& text)
{
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size());
    takePrefix(text, "\n");
    return line;
}

inline std::string_view takeToken(std::string_view& text)
{
    skipSpace(text);
    return takeWhile(text, [](char c) { return !isSpace(c); });
}

template <std::integral T>
std::optional<T> takeNumber(std::string_view& text, int base = 10)
{
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc{})
        return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return value;
}

[[nodiscard]] std::string unescaped(std::string_view text);  // Of C's backslash escapes.

}  // namespace tracelane::scan
