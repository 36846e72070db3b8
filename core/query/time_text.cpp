#include "core/query/time_text.h"

#include "core/base/text.h"
#include "core/query/number_text.h"

#include <fmt/format.h>
#include <stdexcept>
#include <string>

namespace tracelane {
namespace {

std::string_view withoutSpaces(std::string_view text)
{
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

// Digits past the ninth decimal are dropped, and a time later than any event can have becomes latestTime.
TimeNs parseSeconds(std::string_view text, TimeNs ifEmpty)
{
    if (text.empty())
        return ifEmpty;
    if (text == "." || text.find_first_not_of("0123456789.") != std::string_view::npos ||
        std::ranges::count(text, '.') > 1)
        throw std::invalid_argument(fmt::format("\"{}\" is not a time in seconds, such as 36.851232", printable(text)));

    const std::size_t point = std::min(text.find('.'), text.size());
    const std::string_view fraction = text.substr(std::min(point + 1, text.size()), 9);
    const auto ns = parseDigits(fmt::format("{}{:0<9}", text.substr(0, point), fraction));
    return static_cast<TimeNs>(std::min<std::uint64_t>(ns.value_or(latestTime), latestTime));
}

}  // namespace

TimeRange parseTimeRange(std::string_view text)
{
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos)
        throw std::invalid_argument("a time range is FROM,TO in seconds, such as 36.5,37.25; either may be empty");
    const TimeRange range{parseSeconds(withoutSpaces(text.substr(0, comma)), TimeRange::all().start),
                          parseSeconds(withoutSpaces(text.substr(comma + 1)), TimeRange::all().end)};
    if (range.start > range.end)
        throw std::invalid_argument(fmt::format("the time range {} ends before it starts", printable(text)));
    return range;
}

TimeNs parseDuration(std::string_view text)
{
    const auto number = parseWrittenNumber(text.ends_with('s') ? std::string(text) : std::string(text) + "ms");
    if (!number || !number->value.isUnsigned() || number->value.real() >= static_cast<double>(latestTime))
        throw std::invalid_argument(fmt::format("\"{}\" is not a duration, such as 50ms or 1.5s", printable(text)));
    return number->value.integer();
}

}  // namespace tracelane
