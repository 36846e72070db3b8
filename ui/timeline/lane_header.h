#pragma once

#include "ui/timeline/lane_frame.h"
#include "ui/timeline/lane_rows.h"

class QPainter;

namespace tracelane::ui {

// The part of a row left of its strip: title, axis labels and what the colours mean. A group's takes the whole width.
// The frame is null for a group, and for a lane that is not ready.
void paintLaneHeader(QPainter& painter, const LaneRow& row, const LaneFrame* frame, int width, bool isCurrent,
                     const TimelineStyle& style);

}  // namespace tracelane::ui
