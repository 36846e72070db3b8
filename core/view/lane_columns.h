#pragma once

#include "core/view/indexed_lane.h"
#include "core/view/time_scale.h"
#include "core/view/value_axis.h"

// What each kind of lane holds in each pixel column, at a cost that follows the pixels. These are for drawing: an item
// may be put one column off, but none is lost. Numbers for people come from SeriesIndex::totals, which is exact.
namespace tracelane {

struct DensityColumn {
    float count = 0;
    std::array<float, inkCount> byInk{};
};

[[nodiscard]] std::vector<DensityColumn> densityColumns(const SeriesIndex& series, const TimeScale& scale);

// Cells that each hold an ink or nothing. The alarm ink is never painted over.
class InkGrid {
public:
    static constexpr Ink blank = UINT8_MAX;

    InkGrid(int columns, int rows)
        : columns_(static_cast<std::size_t>(columns)), rows_(rows),
          cells_(columns_ * static_cast<std::size_t>(rows), blank)
    {
    }

    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] std::span<const Ink> row(int y) const
    {
        return {&cells_[static_cast<std::size_t>(y) * columns_], columns_};
    }

    void set(int x, int y, Ink ink)
    {
        Ink& cell = cells_[static_cast<std::size_t>(y) * columns_ + static_cast<std::size_t>(x)];
        cell = cell == alarmInk ? alarmInk : ink;
    }

private:
    std::size_t columns_;
    int rows_;
    std::vector<Ink> cells_;
};

// How many slots the spans in a range need.
[[nodiscard]] int slotsInUse(const SeriesIndex& series, const TimeScale& scale);

struct SpanCells {
    InkGrid narrow;              // A row a slot.
    std::vector<LaneItem> wide;  // Those that can be told apart.
};

[[nodiscard]] SpanCells spanCells(const SeriesIndex& series, const TimeScale& scale, int slotCount);

// Row 0 is the top of the axis.
[[nodiscard]] InkGrid scatterCells(const SeriesIndex& series, const TimeScale& scale, const ValueAxis& axis, int rows);

// The values that a Counter or Chart series holds at some time in a column.
struct ValueColumn {
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();

    [[nodiscard]] bool empty() const { return min > max; }
    bool operator==(const ValueColumn&) const = default;
};

// The last value holds until `end`.
[[nodiscard]] std::vector<ValueColumn> valueColumns(const IndexedLane& lane, std::size_t series, const TimeScale& scale,
                                                    TimeNs end);

// Exact sums per second over equal intervals, which stay where they are as the view pans.
struct RateBuckets {
    TimeNs start = 0;
    TimeNs step = 1;
    std::vector<double> perSecond;

    [[nodiscard]] TimeRange interval(std::size_t at) const
    {
        const TimeNs first = start + static_cast<TimeNs>(at) * step;
        return {first, first + step - 1};
    }
};

[[nodiscard]] RateBuckets rateBuckets(const SeriesIndex& series, const TimeScale& scale, TimeNs origin);

}  // namespace tracelane
