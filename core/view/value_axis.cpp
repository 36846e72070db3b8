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
        // Half a decade that holds nothing is cut off, while two whole ones are left to label.
        if (max <= high_ * 0.3 && high_ / low_ > 50)
            high_ *= 0.3;
        if (min >= low_ * 3 && high_ / low_ > 50)
            low_ *= 3;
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
    if (!logarithmic_) {
        if (most < 3 || extent_ == 1 || (extent_ == 3 && low_ == 0))
            return {low_, high_};
        return {low_, low_ < 0 && high_ > 0 ? 0 : low_ + extent_ / 2, high_};
    }
    const auto lowest = static_cast<int>(std::ceil(std::log10(low_) - 0.01));
    const auto highest = static_cast<int>(std::floor(std::log10(high_) + 0.01));
    const int stride = (highest - lowest - 1) / std::max(most - 1, 1) + 1;
    std::vector<double> values;
    for (int power = highest; power >= lowest; power -= stride)
        values.insert(values.begin(), std::pow(10, power));
    return values;
}

}  // namespace tracelane
