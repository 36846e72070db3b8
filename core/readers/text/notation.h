#pragma once

#include "core/readers/common/scan.h"
#include "core/tracepoint/field.h"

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

// "0x" makes it hex whatever the base.
inline bool takeInteger(Bytes& text, bool hex, PrintedInteger& value)
{
    const bool minus = scan::takePrefix(text, "-");
    const auto magnitude = scan::takePrefix(text, "0x") || hex ? scan::takeNumber<std::uint64_t>(text, 16)
                                                               : scan::takeNumber<std::uint64_t>(text);
    if (!magnitude || (minus && *magnitude > std::uint64_t{1} << 63))
        return false;
    value = {.bits = minus ? 0 - *magnitude : *magnitude, .negative = minus && *magnitude != 0};
    return true;
}

[[nodiscard]] std::optional<PrintedInteger> toInteger(Bytes text);

std::optional<std::uint64_t> takeDevice(Bytes& text);      // "8,16"
std::optional<std::uint64_t> takeIoPriority(Bytes& text);  // "be,0,4"

// "01 2a 00", or "01, 2a, 00" from trace-cmd.
void takeHexBytes(Bytes& text, std::string& out);

// A name, names joined by "|" for flags, or a number.
[[nodiscard]] std::optional<std::uint64_t> toNamedValue(Bytes word, const SymbolTable& names);

struct TaskState {
    std::uint64_t bits = 0;
    bool complete = true;  // False if a letter has no bit in today's kernels, as the K of "D|K".
};

[[nodiscard]] TaskState toTaskState(Bytes word, const SymbolTable& letters);

}  // namespace tracelane
