#include "core/tracepoint/print/conversion.h"

#include "core/base/digits.h"
#include "core/base/text_scan.h"
#include "core/tracepoint/print/pointer_forms.h"

#include <algorithm>

namespace tracelane::print {

namespace {

int takeExtent(std::string_view& pattern)
{
    int extent = 0;
    for (const char digit : scan::takeWhile(pattern, scan::isDigit))
        extent = std::min(extent * 10 + (digit - '0'), widestConversion);
    return extent;
}

void takeLayout(std::string_view& pattern, Conversion& conversion)
{
    const std::string_view flags =
        scan::takeWhile(pattern, [](char c) { return c == '-' || c == '+' || c == ' ' || c == '#' || c == '0'; });
    const auto has = [flags](char flag) { return flags.find(flag) != std::string_view::npos; };
    conversion.leftAligned = has('-');
    conversion.zeroPadded = has('0');
    conversion.prefixed = has('#');
    if (has('+') || has(' '))
        conversion.sign = has('+') ? '+' : ' ';

    conversion.takesWidth = scan::takePrefix(pattern, "*");
    if (!conversion.takesWidth && !pattern.empty() && scan::isDigit(pattern.front()))
        conversion.width = takeExtent(pattern);
    if (scan::takePrefix(pattern, ".")) {
        conversion.takesPrecision = scan::takePrefix(pattern, "*");
        if (!conversion.takesPrecision)
            conversion.precision = takeExtent(pattern);
    }
}

std::uint8_t takeArgumentSize(std::string_view& pattern, Abi abi)
{
    const auto take = [&pattern](std::string_view letters) { return scan::takePrefix(pattern, letters); };
    if (take("hh"))
        return 1;
    if (take("h"))
        return 2;
    if (take("ll") || take("L"))
        return 8;
    return take("l") || take("z") || take("Z") || take("t") ? abi.longSize : 4;
}

// Takes nothing if what follows the '%' is no conversion.
std::optional<Conversion> takeConversion(std::string_view& pattern, Abi abi)
{
    std::string_view rest = pattern;
    Conversion conversion;
    takeLayout(rest, conversion);
    conversion.type.size = takeArgumentSize(rest, abi);
    if (rest.empty() || std::string_view("diuxXocsp").find(rest.front()) == std::string_view::npos)
        return std::nullopt;
    conversion.letter = rest.front() == 'i' ? 'd' : rest.front();
    conversion.type.isSigned = conversion.letter == 'd';
    rest.remove_prefix(1);
    if (conversion.letter == 'c')
        conversion.type.size = 1;
    if (conversion.letter == 'p') {
        conversion.type.size = abi.longSize;
        conversion.form = scan::takeWhile(rest, scan::isLetterOrDigit);
    }
    pattern = rest;
    return conversion;
}

}  // namespace

void Conversion::setWidth(std::uint64_t argument)
{
    const int given = std::clamp(static_cast<std::int32_t>(argument), -widestConversion, widestConversion);
    leftAligned = leftAligned || given < 0;
    width = given < 0 ? -given : given;
}

void Conversion::setPrecision(std::uint64_t argument)
{
    precision = std::clamp(static_cast<std::int32_t>(argument), 0, widestConversion);
}

void Conversion::append(std::string& out, const Expression& argument, const Context& context) const
{
    const std::size_t start = out.size();
    if (letter == 's') {
        if (argument.appendString(out, context))
            return fit(out, start);
    } else if (letter == 'p') {
        if (appendPointer(out, *this, argument, context))
            return;
    } else if (const auto number = argument.number(context)) {
        if (letter != 'c')
            return appendInteger(out, *number);
        out += static_cast<char>(*number);
        return Conversion{.width = width, .leftAligned = leftAligned}.fit(out, start);
    }
    argument.appendPlaceholder(out, context);
}

void Conversion::appendInteger(std::string& out, std::uint64_t value) const
{
    value = type.convert(value);
    if (width > 0 || precision > 0 || sign != 0 || prefixed || letter == 'X' || letter == 'o')
        appendLaidOut(out, value);
    else if (letter == 'x')
        appendDigits(out, value, 16);
    else if (letter == 'u')
        appendDigits(out, value);
    else
        appendDigits(out, static_cast<std::int64_t>(value));
}

// Unlike C, the kernel prints "0x0" for %#x of 0 and "0" for %.0d, and pads with zeros in spite of a precision.
void Conversion::appendLaidOut(std::string& out, std::uint64_t value) const
{
    const bool isNegative = type.isSigned && static_cast<std::int64_t>(value) < 0;
    const bool isHex = letter == 'x' || letter == 'X';
    const std::size_t start = out.size();
    if (isNegative || (type.isSigned && sign != 0))
        out += isNegative ? '-' : sign;
    if (prefixed && (isHex || (letter == 'o' && value != 0)))
        out += isHex ? "0x" : "0";

    const std::size_t digitsStart = out.size();
    const int otherBase = letter == 'o' ? 8 : 10;
    appendDigits(out, isNegative ? 0 - value : value, isHex ? 16 : otherBase);
    if (letter == 'X')
        upperCaseFrom(out, start);

    int zeros = precision - static_cast<int>(out.size() - digitsStart);
    if (zeroPadded && !leftAligned)
        zeros = std::max(zeros, width - static_cast<int>(out.size() - start));
    if (zeros > 0)
        out.insert(digitsStart, static_cast<std::size_t>(zeros), '0');
    Conversion{.width = width, .leftAligned = leftAligned}.fit(out, start);
}

void Conversion::fit(std::string& out, std::size_t start) const
{
    if (precision >= 0 && out.size() - start > static_cast<std::size_t>(precision))
        out.resize(start + static_cast<std::size_t>(precision));
    if (width > 0 && out.size() - start < static_cast<std::size_t>(width))
        out.insert(leftAligned ? out.size() : start, static_cast<std::size_t>(width) - (out.size() - start), ' ');
}

std::optional<Conversion> takeThroughConversion(std::string_view& pattern, std::string& literal, Abi abi)
{
    while (true) {
        literal += scan::takeWhile(pattern, [](char c) { return c != '%'; });
        if (!scan::takePrefix(pattern, "%"))
            return std::nullopt;
        if (!scan::takePrefix(pattern, "%")) {
            if (const auto conversion = takeConversion(pattern, abi))
                return conversion;
        }
        literal += '%';
    }
}

}  // namespace tracelane::print
