#include "core/view/display.h"

#include "core/base/text.h"

#include <cmath>
#include <fmt/format.h>

namespace tracelane {
namespace {

// Three significant digits, or all of them for a whole number.
std::string significantDigits(double value)
{
    const double magnitude = std::abs(value);
    if (value == std::floor(value) || magnitude >= 99.95)
        return fmt::format("{:.0f}", value);
    if (magnitude < 0.1)
        return fmt::format("{:.2g}", value);
    return fmt::format("{:.{}f}", value, magnitude >= 9.995 ? 1 : 2);
}

std::string withScaledUnit(double value, double step, std::initializer_list<const char*> units)
{
    const auto* unit = units.begin();
    for (; std::abs(value) >= step - 0.5 && unit + 1 != units.end(); ++unit)
        value /= step;
    return fmt::format("{} {}", significantDigits(value), *unit);
}

std::string groupedNumber(const Value& value)
{
    if (value.isReal() && (std::abs(value.real()) < 1000 || !(std::abs(value.real()) < 1e18)))
        return significantDigits(value.real());
    const auto number = static_cast<std::uint64_t>(value.isReal() ? std::llround(value.real()) : value.integer());
    return value.real() < 0 ? "-" + displayCount(0 - number) : displayCount(number);
}

std::string plainNumber(const Value& value)
{
    if (value.isReal())
        return significantDigits(value.real());
    return value.isSigned() ? fmt::to_string(value.integer())
                            : fmt::to_string(static_cast<std::uint64_t>(value.integer()));
}

std::string deviceText(std::uint64_t kernelEncoded)
{
    return fmt::format("{}:{}", kernelEncoded >> 20, kernelEncoded & 0xfffff);
}

}  // namespace

std::string displayDuration(double ns)
{
    return withScaledUnit(ns, 1000, {"ns", "µs", "ms", "s"});
}

std::string displaySize(double bytes)
{
    return withScaledUnit(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string displaySeconds(TimeNs time)
{
    const std::uint64_t magnitude = time < 0 ? 0 - static_cast<std::uint64_t>(time) : static_cast<std::uint64_t>(time);
    return fmt::format("{}{}.{:09}", time < 0 ? "-" : "", magnitude / 1'000'000'000, magnitude % 1'000'000'000);
}

std::string display(const Value& value, Unit unit, const SymbolTable* symbols)
{
    if (!value.isNumber())
        return printable(value.text());
    const auto bits = static_cast<std::uint64_t>(value.integer());
    if (symbols && value.isInteger()) {
        if (const std::string name = symbols->nameOf(bits); !name.empty())
            return printable(name);
    }

    switch (unit) {
    case Unit::Count:
    case Unit::Offset:
        return groupedNumber(value);
    case Unit::Duration:
        return displayDuration(value.real());
    case Unit::Size:
        return displaySize(value.real());
    case Unit::BytesPerSecond:
        return displaySize(value.real()) + "/s";
    case Unit::PerSecond:
        return groupedNumber(value) + "/s";
    case Unit::Hertz:
        return withScaledUnit(value.real(), 1000, {"Hz", "kHz", "MHz", "GHz"});
    case Unit::Percent:
        return significantDigits(value.real()) + "%";
    case Unit::Ratio:
        return significantDigits(value.real()) + "×";
    default:
        break;
    }

    if (value.isInteger() && unit == Unit::Hex)
        return fmt::format("{:#x}", bits);
    if (value.isInteger() && unit == Unit::Time)
        return displaySeconds(value.integer());
    if (value.isInteger() && (unit == Unit::Device || unit == Unit::KernelDevice))
        return deviceText(unit == Unit::Device ? kernelDevice(bits) : bits);
    return plainNumber(value);
}

std::uint64_t statDevice(std::uint64_t kernelDevice)
{
    const std::uint64_t minor = kernelDevice & 0xfffff;
    return (kernelDevice >> 20 & 0xfff) << 8 | (minor & 0xff) | (minor & ~std::uint64_t{0xff}) << 12;
}

std::uint64_t kernelDevice(std::uint64_t statDevice)
{
    return (statDevice >> 8 & 0xfff) << 20 | (statDevice & 0xff) | (statDevice >> 12 & 0xfff00);
}

}  // namespace tracelane
