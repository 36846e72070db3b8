#include "ui/charts/lane_chart.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QLegend>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

namespace tracelane::ui {
namespace {

// With more corners than this, thick lines would run into each other.
constexpr qsizetype mostThickCorners = 266;

// A line's corners, with x in pixels and y as a fraction of the axis.
struct StepLine {
    QList<QPointF> corners;
    std::vector<std::pair<int, int>> stretches;  // The columns [first, last) where it has a value.

    // Moves the last corner instead if the line goes straight on.
    void add(QPointF point)
    {
        const qsizetype count = corners.size();
        if (count >= 1 && corners.back() == point)
            return;
        if (count >= 2 && corners[count - 2].y() == point.y() && corners.back().y() == point.y())
            corners.back() = point;
        else
            corners.append(point);
    }
};

// Through the least and the greatest value of each column.
StepLine stepLineOf(std::span<const ValueColumn> columns, const ValueAxis& axis)
{
    StepLine line;
    const auto width = static_cast<int>(columns.size());
    for (int first = 0, last = 0; first < width; first = last) {
        const ValueColumn all = columns[first];
        for (last = first + 1; last < width && columns[last] == all && !(all.min < all.max);)
            ++last;
        if (all.empty())
            continue;
        const auto x = static_cast<double>(first);
        if (line.stretches.empty() || line.stretches.back().second != first)
            line.stretches.emplace_back(first, last);
        line.stretches.back().second = last;

        // Leave by the extreme that is nearer to what follows, so that a step is one upright stroke.
        const double low = axis.fraction(all.min);
        const double high = axis.fraction(all.max);
        const ValueColumn next = columns[std::min(last, width - 1)];
        const bool leavesHigh = !next.empty() && next.min + next.max > all.min + all.max;
        line.add({x, leavesHigh ? low : high});
        line.add({x, leavesHigh ? high : low});
        line.add({static_cast<double>(last), leavesHigh ? high : low});
    }
    return line;
}

}  // namespace

LaneChart::LaneChart() : chart_(new QChart), across_(new QValueAxis), upward_(new QValueAxis), series_(new QLineSeries)
{
    scene_.setItemIndexMethod(QGraphicsScene::NoIndex);
    scene_.addItem(chart_);
    chart_->setBackgroundVisible(false);
    chart_->legend()->hide();
    chart_->setMargins({});
    chart_->layout()->setContentsMargins(0, 0, 0, 0);
    chart_->addSeries(series_);
    for (QValueAxis* axis : {across_, upward_}) {
        chart_->addAxis(axis, axis == across_ ? Qt::AlignBottom : Qt::AlignLeft);
        series_->attachAxis(axis);
        axis->hide();
    }
}

// A series cannot have gaps, and it ignores the painter's clip. So a line with gaps is drawn aside, and copied where it
// has values.
void LaneChart::paint(QPainter& painter, const QRect& plot, const ValueAxis& axis, std::span<const Line> lines)
{
    std::vector<StepLine> steps;
    qsizetype total = 0;
    for (const Line& line : lines)
        total += steps.emplace_back(stepLineOf(line.columns, axis)).corners.size();

    // A pixel's room above and below keeps the clip off lines at the axis's ends.
    const QRectF area(0, 0, plot.width(), plot.height() + 1);
    const double pixel = 1.0 / std::max(1, plot.height() - 1);
    if (chart_->plotArea() != area) {
        series_->clear();
        chart_->setGeometry(area);
        chart_->setPlotArea(area);
        across_->setRange(0, plot.width());
        upward_->setRange(-pixel, 1 + pixel);
    }
    const int weight = total < mostThickCorners ? 2 : 1;
    for (std::size_t at = lines.size(); at-- > 0;) {
        const std::vector<std::pair<int, int>>& stretches = steps[at].stretches;
        if (stretches.empty())
            continue;
        series_->clear();
        series_->setPen(QPen(lines[at].color, weight, Qt::SolidLine, Qt::SquareCap, Qt::BevelJoin));
        series_->replace(steps[at].corners);
        const QPoint corner(plot.left(), plot.top() - 1);
        if (stretches.size() == 1) {
            scene_.render(&painter, area.translated(corner), area, Qt::IgnoreAspectRatio);
            continue;
        }
        const double ratio = painter.device()->devicePixelRatio();
        QImage aside((area.size() * ratio).toSize(), QImage::Format_ARGB32_Premultiplied);
        aside.setDevicePixelRatio(ratio);
        aside.fill(Qt::transparent);
        QPainter onAside(&aside);
        scene_.render(&onAside, area, area, Qt::IgnoreAspectRatio);
        onAside.end();
        for (const auto& [first, last] : stretches)
            painter.drawImage(corner + QPointF(first, 0), aside,
                              QRectF(first * ratio, 0, (last - first) * ratio, aside.height()));
    }
}

}  // namespace tracelane::ui
