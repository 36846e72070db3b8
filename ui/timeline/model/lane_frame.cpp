#include "ui/timeline/model/lane_frame.h"

#include "core/view/display.h"
#include "ui/session/plain_text.h"

#include <QFontMetrics>
#include <QRegularExpression>
#include <utility>

namespace tracelane::ui {
namespace {

constexpr int lanePadding = 2;

// In steps, so that rows do not change height at every move of the view.
int steadySlotCount(int needed)
{
    int count = 4;
    while (count < needed)
        count += count < 8 ? 2 : std::max(4, count / 16 * 4);
    return count;
}

}  // namespace

LaneFrame::LaneFrame(LaneLayers laneLayers, const TimeScale& timeScale, int laneHeight, const Trace& source,
                     const std::vector<bool>& shownSeries, const TimelineStyle& style)
    : layers(std::move(laneLayers)), scale(timeScale), height(laneHeight), trace(&source),
      plot(0, lanePadding, scale.width(), std::max(1, height - 2 * lanePadding - 1))
{
    const IndexedLane& whole = *layers.widest();
    if (hasValueAxis() && plot.height() > 4 * lanePadding)
        plot.adjust(0, lanePadding, 0, 0);
    else if (height < style.lineHeight)
        plot.adjust(0, lane().kind == LaneKind::Spans ? -lanePadding : -1, 0,
                    lane().kind == LaneKind::Spans ? 1 : lanePadding);
    if (lane().kind == LaneKind::Spans) {
        arrangeSlots(style);
    } else if (lane().kind == LaneKind::Chart) {
        arrangeChart(shownSeries, style);
    } else if (lane().kind == LaneKind::Rate) {
        rates = rateBuckets(whole.series(), scale, source.range().start);
        axis = ValueAxis(0, std::ranges::max(rates.perSecond), lane().unit, false);
    } else if (lane().kind == LaneKind::HeatMap) {
        // For the whole lane, so that a band keeps its place as the view moves.
        axis = ValueAxis(whole.heat().edge(0), whole.heat().edge(HeatIndex::levelCount), lane().unit, true);
        heat = heatCells(whole.series(), whole.heat(), scale);
    } else if (lane().kind == LaneKind::Counter) {
        columns.push_back(valueColumns(whole, 0, scale, source.range().end));
        fitAxisToColumns();
    } else if (const auto root = whole.series().root(); root && root->values) {
        const Totals seen = whole.series().totals(scale.range());
        axis = seen.count > 0 ? ValueAxis(seen.min, seen.max, lane().unit, lane().logAxis)
                              : ValueAxis(root->values->min, root->values->max, lane().unit, lane().logAxis);
    }
}

void LaneFrame::fitAxisToColumns()
{
    Totals seen;
    for (const std::vector<ValueColumn>& series : columns) {
        for (const ValueColumn& column : series) {
            const bool isOffAxis = lane().logAxis && column.min <= 0;
            if (!column.empty() && (!isOffAxis || column.max > 0))
                seen.add({1, isOffAxis ? column.max : column.min, column.max, 0});
        }
    }
    if (seen.count > 0)
        axis = ValueAxis(seen.min, seen.max, lane().unit, lane().logAxis);
}

void LaneFrame::arrangeSlots(const TimelineStyle& style)
{
    const int all = std::min<int>(layers.widest()->series().slotCount(), SlotPacker::slotLimit);
    slotCount = all == 1 ? 1 : std::min(all, steadySlotCount(slotsInUse(layers.widest()->series(), scale)));
    slotHeight = std::min<double>(static_cast<double>(plot.height() + 1) / slotCount, style.lineHeight);
    if (slotHeight >= 3)
        slotHeight = std::floor(slotHeight);
}

void LaneFrame::arrangeChart(const std::vector<bool>& shownSeries, const TimelineStyle& style)
{
    const QFontMetrics metrics(style.smallFont);
    std::vector<Category> categories;
    for (const Series& series : lane().series)
        categories.push_back({.color = series.color});
    const std::vector<QColor> colors = distinctColors(categories);
    QPoint next(6, 1);
    for (std::size_t series = 0; series < shownSeries.size(); ++series) {
        const QString text = plainText(lane().series[series].name);
        QRect rect(next, QSize(metrics.horizontalAdvance(text) + style.smallHeight + 10, style.smallHeight + 2));
        if (rect.right() > scale.width() && rect.bottom() + rect.height() < height / 2)
            rect.moveTo(6, rect.bottom());
        next = rect.topRight();
        legend.push_back({series, text, rect, colors[series], shownSeries[series]});
    }
    plot.setTop(std::min(legend.back().rect.bottom() + 7, plot.bottom()));
}

void LaneFrame::readChart()
{
    constexpr std::ptrdiff_t mostSteps = 200;
    std::ptrdiff_t steps = 0;
    for (const LegendEntry& entry : legend) {
        columns.push_back(entry.isShown ? valueColumns(*layers.widest(), entry.series, scale, trace->range().end)
                                        : std::vector<ValueColumn>());
        ValueColumn before;
        for (const ValueColumn& column : columns.back())
            steps += std::exchange(before, column).empty() != column.empty() || column.min < column.max ? 1 : 0;
    }
    isCrowded = steps > mostSteps;
    fitAxisToColumns();
}

int LaneFrame::defaultHeight(const LaneNode& node, const TimelineStyle& style)
{
    const int line = style.lineHeight;
    if (node.isIdle() || node.isCpuDetail() || node.hasCpuDetail())
        return style.smallHeight + (node.hasCpuDetail() ? 3 : 0);
    if (node.isThreadDetail() && node.lane->lane().kind == LaneKind::Spans && node.lane->usualSlotCount() == 1)
        return style.smallHeight + 3;
    switch (node.lane ? node.lane->lane().kind : LaneKind::Instants) {
    case LaneKind::Instants:
        return node.isGroup() || node.task ? line : line + 2;
    case LaneKind::Spans:
        return std::min(node.lane->usualSlotCount() * (line - 4),
                        (node.lane->usualSlotCount() > 16 ? 5 : 4) * line - 4) +
               2 * lanePadding;
    case LaneKind::Counter:
    case LaneKind::Rate:
        return line * 7 / 4;
    case LaneKind::Scatter:
    case LaneKind::HeatMap:
        return line * 3;
    case LaneKind::Chart:
        return line * 4 + 4;
    }
    return line;
}

bool LaneFrame::hasValueAxis() const
{
    return lane().kind != LaneKind::Instants && lane().kind != LaneKind::Spans;
}

int LaneFrame::valueY(double value) const
{
    return plot.bottom() - static_cast<int>(std::lround(axis.fraction(value) * (plot.height() - 1)));
}

int LaneFrame::slotY(int slot) const
{
    return plot.top() + static_cast<int>(std::min(slot, slotCount) * slotHeight);
}

QRectF LaneFrame::itemRect(const LaneItem& item) const
{
    const double left = std::floor(scale.toNearPixel(item.start));
    if (lane().kind == LaneKind::Instants)
        return {left, static_cast<double>(plot.top()), 2, static_cast<double>(plot.height())};
    if (lane().kind != LaneKind::Spans)
        return {left - 2, valueY(item.value) - 2.0, 5, 5};
    const double gap = slotHeight >= 4 ? 1 : 0;
    return {left, static_cast<double>(slotY(item.slot)), std::max(1.0, std::floor(scale.toNearPixel(item.end)) - left),
            std::max(1.0, slotY(item.slot + 1) - slotY(item.slot) - gap)};
}

QString LaneFrame::valueText(double value) const
{
    const bool isWhole = value == std::floor(value) && std::abs(value) < 9e18;
    return QString::fromStdString(
        display(isWhole ? Value(static_cast<std::int64_t>(value)) : Value(value), lane().unit));
}

QString LaneFrame::tickText(double value) const
{
    static const QRegularExpression idleZeros(QStringLiteral(R"(\.0+(?!\d))"));
    return value == 0 ? QStringLiteral("0") : valueText(value).remove(idleZeros);
}

std::vector<double> LaneFrame::ticks(const TimelineStyle& style) const
{
    return axis.ticks(plot.height() / (style.smallHeight + 2) + 1);
}

}  // namespace tracelane::ui
