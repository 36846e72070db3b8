#pragma once

#include "core/base/limits.h"
#include "core/tracepoint/print/expression.h"

namespace tracelane::print {

// The kernel's own line holds a page or two. These bounds keep a hostile format from filling memory.
inline constexpr std::size_t longestText = limits::payloadBytes;
inline constexpr int widestConversion = 4096;

// One "%08llx" of a pattern. It prints as the kernel's vsnprintf does, which is not quite as C's.
struct Conversion {
    char letter = 'd';
    IntegerType type;  // What the argument is converted to.
    int width = -1;
    int precision = -1;
    char sign = 0;  // '+' or ' ' to put before a number that is not negative.
    bool leftAligned = false;
    bool zeroPadded = false;
    bool prefixed = false;
    bool takesWidth = false;  // From an argument, for '*'.
    bool takesPrecision = false;
    std::string_view form;  // The letters after %p, in the pattern's own text.

    void setWidth(std::uint64_t argument);
    void setPrecision(std::uint64_t argument);

    void append(std::string& out, const Expression& argument, const Context& context) const;
    void appendInteger(std::string& out, std::uint64_t value) const;
    void fit(std::string& out, std::size_t start) const;  // Cuts and pads the text from `start` on.

private:
    void appendLaidOut(std::string& out, std::uint64_t value) const;
};

// Appends to `literal` what precedes the pattern's next conversion, and takes both. Nothing if there is none left.
[[nodiscard]] std::optional<Conversion> takeThroughConversion(std::string_view& pattern, std::string& literal, Abi abi);

}  // namespace tracelane::print
