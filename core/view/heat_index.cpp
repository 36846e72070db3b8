#include "core/view/heat_index.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tracelane {
namespace {

template <typename Operator>
HeatIndex::Counts combineCounts(HeatIndex::Counts left, const HeatIndex::Counts& right, Operator combine)
{
    std::ranges::transform(left, right, left.begin(), combine);
    return left;
}

}  // namespace

void HeatIndex::summarise(const SeriesIndex& series, const Job& job)
{
    running_.resize(items_.size() / stride + 1);
    constexpr double leastDoublings = 5;  // So that values that are all alike are a thin band.
    if (const auto all = series.root()) {
        lowest_ = std::floor(std::log2(std::max(all->values->min, 1.0)));
        const double highest = std::floor(std::log2(std::max(all->values->max, 1.0))) + 1;
        levelsPerDoubling_ = levelCount / std::max(highest - lowest_, leastDoublings);
    }
    constexpr std::size_t stridesPerTask = 512;
    const std::size_t strides = running_.size() - 1;
    parallelFor((strides + stridesPerTask - 1) / stridesPerTask, job, [&](std::size_t task) {
        for (std::size_t at = task * stridesPerTask; at < std::min(strides, (task + 1) * stridesPerTask); ++at)
            running_[at + 1] = countsIn(at * stride, (at + 1) * stride);
    });
    running_[0] = {};
    for (std::size_t at = 0; at < strides; ++at)
        running_[at + 1] = combineCounts(running_[at + 1], running_[at], std::plus());
}

double HeatIndex::edge(std::size_t level) const
{
    return std::exp2(lowest_ + static_cast<double>(level) / levelsPerDoubling_);
}

std::size_t HeatIndex::levelOf(double value) const
{
    const double level = (std::log2(std::max(value, 1.0)) - lowest_) * levelsPerDoubling_;
    return static_cast<std::size_t>(std::clamp<double>(level, 0, levelCount - 1));
}

HeatIndex::Counts HeatIndex::countsIn(std::size_t first, std::size_t last) const
{
    Counts counts{};
    std::array<LaneItem, stride> buffer;
    const std::span items(buffer.data(), last - first);
    items_.read(first, items);
    for (const LaneItem& item : items)
        ++counts[levelOf(item.value)];
    return counts;
}

HeatIndex::Counts HeatIndex::countsBefore(std::size_t position) const
{
    const std::size_t nearest = std::min((position + stride / 2) / stride, running_.size() - 1);
    if (nearest * stride > position)
        return combineCounts(running_[nearest], countsIn(position, nearest * stride), std::minus());
    return combineCounts(running_[nearest], countsIn(nearest * stride, position), std::plus());
}

HeatCells heatCells(const SeriesIndex& series, const HeatIndex& heat, const TimeScale& scale)
{
    constexpr double leastPixels = 3;
    const TimeNs step = roundStep(scale.toDuration(leastPixels));
    HeatCells cells{.start = floorToStep(scale.range().start, step, 0), .step = step};
    std::size_t position = series.firstAtOrAfter(cells.start);
    HeatIndex::Counts before = heat.countsBefore(position);
    for (TimeNs time = cells.start; time <= scale.range().end; time += step) {
        const std::size_t next = series.firstAtOrAfter(time + step);
        const HeatIndex::Counts upTo = std::exchange(position, next) == next ? before : heat.countsBefore(next);
        cells.columns.push_back(combineCounts(upTo, std::exchange(before, upTo), std::minus()));
        cells.most = std::max(cells.most, std::ranges::max(cells.columns.back()));
    }
    return cells;
}

}  // namespace tracelane
