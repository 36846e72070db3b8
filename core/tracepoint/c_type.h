#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tracelane {

// An integer type of C. A value of it is held in 64 bits, sign-extended if it is signed.
struct IntegerType {
    std::uint8_t size = 4;
    bool isSigned = true;

    [[nodiscard]] constexpr std::uint64_t convert(std::uint64_t value) const
    {
        const int unused = 64 - 8 * size;
        return isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value << unused) >> unused)
                        : value << unused >> unused;
    }

    bool operator==(const IntegerType&) const = default;
};

using TypeWords = std::span<const std::string_view>;  // Such as "unsigned", "long", "*"; no qualifiers.

// For C's own types, pointers, enums and the kernel's fixed-width names.
[[nodiscard]] std::optional<IntegerType> basicIntegerType(TypeWords words, std::uint8_t longSize);

// An array of any other type is read as bytes.
[[nodiscard]] std::uint8_t elementSizeOf(TypeWords words, std::uint8_t longSize);

}  // namespace tracelane
