#pragma once

#include "core/trace/time.h"

#include <cmath>

namespace tracelane {

// Maps a range of time onto a row of pixels.
class TimeScale {
public:
    TimeScale() = default;
    TimeScale(TimeRange view, int widthPx)
        : start_(view.start), span_(std::max<TimeNs>(view.duration(), 1)), width_(std::max(widthPx, 1)),
          pixelsPerNs_(width_ / static_cast<double>(span_))
    {
    }

    [[nodiscard]] TimeRange range() const { return {start_, start_ + span_}; }
    [[nodiscard]] int width() const { return width_; }

    // Subtracts first: a double cannot hold nanoseconds since 1970.
    [[nodiscard]] double toPixel(TimeNs time) const { return static_cast<double>(time - start_) * pixelsPerNs_; }

    // The same, but never so far outside that a painter's integers overflow.
    [[nodiscard]] double toNearPixel(TimeNs time) const
    {
        return std::clamp(toPixel(time), -overhang, width_ + overhang);
    }

    // The pixel column that holds a time; the nearest one for a time outside.
    [[nodiscard]] int column(TimeNs time) const
    {
        return static_cast<int>(std::clamp(toPixel(time), 0.0, width_ - 1.0));
    }

    [[nodiscard]] TimeNs toDuration(double pixels) const
    {
        constexpr auto longest = static_cast<double>(latestTime - 1024);
        return std::llround(std::clamp(pixels / pixelsPerNs_, -longest, longest));
    }

    [[nodiscard]] TimeNs toTime(double x) const { return std::clamp(start_ + toDuration(x), -latestTime, latestTime); }

    bool operator==(const TimeScale&) const = default;

private:
    static constexpr double overhang = 4096;

    TimeNs start_ = 0;
    TimeNs span_ = 1;
    int width_ = 1;
    double pixelsPerNs_ = 1;
};

// The least of 1, 2, 5, 10, 20... that is at least `least`.
[[nodiscard]] inline TimeNs roundStep(TimeNs least)
{
    constexpr TimeNs largestPower = 1'000'000'000'000'000'000;
    for (TimeNs power = 1; power < largestPower; power *= 10) {
        for (const TimeNs step : {power, 2 * power, 5 * power}) {
            if (step >= least)
                return step;
        }
    }
    return largestPower;
}

// The last time at or before `time` that is a whole number of steps from `origin`.
[[nodiscard]] inline TimeNs floorToStep(TimeNs time, TimeNs step, TimeNs origin)
{
    const TimeNs rest = (time - origin) % step;
    return time - (rest < 0 ? rest + step : rest);
}

}  // namespace tracelane
