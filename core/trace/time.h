#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace tracelane {

// Nanoseconds on the trace's clock. Event times lie in [0, latestTime], so their sums and differences cannot overflow.
using TimeNs = std::int64_t;
inline constexpr TimeNs latestTime = (TimeNs{1} << 62) - 1;

// Both ends included.
struct TimeRange {
    TimeNs start = 0;
    TimeNs end = 0;

    [[nodiscard]] static constexpr TimeRange all() { return {-latestTime, latestTime}; }

    [[nodiscard]] constexpr TimeNs duration() const { return end - start; }
    [[nodiscard]] constexpr bool contains(TimeNs time) const { return start <= time && time <= end; }
    [[nodiscard]] constexpr bool overlaps(TimeRange other) const { return start <= other.end && other.start <= end; }
    [[nodiscard]] constexpr TimeRange united(TimeRange other) const
    {
        return {std::min(start, other.start), std::max(end, other.end)};
    }

    bool operator==(const TimeRange&) const = default;
};

// The stretches that a user picked rows from, which may overlap. None stands for all time.
using PickedTime = std::vector<TimeRange>;

}  // namespace tracelane
