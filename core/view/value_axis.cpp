#include "core/view/value_axis.h"

namespace tracelane {
namespace {

constexpr double largestAxisValue = 1e30;

double roundUpForAxis(double value, Unit unit)
{
    if (!(value > 0))
        return 0;
    value = std::min(value, largestAxisValue);
    const bool isBytes = unit == Unit::Size || unit == Unit::Offset || unit == Unit::BytesPerSecond;
    const double scale = isBytes && value >= 1 ? std::exp2(10 * std::floor(std::log2(value) / 10)) : 1;
    const double power = scale * std::pow(10, std::floor(std::log10(value / scale)));
    for (const double step : {1, 2, 3, 4, 6, 8}) {
        if (step * power >= value)
            return step * power;
    }
    return isBytes && 10 * power >= 1000 * scale ? 1024 * scale : 10 * power;
}

}  // namespace

ValueAxis::ValueAxis(double min, double max, Unit unit, bool logarithmic) : logarithmic_(logarithmic && max > 0)
{
    if (logarithmic_) {
        constexpr double widestRatio = 1e6;
        high_ = std::pow(10, std::ceil(std::log10(std::clamp(max, 1 / largestAxisValue, largestAxisValue))));
        low_ = std::pow(10, std::floor(std::log10(min > 0 ? std::min(min, high_ / 2) : high_ / widestRatio)));
        extent_ = std::log(high_ / low_);
        return;
    }
    low_ = min < 0 ? -roundUpForAxis(-min, unit) : 0;
    high_ = roundUpForAxis(max, unit);
    if (high_ <= low_)
        high_ = low_ + 1;
    extent_ = high_ - low_;
}

std::vector<double> ValueAxis::ticks(int most) const
{
    const int finest = logarithmic_ ? static_cast<int>(std::lround(std::log10(high_ / low_))) : extent_ == 1 ? 1 : 2;
    int parts = std::clamp(most - 1, 1, std::max(finest, 1));
    while (finest % parts != 0)
        --parts;
    std::vector<double> values;
    for (int part = 0; part <= parts; ++part) {
        const int decades = finest / parts * part;
        values.push_back(logarithmic_ ? low_ * std::pow(10, decades) : low_ + extent_ * part / parts);
    }
    return values;
}

}  // namespace tracelane
