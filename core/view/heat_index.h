#pragma once

#include "core/view/series_index.h"
#include "core/view/time_scale.h"

namespace tracelane {

// Counts the items of a series by value, over any stretch of them, exactly and in constant time. It keeps the running
// counts at every so many items, which takes a byte an item.
class HeatIndex {
public:
    static constexpr std::size_t levelCount = 32;
    using Counts = std::array<std::uint32_t, levelCount>;

    explicit HeatIndex(LaneItems items) : items_(std::move(items)) {}
    void summarise(const SeriesIndex& series, const Job& job);  // Call once, before the rest.
    void serialize(auto& archive) { archive(lowest_, levelsPerDoubling_, running_); }

    // The levels are even on a logarithmic axis. Each reaches from its edge up to the next one's. Values under 1 are in
    // the first.
    [[nodiscard]] double edge(std::size_t level) const;
    [[nodiscard]] std::size_t levelOf(double value) const;
    [[nodiscard]] Counts countsBefore(std::size_t position) const;

private:
    static constexpr std::size_t stride = 128;

    [[nodiscard]] Counts countsIn(std::size_t first, std::size_t last) const;  // At most a stride.

    LaneItems items_;
    double lowest_ = 0;  // As a power of two.
    double levelsPerDoubling_ = 1;
    BigVector<Counts> running_;  // Of the items before each multiple of the stride.
};

// The counts in equal intervals a few pixels wide, which stay where they are as the view pans.
struct HeatCells {
    TimeNs start = 0;
    TimeNs step = 1;
    std::vector<HeatIndex::Counts> columns;
    std::uint32_t most = 0;
};

[[nodiscard]] HeatCells heatCells(const SeriesIndex& series, const HeatIndex& heat, const TimeScale& scale);

}  // namespace tracelane
