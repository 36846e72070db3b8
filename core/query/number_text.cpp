#include "core/query/number_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace tracelane {
namespace {

struct NumberSuffix {
    std::string_view text;
    std::uint64_t factor = 1;
};

// "s" comes after the others that end in it, and the empty one ends every search.
constexpr std::array<NumberSuffix, 13> numberSuffixes{{{"K", 1U << 10},
                                                       {"k", 1U << 10},
                                                       {"KiB", 1U << 10},
                                                       {"MiB", 1U << 20},
                                                       {"GiB", 1U << 30},
                                                       {"µs", 1'000},
                                                       {"M", 1U << 20},
                                                       {"G", 1U << 30},
                                                       {"ns", 1},
                                                       {"us", 1'000},
                                                       {"ms", 1'000'000},
                                                       {"s", 1'000'000'000},
                                                       {"", 1}}};

// "0.25" times the factor, from "25", if that is a whole number.
std::optional<std::uint64_t> exactFraction(std::string_view digits, std::uint64_t factor)
{
    digits = digits.substr(0, digits.find_last_not_of('0') + 1);
    if (digits.empty())
        return 0;
    const auto numerator = parseDigits(digits);
    if (!numerator || digits.size() > 19)
        return std::nullopt;
    std::uint64_t denominator = 1;
    for (std::size_t place = 0; place < digits.size(); ++place)
        denominator *= 10;
    const std::uint64_t common = std::gcd(denominator, factor);
    if (*numerator % (denominator / common) != 0)
        return std::nullopt;
    return *numerator / (denominator / common) * (factor / common);
}

std::optional<std::uint64_t> exactMagnitude(std::string_view text, std::uint64_t factor)
{
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    const std::size_t point = isHex ? std::string_view::npos : text.find('.');
    const auto whole = isHex ? parseDigits(text.substr(2), 16) : parseDigits(text.substr(0, point));
    const auto fraction = exactFraction(point == std::string_view::npos ? "" : text.substr(point + 1), factor);
    if (!whole || !fraction || *whole > (UINT64_MAX - *fraction) / factor)
        return std::nullopt;
    return *whole * factor + *fraction;
}

}  // namespace

std::optional<std::uint64_t> parseDigits(std::string_view text, int base)
{
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<WrittenNumber> parseWrittenNumber(std::string_view text)
{
    const NumberSuffix& suffix =
        *std::ranges::find_if(numberSuffixes, [&](const NumberSuffix& known) { return text.ends_with(known.text); });
    text.remove_suffix(suffix.text.size());

    const bool isNegative = text.starts_with('-');
    if (const auto magnitude = exactMagnitude(text.substr(isNegative ? 1 : 0), suffix.factor)) {
        if (!isNegative)
            return WrittenNumber{*magnitude, suffix.text};
        if (*magnitude <= std::uint64_t{1} << 63)
            return WrittenNumber{static_cast<std::int64_t>(0 - *magnitude), suffix.text};
    }

    double real = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), real);
    real *= static_cast<double>(suffix.factor);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(real))
        return std::nullopt;
    return WrittenNumber{real, suffix.text};
}

}  // namespace tracelane
