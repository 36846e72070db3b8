#include "ui/plots/plot_axis.h"

#include "core/view/display.h"
#include "core/view/time_scale.h"

#include <QString>
#include <cmath>

namespace tracelane::ui {

double PlotAxis::position(double value) const
{
    // A latency or a size of 0 has no logarithm; it stands with the 1s.
    const double least = unit_ == Unit::Percent ? 1e-12 : 1;
    return scale_ == Scale::Linear ? value
           : scale_ == Scale::Log  ? std::log10(std::max(value, least))
                                   : std::log2(std::max(value, least));
}

double PlotAxis::value(double position) const
{
    return scale_ == Scale::Linear ? position : std::pow(scale_ == Scale::Log ? 10 : 2, position);
}

void PlotAxis::include(double value)
{
    const double at = position(value);
    bounds_ = bounds_ ? std::pair(std::min(bounds_->first, at), std::max(bounds_->second, at)) : std::pair(at, at);
}

std::pair<double, double> PlotAxis::range() const
{
    auto [low, high] = bounds_.value_or(std::pair(0.0, 1.0));
    if (scale_ == Scale::Linear)
        return {0, std::max(high * 1.05, high + 0.5)};
    // At least two labels' worth.
    if (std::floor(high) - std::ceil(low) < 1) {
        high = std::ceil(high);
        low = std::min(std::floor(low), high - 1);
    }
    const double margin = (high - low) * 0.04;
    return {low - margin, high + margin};
}

std::vector<std::pair<double, std::string>> PlotAxis::ticks(int most) const
{
    const auto [low, high] = range();
    const double least = (high - low) / std::max(most, 1);
    const double step = scale_ == Scale::Linear
                            ? static_cast<double>(roundStep(std::llround(std::ceil(std::min(least, 1e18)))))
                            : std::max(1.0, std::ceil(least));
    // Sizes are counted from 4 KiB, the commonest, so that it has a label.
    const double anchor = scale_ == Scale::Log2 ? 12 : std::ceil(low);
    const double first = anchor + std::ceil((low - anchor) / step) * step;
    std::vector<std::pair<double, std::string>> result;
    for (int index = 0; first + index * step <= high; ++index) {
        const double at = first + index * step;
        std::string label = unit_ == Unit::Percent ? QString::number(value(at) * 100).toStdString() + "%"
                                                   : display(std::llround(std::min(value(at), 4e18)), unit_);
        // A tick's value is round, so its decimals say nothing.
        for (const std::string_view zeros : {".00 ", ".0 "}) {
            if (const std::size_t found = label.find(zeros); found != std::string::npos)
                label.erase(found, zeros.size() - 1);
        }
        result.emplace_back(at, std::move(label));
    }
    return result;
}

}  // namespace tracelane::ui
