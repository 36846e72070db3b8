#pragma once

#include "core/base/bytes.h"

#include <array>
#include <charconv>
#include <string>

namespace tracelane {

template <std::integral T>
void appendDigits(std::string& out, T value, int base = 10)
{
    std::array<char, 24> digits;
    out.append(digits.data(),
               static_cast<std::size_t>(std::to_chars(digits.data(), digits.data() + digits.size(), value, base).ptr -
                                        digits.data()));
}

inline void appendPrefixedHex(std::string& out, std::uint64_t value)
{
    out += "0x";
    appendDigits(out, value, 16);
}

inline void upperCaseFrom(std::string& out, std::size_t start)
{
    for (std::size_t at = start; at < out.size(); ++at) {
        if (out[at] >= 'a' && out[at] <= 'z')
            out[at] = static_cast<char>(out[at] - 'a' + 'A');
    }
}

// Two lower-case digits for each byte.
inline void appendHexPairs(std::string& out, Bytes bytes, std::string_view separator)
{
    constexpr std::string_view digits = "0123456789abcdef";
    if (bytes.empty())
        return;
    const std::size_t start = out.size();
    out.resize(start + bytes.size() * (2 + separator.size()));
    char* next = out.data() + start;
    for (const char byte : bytes) {
        *next++ = digits[static_cast<unsigned char>(byte) >> 4];
        *next++ = digits[byte & 15];
        for (const char c : separator)
            *next++ = c;
    }
    out.resize(out.size() - separator.size());
}

}  // namespace tracelane
