#include "ui/charts/lane_chart.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QLegend>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

namespace tracelane::ui {
namespace {

// Qt Charts takes about a microsecond or two a point, and a frame may hold several charts.
constexpr qsizetype mostChartPoints = 1200;
constexpr double belowAxis = -0.2;

// Adds a corner, or moves the last one if the line goes straight on.
void addCorner(QList<QPointF>& points, QPointF point)
{
    const qsizetype count = points.size();
    if (count >= 1 && points.back() == point)
        return;
    if (count >= 2 && points[count - 2].y() == point.y() && points.back().y() == point.y())
        points.back() = point;
    else
        points.append(point);
}

}  // namespace

QList<QPointF> stepPoints(std::span<const ValueColumn> columns, const ValueAxis& axis, std::size_t stride)
{
    QList<QPointF> points;
    for (std::size_t first = 0; first < columns.size(); first += stride) {
        ValueColumn all;
        const std::size_t last = std::min(first + stride, columns.size()) - 1;
        for (std::size_t at = first; at <= last; ++at)
            all = {std::min(all.min, columns[at].min), std::max(all.max, columns[at].max)};
        const double low = all.empty() ? belowAxis : axis.fraction(all.min);
        const double high = all.empty() ? belowAxis : axis.fraction(all.max);
        const double before = points.empty() ? low : points.back().y();

        // Leave by the extreme that is nearer to what follows, so that a step is one upright stroke.
        const ValueColumn next = columns[std::min(last + 1, columns.size() - 1)];
        const bool leavesHigh = !next.empty() && axis.fraction(next.min) + axis.fraction(next.max) > low + high;
        const auto x = static_cast<double>(first);
        for (const double y : {before, leavesHigh ? low : high, leavesHigh ? high : low})
            addCorner(points, {x, y});
        addCorner(points, {static_cast<double>(last + 1), points.back().y()});
    }
    return points;
}

LaneChart::LaneChart() : chart_(new QChart), across_(new QValueAxis), upward_(new QValueAxis)
{
    scene_.setItemIndexMethod(QGraphicsScene::NoIndex);
    scene_.addItem(chart_);
    chart_->setBackgroundVisible(false);
    chart_->legend()->hide();
    chart_->setMargins({});
    chart_->layout()->setContentsMargins(0, 0, 0, 0);
    chart_->addAxis(across_, Qt::AlignBottom);
    chart_->addAxis(upward_, Qt::AlignLeft);
    across_->hide();
    upward_->hide();
}

QLineSeries& LaneChart::seriesAt(std::size_t at)
{
    while (series_.size() <= at) {
        QLineSeries* series = series_.emplace_back(new QLineSeries);
        chart_->addSeries(series);
        series->attachAxis(across_);
        series->attachAxis(upward_);
    }
    return *series_[at];
}

void LaneChart::paint(QPainter& painter, const QRect& plot, const ValueAxis& axis, std::span<const Line> lines)
{
    std::vector<QList<QPointF>> points(lines.size());
    qsizetype total = 0;
    for (std::size_t stride = 1; stride == 1 || (total > mostChartPoints && stride <= 64); stride *= 2) {
        total = 0;
        for (std::size_t at = 0; at < lines.size(); ++at) {
            points[at] = stepPoints(lines[at].columns, axis, stride);
            total += points[at].size();
        }
    }

    // A pixel's room above and below keeps the clip off lines at the axis's ends.
    const QRectF area(0, 0, plot.width(), plot.height() + 1);
    const double pixel = 1.0 / std::max(1, plot.height() - 1);
    if (chart_->plotArea() != area) {
        chart_->setGeometry(area);
        chart_->setPlotArea(area);
        across_->setRange(0, plot.width());
        upward_->setRange(-pixel, 1 + pixel);
    }
    const bool isSparse = total < mostChartPoints / 3;
    for (std::size_t at = 0; at < std::max(lines.size(), series_.size()); ++at) {
        QLineSeries& series = seriesAt(at);
        series.replace(at < lines.size() ? points[at] : QList<QPointF>());
        if (at < lines.size())
            series.setPen(QPen(lines[at].color, isSparse ? 2 : 1, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    }
    scene_.render(&painter, area.translated(plot.left(), plot.top() - 1), area, Qt::IgnoreAspectRatio);
}

}  // namespace tracelane::ui
