#pragma once

#include "ui/timeline/model/lane_frame.h"

// What is under a point of a lane's strip. Every number here is exact.
namespace tracelane::ui {

// The nearest item within a few pixels, preferring one that the filter matches.
[[nodiscard]] std::optional<LaneItem> itemNear(const LaneFrame& frame, QPoint point);

[[nodiscard]] const LegendEntry* legendEntryAt(const LaneFrame& frame, QPoint point);

// Rich text, in which all that comes from the trace is escaped. Empty where there is nothing.
[[nodiscard]] QString describePoint(const LaneFrame& frame, QPoint point, const TimeFormat& format);

}  // namespace tracelane::ui
