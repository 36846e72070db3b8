#pragma once

#include "ui/timeline/model/lane_frame.h"

#include <QImage>

class QPainter;

namespace tracelane::ui {

// What the strips of one view have in common.
struct StripBackdrop {
    std::vector<int> gridLines;  // The ruler's ticks.
    double fullDensity = 1;      // The events in a column that fill a lane's height: one scale for every lane.
};

[[nodiscard]] double fullDensityOf(const Trace& trace, const TimeScale& scale);

// A strip is painted in two steps, and a Chart that is not crowded gets its lines too. The image has the frame's size.
// The first step uses no font, so any thread can take it; it returns the spans that the second may label.
[[nodiscard]] std::vector<LaneItem> paintStripShapes(QImage& image, const LaneFrame& frame,
                                                     const StripBackdrop& backdrop, const TimelineStyle& style);
void paintStripWords(QImage& image, const LaneFrame& frame, const std::vector<LaneItem>& wideSpans,
                     const TimelineStyle& style);

// The strip of a closed group: when the items of these lanes start, and how long the long ones last. It uses no font.
void paintGroupActivity(QImage& image, const std::vector<IndexedLanePtr>& lanes, const TimeScale& scale, int height,
                        const TimelineStyle& style);

// A colour and its name, in a legend. One that is off is hollow.
void paintSwatch(QPainter& painter, const QRect& rect, const QString& text, QRgb color, bool isOn,
                 const TimelineStyle& style);

}  // namespace tracelane::ui
