#include "ui/timeline/painters/lane_painters.h"

#include "ui/session/plain_text.h"
#include "ui/timeline/painters/raster.h"

#include <QPainter>
#include <ranges>

namespace tracelane::ui {
namespace {

// Calls visit(x, length, ink) for each run of one ink.
template <typename Visit>
void forEachInkRun(std::span<const Ink> row, Visit visit)
{
    for (std::size_t first = 0, last = 0; first < row.size(); first = last) {
        while (last < row.size() && row[last] == row[first])
            ++last;
        if (row[first] != InkGrid::blank)
            visit(static_cast<int>(first), static_cast<int>(last - first), row[first]);
    }
}

using Inks = std::array<QRgb, inkCount>;

// Rare inks are on top, and get a pixel however small their part, while that leaves half for the others.
void paintInkStack(Raster& raster, const DensityColumn& column, const QRect& bar, const Inks& inks)
{
    float total = 0;
    for (const float count : column.byInk)
        total += count;
    float above = 0;
    int used = 0;
    for (std::size_t ink = inkCount; ink-- > 0;) {
        if (column.byInk[ink] <= 0)
            continue;
        above += column.byInk[ink];
        const int until = std::max(qRound(above / total * static_cast<float>(bar.height())),
                                   used + (used < bar.height() / 2 ? 1 : 0));
        raster.fill(bar.left(), bar.top() + used, bar.width(), until - used, inks[ink]);
        used = until;
    }
}

void paintDensity(Raster& raster, const std::vector<DensityColumn>& columns, const QRect& plot, double fullDensity,
                  const Inks& inks)
{
    constexpr double leastPart = 0.3;
    for (std::size_t x = 0; x < columns.size(); ++x) {
        if (columns[x].count <= 0)
            continue;
        const double part = leastPart + (1 - leastPart) * std::sqrt(std::min(1.0, columns[x].count / fullDensity));
        const bool hasRoom = x + 1 < columns.size() && columns[x + 1].count <= 0;
        const int height = qRound(part * plot.height());
        paintInkStack(raster, columns[x], {static_cast<int>(x), plot.bottom() + 1 - height, hasRoom ? 2 : 1, height},
                      inks);
    }
}

// Paints one layer of one lane, with a function for each kind.
class LayerPainter {
public:
    LayerPainter(QImage& image, const LaneFrame& frame, const TimelineStyle& style, bool isDim)
        : image_(image), raster_(image), frame_(frame), style_(style), isDim_(isDim),
          layer_(isDim ? *frame.layers.dim : *frame.layers.bright), inks_(isDim ? style.dimInks : style.inks)
    {
        // Paler, so that a thread's colour is not taken for that of the events beside it.
        if (!isDim && frame.lane().cpu && frame.lane().kind == LaneKind::Spans)
            std::ranges::transform(inks_, inks_.begin(), [this](QRgb ink) { return tint(ink, 0.5F); });
    }

    // Returns the spans that are wide enough to be told apart.
    std::vector<LaneItem> paintShapes(double fullDensity)
    {
        switch (frame_.lane().kind) {
        case LaneKind::Instants:
            if (isEventLane() || !isSparse())
                paintDensity(raster_, densityColumns(layer_.series(), frame_.scale), frame_.plot, fullDensity, inks_);
            break;
        case LaneKind::Spans:
            return paintSpans();
        case LaneKind::Counter:
            paintCounter();
            break;
        case LaneKind::Scatter:
            paintScatter();
            break;
        case LaneKind::Rate:
            paintRate();
            break;
        case LaneKind::HeatMap:
            paintHeatMap();
            break;
        case LaneKind::Chart:
            if (frame_.isCrowded)
                paintChartBands();
            break;
        }
        return {};
    }

    void paintWords(const std::vector<LaneItem>& wideSpans)
    {
        if (frame_.lane().kind == LaneKind::Instants && isSparse())
            paintSingleInstants(!isEventLane());
        else if (frame_.lane().kind == LaneKind::Chart)
            paintLegend();
        else if (!wideSpans.empty() && frame_.slotHeight >= style_.smallHeight - 2)
            paintSpanLabels(wideSpans);
    }

private:
    static constexpr int leastLabelWidth = 30;

    [[nodiscard]] std::size_t countInView(const IndexedLane& lane) const
    {
        const auto [first, last] = lane.series().startingIn(frame_.scale.range());
        return last - first;
    }

    [[nodiscard]] QRgb seriesColor() const { return inks_[inkOf(frame_.lane().series.front().color)]; }
    [[nodiscard]] QRgb tint(QRgb color, float part) const { return blended(style_.base, color, part).rgb(); }

    [[nodiscard]] bool isEventLane() const { return frame_.lane().cpu || frame_.lane().group == threadGroup; }

    [[nodiscard]] bool isSparse() const
    {
        return countInView(layer_) <= static_cast<std::size_t>(frame_.scale.width()) / (isEventLane() ? 24 : 4);
    }

    void paintSingleInstants(bool asDiamonds)
    {
        QPainter painter(&image_);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(style_.smallFont);
        const SeriesIndex& series = layer_.series();
        const auto [first, last] = series.startingIn(frame_.scale.range());
        for (std::size_t at = first; at < last; ++at) {
            const LaneItem item = series.items()[at];
            const QPointF centre = frame_.itemRect(item).center();
            if (asDiamonds) {
                constexpr double radius = 5.5;
                painter.setPen(style_.base);
                painter.setBrush(QColor(inks_[series.ink(item)]));
                painter.drawConvexPolygon(QPolygonF({centre - QPointF(radius, 0), centre - QPointF(0, radius),
                                                     centre + QPointF(radius, 0), centre + QPointF(0, radius)}));
            }
            const double next =
                at + 1 < last ? frame_.scale.toPixel(series.items()[at + 1].start) : frame_.scale.width();
            const double left = centre.x() + (asDiamonds ? 8 : 4);
            const QRectF room(left, frame_.plot.top(), next - left - 8, frame_.plot.height());
            // The last of a crowd is no better a name for it than any other.
            const bool isCrowded = at > first && centre.x() - frame_.scale.toPixel(series.items()[at - 1].start) < 8;
            if (isDim_ || isCrowded || room.width() < leastLabelWidth)
                continue;
            const QString text = plainText(layer_.label(item));
            painter.setPen(style_.faintText);
            if (painter.fontMetrics().horizontalAdvance(text) <= room.width())
                painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, text);
        }
    }

    std::vector<LaneItem> paintSpans()
    {
        SpanCells cells = spanCells(layer_.series(), frame_.scale, frame_.slotCount);
        for (int slot = 0; slot < frame_.slotCount; ++slot) {
            const QRect row = frame_.itemRect({.slot = static_cast<std::uint16_t>(slot)}).toRect();
            forEachInkRun(cells.narrow.row(slot), [&](int x, int length, Ink ink) {
                raster_.fill(x, row.top(), length, row.height(), inks_[ink]);
            });
        }
        for (const LaneItem& item : cells.wide)
            raster_.fill(frame_.itemRect(item).toRect().adjusted(0, 0, -1, 0), inks_[layer_.series().ink(item)]);
        return std::move(cells.wide);
    }

    void paintSpanLabels(const std::vector<LaneItem>& spans)
    {
        QPainter painter(&image_);
        painter.setFont(style_.smallFont);
        const QFontMetrics metrics = painter.fontMetrics();
        for (const LaneItem& item : spans) {
            const QRect room = (frame_.itemRect(item).toRect() & frame_.plot).adjusted(4, 0, -3, 0);
            if (room.width() < leastLabelWidth)
                continue;
            QString text = plainText(layer_.label(item));
            if (room.width() >= 2 * leastLabelWidth)
                text = metrics.elidedText(text, Qt::ElideRight, room.width());
            else if (metrics.horizontalAdvance(text) > room.width())
                continue;
            painter.setPen(textColorOn(inks_[layer_.series().ink(item)]));
            painter.drawText(room.left(), room.top() + (room.height() - metrics.height() + 1) / 2 + metrics.ascent(),
                             text);
        }
    }

    // Solid up to the least value of a column and paler up to the greatest, under a line.
    void paintCounter()
    {
        const QRgb color = seriesColor();
        const QRgb always = tint(color, 0.75F);
        const QRgb sometimes = tint(color, 0.5F);
        const int zero = frame_.valueY(0);
        int x = 0;
        for (const ValueColumn& column : frame_.columns.front()) {
            if (!column.empty()) {
                const int top = frame_.valueY(column.max);
                const int low = frame_.valueY(column.min);
                raster_.fill(x, std::min(low, zero), 1, std::abs(zero - low) + 1, always);
                raster_.fill(x, top, 1, low - top, sometimes);
                raster_.fill(x, top, 1, 1, column.min == 0 && column.max == 0 ? sometimes : color);
            }
            ++x;
        }
    }

    // Pale between each column's least and greatest value, under a line. The first series is on top.
    void paintChartBands()
    {
        for (const bool isLine : {false, true}) {
            for (const LegendEntry& entry : std::views::reverse(frame_.legend)) {
                const QRgb color = isLine ? entry.color.rgb() : tint(entry.color.rgb(), 0.45F);
                for (int x = 0; const ValueColumn& column : frame_.columns[entry.series]) {
                    if (isLine ? !column.empty() : column.min < column.max) {
                        const int top = frame_.valueY(column.max);
                        raster_.fill(x, top, 1, isLine ? 1 : frame_.valueY(column.min) - top + 1, color);
                    }
                    ++x;
                }
            }
        }
    }

    void paintScatter()
    {
        const auto perPixel = static_cast<double>(countInView(*frame_.layers.widest())) / frame_.scale.width();
        const int dot = perPixel < 0.1 ? 4 : perPixel < 0.5 ? 3 : 2;
        const InkGrid grid = scatterCells(layer_.series(), frame_.scale, frame_.axis, frame_.plot.height());
        for (int y = 0; y < grid.rows(); ++y) {
            forEachInkRun(grid.row(y), [&](int x, int length, Ink ink) {
                raster_.fill(x - dot / 3, frame_.plot.top() + y - 1, length + dot - 1, dot, inks_[ink]);
            });
        }
    }

    void paintRate()
    {
        const RateBuckets rates = &layer_ == frame_.layers.widest()
                                      ? frame_.rates
                                      : rateBuckets(layer_.series(), frame_.scale, frame_.trace->range().start);
        const QRgb color = seriesColor();
        const QRgb body = isDim_ ? color : tint(color, 0.5F);
        for (std::size_t at = 0; at < rates.perSecond.size(); ++at) {
            if (!(rates.perSecond[at] > 0))
                continue;
            const auto left = static_cast<int>(frame_.scale.toNearPixel(rates.interval(at).start));
            const auto right = static_cast<int>(frame_.scale.toNearPixel(rates.interval(at).end + 1));
            const int top = frame_.valueY(rates.perSecond[at]);
            raster_.fill(left, top, right - left, frame_.plot.bottom() + 1 - top, body);
            raster_.fill(left, top, right - left, 1, color);
        }
    }

    // The shade follows the logarithm of the count, so that one slow item shows beside thousands of quick ones.
    void paintHeatMap()
    {
        const HeatIndex& heat = layer_.heat();
        const HeatCells cells =
            &layer_ == frame_.layers.widest() ? frame_.heat : heatCells(layer_.series(), heat, frame_.scale);
        const double stepsPerLog =
            static_cast<double>(style_.heat.size() - 1) / std::log(std::max(frame_.heat.most, 2U));
        std::array<int, HeatIndex::levelCount + 1> edges{};
        for (std::size_t level = 0; level < edges.size(); ++level)
            edges[level] = frame_.valueY(heat.edge(level));
        TimeNs time = cells.start;
        for (const HeatIndex::Counts& counts : cells.columns) {
            const auto left = static_cast<int>(frame_.scale.toNearPixel(time));
            const auto right = static_cast<int>(frame_.scale.toNearPixel(time += cells.step));
            for (std::size_t level = 0; level < counts.size(); ++level) {
                if (counts[level] == 0)
                    continue;
                const auto shade =
                    std::min(style_.heat.size() - 1,
                             static_cast<std::size_t>(std::lround(std::log(counts[level]) * stepsPerLog)));
                raster_.fill(left, edges[level + 1], right - left, std::max(2, edges[level] - edges[level + 1]),
                             isDim_ ? inks_[neutralInk] : style_.heat[shade]);
            }
        }
    }

    void paintLegend()
    {
        QPainter painter(&image_);
        for (const LegendEntry& entry : frame_.legend)
            paintSwatch(painter, entry.rect, entry.text, entry.color.rgb(), entry.isShown, style_);
    }

    QImage& image_;
    Raster raster_;
    const LaneFrame& frame_;
    const TimelineStyle& style_;
    bool isDim_;
    const IndexedLane& layer_;
    Inks inks_;
};

void paintLossGaps(QImage& image, const LaneFrame& frame, CpuId cpu, const TimelineStyle& style)
{
    std::vector<Ink> lost(static_cast<std::size_t>(frame.scale.width()), InkGrid::blank);
    int covered = -1;
    for (const Loss& loss : frame.trace->losses()) {
        if (loss.range.start > frame.scale.range().end)
            break;
        if ((loss.cpu != cpu && loss.cpu != noCpu) || loss.range.end < frame.scale.range().start)
            continue;
        const int last = frame.scale.column(loss.range.end);
        for (int x = std::max(covered + 1, frame.scale.column(loss.range.start)); x <= last; ++x)
            lost[static_cast<std::size_t>(x)] = alarmInk;
        covered = std::max(covered, last);
    }
    constexpr int hatchPeriod = 6;
    const QRgb wash = blended(style.base, style.inks[alarmInk], 0.1F).rgb();
    const QRgb hatch = blended(style.base, style.inks[alarmInk], 0.6F).rgb();
    Raster raster(image);
    forEachInkRun(lost, [&](int left, int length, Ink ink) {
        raster.fill(left, 0, length, frame.height - 1, wash);
        for (int y = 0; y < frame.height - 1; ++y) {
            for (int x = left + hatchPeriod - 1 - (left + y) % hatchPeriod; x < left + length; x += hatchPeriod)
                raster.fill(x, y, 1, 1, hatch);
        }
        raster.fill(left, 0, length, 2, style.inks[ink]);
    });
}

}  // namespace

double fullDensityOf(const Trace& trace, const TimeScale& scale)
{
    constexpr int samplePixels = 8;
    EventIndex most = 0;
    EventIndex before = trace.firstAtOrAfter(scale.range().start);
    for (int x = samplePixels; x < scale.width() + samplePixels; x += samplePixels) {
        const EventIndex upTo = trace.firstAtOrAfter(scale.toTime(x));
        most = std::max(most, upTo - std::exchange(before, upTo));
    }
    // One CPU seldom has more than half of a busy moment's events.
    return std::max(1.0, most / (2.0 * samplePixels));
}

std::vector<LaneItem> paintStripShapes(QImage& image, const LaneFrame& frame, const StripBackdrop& backdrop,
                                       const TimelineStyle& style)
{
    image.fill(style.base);
    Raster raster(image);
    for (const int x : backdrop.gridLines)
        raster.fill(x, 0, 1, frame.height, style.grid.rgb());
    if (const LaneKind kind = frame.lane().kind;
        kind == LaneKind::Scatter || kind == LaneKind::HeatMap || kind == LaneKind::Chart) {
        for (const double value : frame.ticks(style))
            raster.fill(0, frame.valueY(value), frame.scale.width(), 1, style.grid.rgb());
    }
    if (const std::optional<CpuId> cpu = frame.lane().cpu)
        paintLossGaps(image, frame, *cpu, style);
    if (frame.layers.dim)
        LayerPainter(image, frame, style, true).paintShapes(backdrop.fullDensity);
    return LayerPainter(image, frame, style, false).paintShapes(backdrop.fullDensity);
}

void paintStripWords(QImage& image, const LaneFrame& frame, const std::vector<LaneItem>& wideSpans,
                     const TimelineStyle& style)
{
    if (frame.layers.dim)
        LayerPainter(image, frame, style, true).paintWords({});
    LayerPainter(image, frame, style, false).paintWords(wideSpans);
}

void paintGroupActivity(QImage& image, const std::vector<IndexedLanePtr>& lanes, const TimeScale& scale, int height,
                        const TimelineStyle& style)
{
    constexpr int spanHeight = 3;
    image.fill(style.heading);
    Raster raster(image);
    const QRect plot(0, 4, scale.width(), height - 7);
    std::vector<DensityColumn> sums(static_cast<std::size_t>(scale.width()));
    for (const IndexedLanePtr& lane : lanes) {
        std::size_t x = 0;
        for (const DensityColumn& column : densityColumns(lane->series(), scale)) {
            DensityColumn& sum = sums[x++];
            sum.count += column.count;
            std::ranges::transform(sum.byInk, column.byInk, sum.byInk.begin(), std::plus());
        }
        if (lane->lane().kind != LaneKind::Spans)
            continue;
        for (const LaneItem& item : spanCells(lane->series(), scale, 1).wide) {
            const int left = scale.column(item.start);
            raster.fill(left, plot.bottom() + 1 - spanHeight, scale.column(item.end) - left, spanHeight,
                        style.inks[lane->series().ink(item)]);
        }
    }
    paintDensity(raster, sums, plot, std::max(1.0F, std::ranges::max(sums, {}, &DensityColumn::count).count),
                 style.inks);
}

void paintSwatch(QPainter& painter, const QRect& rect, const QString& text, QRgb color, bool isOn,
                 const TimelineStyle& style)
{
    const int side = style.smallHeight * 2 / 3;
    const QRect box(rect.left(), rect.top() + (rect.height() - side) / 2, side, side);
    painter.fillRect(box, QColor(color));
    if (!isOn)
        painter.fillRect(box.adjusted(1, 1, -1, -1), style.base);
    painter.setFont(style.smallFont);
    painter.setPen(isOn ? style.faintText : blended(style.base, style.text, 0.42F));
    painter.drawText(rect.adjusted(side + 4, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine, text);
}

}  // namespace tracelane::ui
