#pragma once

#include "core/view/lane_columns.h"

#include <QColor>
#include <QGraphicsScene>

class QChart;
class QLineSeries;
class QValueAxis;

namespace tracelane::ui {

// The lines of a Chart lane, as a Qt chart whose plot area is exactly the lane's, so that both share one time axis.
class LaneChart {
public:
    struct Line {
        QColor color;
        std::span<const ValueColumn> columns;  // One for each pixel of the plot's width.
    };

    LaneChart();

    // The first line is on top. Qt Charts takes a microsecond or two a corner, so this is for lines with few steps.
    void paint(QPainter& painter, const QRect& plot, const ValueAxis& axis, std::span<const Line> lines);

private:
    QGraphicsScene scene_;
    QChart* chart_;
    QValueAxis* across_;
    QValueAxis* upward_;
    QLineSeries* series_;
};

}  // namespace tracelane::ui
