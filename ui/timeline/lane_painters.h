#pragma once

#include "ui/timeline/lane_frame.h"

#include <QImage>

class QPainter;

namespace tracelane::ui {

// What the strips of one view have in common.
struct StripBackdrop {
    std::vector<int> gridLines;  // The ruler's ticks.
    double fullDensity = 1;      // The events in a column that fill a lane's height: one scale for every lane.
};

[[nodiscard]] double fullDensityOf(const Trace& trace, const TimeScale& scale);

// Paints a whole strip, but for a Chart's lines. The image has the frame's size.
void paintStrip(QImage& image, const LaneFrame& frame, const StripBackdrop& backdrop, const TimelineStyle& style);

// A colour and its name, in a legend. One that is off is hollow.
void paintSwatch(QPainter& painter, const QRect& rect, const QString& text, QRgb color, bool isOn,
                 const TimelineStyle& style);

}  // namespace tracelane::ui
