#include "core/tracepoint/c_type.h"

#include "core/base/text_scan.h"

#include <algorithm>

namespace tracelane {

namespace {

// u8, __s16, __le32, uint64_t and the like.
std::optional<IntegerType> fixedWidthType(std::string_view name)
{
    scan::takeWhile(name, [](char c) { return c == '_'; });
    const std::string_view family = scan::takeWhile(name, [](char c) { return !scan::isDigit(c); });
    const bool isSigned = family == "s" || family == "int";
    if (!isSigned && family != "u" && family != "uint" && family != "le" && family != "be")
        return std::nullopt;
    const unsigned bits = scan::takeNumber<unsigned>(name).value_or(0);
    if ((bits != 8 && bits != 16 && bits != 32 && bits != 64) || (!name.empty() && name != "_t"))
        return std::nullopt;
    return IntegerType{static_cast<std::uint8_t>(bits / 8), isSigned};
}

}  // namespace

std::optional<IntegerType> basicIntegerType(TypeWords words, std::uint8_t longSize)
{
    if (words.empty())
        return std::nullopt;
    const auto count = [words](std::string_view word) { return std::ranges::count(words, word); };
    const std::string_view last = words.back();
    const bool isSigned = count("unsigned") == 0;
    if (count("*") > 0 || last == "size_t" || last == "ulong")
        return IntegerType{longSize, false};
    if (count("long") == 1 || last == "ssize_t")
        return IntegerType{longSize, isSigned};
    if (const auto fixed = fixedWidthType(last))
        return fixed;
    if (count("long") > 0)
        return IntegerType{8, isSigned};
    if (count("short") > 0)
        return IntegerType{2, isSigned};
    if (last == "int" || last == "unsigned" || last == "pid_t")
        return IntegerType{4, isSigned};
    if (last == "uint" || words.front() == "enum")
        return IntegerType{4, false};
    if (last == "char")
        return IntegerType{1, count("signed") > 0};  // The kernel is built with -funsigned-char.
    return std::nullopt;
}

std::uint8_t elementSizeOf(TypeWords words, std::uint8_t longSize)
{
    return basicIntegerType(words, longSize == 4 ? 4 : 8).value_or(IntegerType{1, false}).size;
}

}  // namespace tracelane
