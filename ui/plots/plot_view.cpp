#include "ui/plots/plot_view.h"

#include "ui/models/value_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"

#include <QAreaSeries>
#include <QBoxLayout>
#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLabel>
#include <QLineSeries>
#include <QRubberBand>
#include <QScatterSeries>
#include <map>

namespace tracelane::ui {
namespace {

struct PlotLook {
    const char* name;
    QString title;
    PlotAxis x;
    PlotAxis y;
};

PlotLook lookOf(PlotKind kind)
{
    using Scale = PlotAxis::Scale;
    const PlotAxis latency(Scale::Log, Unit::Duration);
    const PlotAxis count(Scale::Linear, Unit::Count);
    switch (kind) {
    case PlotKind::LatencyHistogram:
        return {"latencyHistogram", PlotView::tr("Count by latency"), latency, count};
    case PlotKind::LatencyTail:
        return {"latencyTail", PlotView::tr("Tail: % this slow or slower"), latency, {Scale::Log, Unit::Percent}};
    case PlotKind::Sizes:
        return {"sizes", PlotView::tr("Count by size"), {Scale::Log2, Unit::Size}, count};
    case PlotKind::LatencyBySize:
        return {"latencyBySize", PlotView::tr("Latency by size"), {Scale::Log2, Unit::Size}, latency};
    case PlotKind::IopsByDepth:
        return {"iopsByDepth", PlotView::tr("IOPS by mean queue depth"), count, count};
    default:
        return {"latencyByDepth", PlotView::tr("Latency by queue depth"), count, latency};
    }
}

// A histogram becomes steps.
QList<QPointF> outlineOf(PlotKind kind, const PlotSeries& series, const PlotLook& look)
{
    QList<QPointF> points;
    for (const auto& [x, y] : series.points) {
        const QPointF point(look.x.position(x), look.y.position(y));
        if (kind == PlotKind::LatencyHistogram) {
            points << QPointF(point.x(), points.isEmpty() ? 0 : points.last().y()) << point;
        } else if (y > 0 || kind != PlotKind::LatencyTail) {
            points << point;
        }
    }
    if (kind == PlotKind::LatencyHistogram && !points.isEmpty())
        points.last().setY(0);
    return points;
}

QCategoryAxis* makeAxis(const PlotAxis& scale, int mostLabels)
{
    auto* axis = new QCategoryAxis;
    const auto [low, high] = scale.range();
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setTruncateLabels(false);
    axis->setRange(low, high);
    axis->setStartValue(low - 1);
    for (const auto& [position, label] : scale.ticks(mostLabels))
        axis->append(qString(label), position);
    return axis;
}

// Each series stands on those before it, so that a size has one bar, right above its label.
std::vector<PlotSeries> stacked(std::vector<PlotSeries> all)
{
    std::map<double, double> heights;
    for (PlotSeries& series : all) {
        std::erase_if(series.points, [](const auto& point) { return point.second == 0; });
        for (auto& [size, count] : series.points)
            count = heights[size] += count;
    }
    return all;
}

QAbstractSeries* makeBars(const QList<QPointF>& tops, const QColor& color)
{
    constexpr double halfWidth = 0.36;
    auto* area = new QAreaSeries;
    auto* outline = new QLineSeries(area);
    for (const QPointF& top : tops) {
        const double left = top.x() - halfWidth;
        const double right = top.x() + halfWidth;
        outline->append({{left, 0}, {left, top.y()}, {right, top.y()}, {right, 0}});
    }
    area->setUpperSeries(outline);
    area->setBrush(color);
    area->setPen(QPen(Qt::transparent));
    return area;
}

QAbstractSeries* makeSeries(PlotKind kind, const QList<QPointF>& points, const QColor& color)
{
    if (kind == PlotKind::Sizes)
        return makeBars(points, color);
    if ((kind == PlotKind::LatencyHistogram || kind == PlotKind::LatencyTail) && points.size() > 1) {
        auto* line = new QLineSeries;
        line->replace(points);
        line->setPen(QPen(color, 1.5));
        return line;
    }
    auto* scatter = new QScatterSeries;
    scatter->replace(points);
    scatter->setMarkerSize(4);
    scatter->setBrush(color);
    scatter->setPen(QPen(color, 0));
    return scatter;
}

}  // namespace

PlotView::PlotView(PlotKind kind, QWidget* parent)
    : QWidget(parent), kind_(kind), x_(lookOf(kind).x), chart_(new QChart), view_(new QChartView(chart_)),
      band_(new QRubberBand(QRubberBand::Rectangle, view_))
{
    const PlotLook look = lookOf(kind);
    setObjectName(look.name);
    chart_->legend()->hide();
    chart_->setMargins({2, 2, 8, 0});
    chart_->layout()->setContentsMargins(0, 0, 0, 0);
    chart_->setBackgroundRoundness(0);
    view_->setAccessibleName(look.title);
    view_->setRenderHint(QPainter::Antialiasing);
    view_->setFrameShape(QFrame::NoFrame);
    view_->setMinimumSize(60, 40);
    view_->setAcceptDrops(false);
    view_->viewport()->setCursor(Qt::CrossCursor);
    view_->viewport()->installEventFilter(this);
    QLabel* title = makeLabel(look.title);
    title->setAlignment(Qt::AlignCenter);
    title->setMinimumWidth(1);
    title->setBackgroundRole(QPalette::Base);
    title->setAutoFillBackground(true);
    stackVertically(this, {title, view_})->setStretch(1, 1);
}

QWidget* PlotView::canvas() const
{
    return view_->viewport();
}

void PlotView::setSeries(std::vector<PlotSeries> series, std::vector<Category> legend)
{
    series_ = kind_ == PlotKind::Sizes ? stacked(std::move(series)) : std::move(series);
    legend_ = std::move(legend);
    clearPick();
    draw();
}

void PlotView::clearPick()
{
    band_->hide();
}

void PlotView::draw()
{
    chart_->removeAllSeries();
    for (QAbstractAxis* axis : chart_->axes()) {
        chart_->removeAxis(axis);
        delete axis;
    }
    PlotLook look = lookOf(kind_);
    for (const PlotSeries& series : series_) {
        for (const auto& [x, y] : series.points) {
            look.x.include(kind_ == PlotKind::Sizes ? x * 0.7 : x);
            look.x.include(kind_ == PlotKind::Sizes ? x * 1.4 : x);
            if (y > 0)
                look.y.include(y);
        }
    }
    x_ = look.x;
    QCategoryAxis* bottom = makeAxis(look.x, (width() - 50) / 55);
    QCategoryAxis* left = makeAxis(look.y, (height() - 50) / 22);
    chart_->addAxis(bottom, Qt::AlignBottom);
    chart_->addAxis(left, Qt::AlignLeft);
    const std::vector<QColor> colors = distinctColors(legend_);
    for (std::size_t step = 0; step < series_.size(); ++step) {
        // Of stacked bars, the tallest go behind.
        const PlotSeries& series = series_[kind_ == PlotKind::Sizes ? series_.size() - 1 - step : step];
        const auto at = static_cast<std::size_t>(std::ranges::find(legend_, series.category.label, &Category::label) -
                                                 legend_.begin());
        QAbstractSeries* drawn = makeSeries(kind_, outlineOf(kind_, series, look),
                                            at < colors.size() ? colors[at] : categoryColor(series.category.color));
        chart_->addSeries(drawn);
        drawn->attachAxis(bottom);
        drawn->attachAxis(left);
    }
    styleChart(*chart_);
}

QPoint PlotView::pointAt(double x) const
{
    const QRectF area = chart_->plotArea();
    const auto [low, high] = x_.range();
    return QPointF(area.left() + (x_.position(x) - low) / (high - low) * area.width(), area.center().y()).toPoint();
}

double PlotView::valueAt(int x) const
{
    const QRectF area = chart_->plotArea();
    const auto [low, high] = x_.range();
    return x <= area.left() ? 0 : x_.value(low + (x - area.left()) / std::max(area.width(), 1.0) * (high - low));
}

void PlotView::drag(int x, bool isDone)
{
    constexpr int leastDrag = 3;
    const int left = std::min(*dragStart_, x);
    const int right = std::max(*dragStart_, x);
    const QRect area = chart_->plotArea().toRect();
    band_->setGeometry(QRect(left, area.top(), right - left, area.height()) & area);
    band_->setVisible(right - left >= leastDrag);
    if (!isDone)
        return;
    dragStart_.reset();
    if (right - left >= leastDrag)
        emit rangePicked(valueAt(left), valueAt(right));
    else
        emit pickCleared();
}

bool PlotView::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const bool isRelease = event->type() == QEvent::MouseButtonRelease;
    if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseMove && !isRelease)
        return false;
    const auto* mouse = static_cast<QMouseEvent*>(event);
    const int x = mouse->position().toPoint().x();
    if (event->type() == QEvent::MouseButtonPress && mouse->button() == Qt::LeftButton)
        dragStart_ = x;
    if (dragStart_)
        drag(x, isRelease);
    return true;
}

void PlotView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        draw();
}

void PlotView::resizeEvent(QResizeEvent* /*event*/)
{
    clearPick();
    draw();
}

}  // namespace tracelane::ui
