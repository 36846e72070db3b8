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

    void paint(QPainter& painter, const QRect& plot, const ValueAxis& axis, std::span<const Line> lines);

private:
    QLineSeries& seriesAt(std::size_t at);

    QGraphicsScene scene_;
    QChart* chart_;
    QValueAxis* across_;
    QValueAxis* upward_;
    std::vector<QLineSeries*> series_;
};

// A line's corners, with x in pixels and y as a fraction of the axis. It keeps the least and the greatest value of
// every `stride` columns, and goes below the axis where there is no value.
[[nodiscard]] QList<QPointF> stepPoints(std::span<const ValueColumn> columns, const ValueAxis& axis,
                                        std::size_t stride);

}  // namespace tracelane::ui
