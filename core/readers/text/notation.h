#pragma once

#include "core/readers/common/line_parsing.h"
#include "core/tracepoint/field.h"

#include <array>
#include <span>

// Values as the kernel prints them, back to the numbers that it stored. Each take... consumes what it reads.
namespace tracelane {

struct PrintedInteger {
    std::uint64_t bits = 0;
    bool negative = false;

    // As a signed or as an unsigned number: "%d" prints a u32 as -1, and "%u" an int as 4294967295.
    [[nodiscard]] bool fits(std::size_t bytes) const
    {
        return bytes >= sizeof bits || (negative ? ~bits >> (8 * bytes - 1) : bits >> (8 * bytes)) == 0;
    }
};

// By byte; 0xff for what is no hex digit.
inline constexpr auto digitValues = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(0xff);
    for (std::uint8_t digit = 0; digit < 16; ++digit) {
        values[static_cast<unsigned char>("0123456789abcdef"[digit])] = digit;
        values[static_cast<unsigned char>("0123456789ABCDEF"[digit])] = digit;
    }
    return values;
}();

// As scan::takeNumber, which it leaves only numbers long enough to overflow.
template <unsigned Base>
inline bool takeDigits(Bytes& text, std::uint64_t& value)
{
    constexpr std::size_t safeDigits = Base == 16 ? 16 : 19;
    std::uint64_t sum = 0;
    std::size_t count = 0;
    for (; count < text.size(); ++count) {
        const auto byte = static_cast<unsigned char>(text[count]);
        const unsigned digit = Base == 16 ? digitValues[byte] : byte - unsigned{'0'};
        if (digit >= Base)
            break;
        sum = sum * Base + digit;
    }
    value = sum;
    if (count > safeDigits && !scan::toNumber(text.substr(0, count), Base)) [[unlikely]]
        return false;
    text.remove_prefix(count);
    return count != 0;
}

// Blanks in the literal stand for any number of them, and those at its ends for none too.
bool takeLoosely(Bytes& text, Bytes literal);

// "0x" makes it hex whatever the base.
inline bool takeInteger(Bytes& text, bool hex, PrintedInteger& value)
{
    const bool minus = text.starts_with('-');
    text.remove_prefix(minus ? 1 : 0);
    if (scan::startsWith(text, "0x")) {
        text.remove_prefix(2);
        hex = true;
    }
    std::uint64_t magnitude = 0;
    if (!(hex ? takeDigits<16>(text, magnitude) : takeDigits<10>(text, magnitude)) ||
        (minus && magnitude > std::uint64_t{1} << 63))
        return false;
    value = {.bits = minus ? 0 - magnitude : magnitude, .negative = minus && magnitude != 0};
    return true;
}

[[nodiscard]] std::optional<PrintedInteger> toInteger(Bytes text);

std::optional<std::uint64_t> takeDevice(Bytes& text);      // "8,16" or "8:16"
std::optional<std::uint64_t> takeIoPriority(Bytes& text);  // "be,0,4"

// "01 2a 00", or "01, 2a, 00" from trace-cmd. The bytes use up the front of `room`.
Bytes takeHexBytes(Bytes& text, std::span<char>& room);

// "0x900 0x0" or "3, 7ffe", as an array of that element size. The bytes use up the front of `room`.
Bytes takeHexList(Bytes& text, std::size_t elementSize, std::span<char>& room);

// "function", with perhaps "+0x1c/0x40", " [module]" and " <address>". Empty if the text starts otherwise.
Bytes takeSymbol(Bytes& text);

// Perfetto's traceconv splits a dev_t of user space as if it were the kernel's, which makes 8:16 into 0,2064. Null for
// any device that a disk can really be.
[[nodiscard]] std::optional<std::uint64_t> mendedDiskDevice(std::uint64_t device);

[[nodiscard]] bool isDecimal(Bytes text);  // Such as "-10.5" or "1e-3".

// A name, flags joined by their separator, or a number.
[[nodiscard]] std::optional<std::uint64_t> toNamedValue(Bytes word, const SymbolTable& names);

struct TaskState {
    std::uint64_t bits = 0;
    bool complete = true;  // False if a letter has no bit in today's kernels, as the K of "D|K".
};

[[nodiscard]] TaskState toTaskState(Bytes word, const SymbolTable& letters);

}  // namespace tracelane
