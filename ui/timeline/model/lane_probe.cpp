#include "ui/timeline/model/lane_probe.h"

#include "core/view/display.h"
#include "ui/session/plain_text.h"

#include <QGuiApplication>
#include <QPalette>

namespace tracelane::ui {
namespace {

constexpr double probeReach = 5;

class CardText {
    Q_DECLARE_TR_FUNCTIONS(CardText)

public:
    CardText(const LaneFrame& frame, QPoint point, const TimeFormat& format)
        : frame_(frame), point_(point), format_(format), time_(frame.scale.toTime(point.x() + 0.5)),
          column_{frame.scale.toTime(point.x()),
                  std::max(frame.scale.toTime(point.x()), frame.scale.toTime(point.x() + 1) - 1)}
    {
    }

    QString make()
    {
        const LaneKind kind = frame_.lane().kind;
        if (kind == LaneKind::Chart)
            addChart();
        else if (kind == LaneKind::Rate)
            addRate();
        else if (kind == LaneKind::HeatMap)
            addHeatCell();
        else if (kind == LaneKind::Counter)
            addCounter();
        else if (const auto item = itemNear(frame_, point_))
            addItem(*item);
        addLoss();
        return rows_.isEmpty() ? QString() : "<table cellspacing=0 style='white-space:pre'>" + rows_ + "</table>";
    }

private:
    static QString shortened(const std::string& bytes)
    {
        constexpr qsizetype longest = 80;
        const QString text = plainText(bytes);
        return (text.size() > longest ? text.left(longest) + QStringLiteral("…") : text).toHtmlEscaped();
    }

    static QString durationText(TimeNs duration) { return htmlText(displayDuration(static_cast<double>(duration))); }

    void addHeading(const QString& html) { rows_ += "<tr><td colspan=2><b>" + html + "</b></td></tr>"; }
    void addRow(const QString& name, const QString& html)
    {
        rows_ += QStringLiteral("<tr><td style='color:%1'>%2&nbsp;&nbsp;&nbsp;</td><td>%3</td></tr>")
                     .arg(QGuiApplication::palette().color(QPalette::PlaceholderText).name(), name, html);
    }

    void addItem(const LaneItem& item)
    {
        const Table* table = item.row == noRow ? nullptr : frame_.lane().table.get();
        const std::string label = frame_.layers.widest()->label(item);
        addHeading(shortened(label.empty() ? frame_.lane().title : label));
        addRow(tr("Time"), format_.text(item.start));
        if (frame_.lane().kind == LaneKind::Scatter)
            addRow(shortened(frame_.lane().title), frame_.valueText(item.value).toHtmlEscaped());
        else if (item.end > item.start && (!table || !table->operation))
            addRow(tr("Duration"), durationText(item.end - item.start));
        if (table)
            addColumns(*table, item.row);
        if (const std::size_t count = frame_.layers.bright->series().totals(column_).count; count > 1) {
            const std::string noun = frame_.lane().table ? frame_.lane().table->rowNoun : "item";
            addRow(tr("Under the pointer"),
                   tr("%1 in %2").arg(htmlText(counted(count, noun)), durationText(column_.duration() + 1)));
        }
    }

    void addColumns(const Table& table, Row row)
    {
        int room = 10;
        for (const Column& column : table.columns) {
            if (column.hiddenByDefault || column.unit == Unit::Time || column.title == frame_.lane().title)
                continue;
            const std::string text = display(column.get(row), column.unit, column.symbols.get());
            if (!text.empty() && room-- > 0)
                addRow(htmlText(column.title), shortened(text));
        }
    }

    void addCounter()
    {
        const auto held = frame_.layers.bright->heldAt(time_);
        if (!held || time_ > frame_.trace->range().end)
            return;
        addHeading(shortened(frame_.lane().title));
        addRow(tr("At %1").arg(format_.text(time_)), frame_.valueText(held->value).toHtmlEscaped());
        Totals totals = frame_.layers.bright->series().totals(column_);
        if (const auto before = frame_.layers.bright->heldAt(column_.start))
            totals.add(before->value);
        if (totals.min < totals.max)
            addRow(tr("Under the pointer"),
                   tr("%1 to %2").arg(frame_.valueText(totals.min), frame_.valueText(totals.max)));
    }

    void addRate()
    {
        const RateBuckets& rates = frame_.rates;
        const TimeNs start = floorToStep(time_, rates.step, rates.start);
        const auto rateOf = [&](const IndexedLane& layer) {
            const double sum = layer.series().totals({start, start + rates.step - 1}).sum;
            return frame_.valueText(sum * 1e9 / static_cast<double>(rates.step)).toHtmlEscaped();
        };
        addHeading(shortened(frame_.lane().title));
        addRow(tr("%1 from %2").arg(durationText(rates.step), format_.text(start, rates.step)),
               rateOf(*frame_.layers.widest()));
        if (frame_.layers.dim)
            addRow(tr("Matching the filter"), rateOf(*frame_.layers.bright));
    }

    void addHeatCell()
    {
        const HeatCells& cells = frame_.heat;
        const HeatIndex& heat = frame_.layers.widest()->heat();
        const auto column = static_cast<std::size_t>((time_ - cells.start) / cells.step);
        std::size_t level = 0;
        while (level + 1 < HeatIndex::levelCount && frame_.valueY(heat.edge(level + 1)) > point_.y())
            ++level;
        if (column >= cells.columns.size() || cells.columns[column][level] == 0)
            return;
        const TablePtr& table = frame_.lane().table;
        addHeading(htmlText(counted(cells.columns[column][level], table ? table->rowNoun : "item")));
        addRow(tr("Took"),
               tr("%1 to %2").arg(frame_.valueText(heat.edge(level)), frame_.valueText(heat.edge(level + 1))));
        addRow(tr("Started"), tr("in %1 from %2")
                                  .arg(durationText(cells.step),
                                       format_.text(floorToStep(time_, cells.step, cells.start), cells.step)));
    }

    void addChart()
    {
        if (const LegendEntry* entry = legendEntryAt(frame_, point_)) {
            addRow(entry->isShown ? tr("Click to hide") : tr("Click to show"), entry->text.toHtmlEscaped());
            return;
        }
        for (const LegendEntry& entry : frame_.legend) {
            const auto held = entry.isShown ? frame_.layers.bright->heldAt(time_, entry.series) : std::nullopt;
            if (!held || time_ > std::max(held->end, frame_.trace->range().end))
                continue;
            if (rows_.isEmpty()) {
                addHeading(shortened(frame_.lane().title));
                addRow(tr("Time"), format_.text(time_));
            }
            addRow(QStringLiteral("<font color='%1'>■</font> %2").arg(entry.color.name(), entry.text.toHtmlEscaped()),
                   frame_.valueText(held->value).toHtmlEscaped());
        }
    }

    void addLoss()
    {
        const std::optional<CpuId> cpu = frame_.lane().cpu;
        if (!cpu)
            return;
        const auto found = std::ranges::find_if(frame_.trace->losses(), [&](const Loss& loss) {
            return (loss.cpu == *cpu || loss.cpu == noCpu) && loss.range.overlaps(column_);
        });
        if (found == frame_.trace->losses().end())
            return;
        addHeading(found->count ? tr("%1 lost").arg(htmlText(counted(*found->count, "record"))) : tr("Records lost"));
        addRow(tr("Gap"),
               tr("%1 from %2").arg(durationText(found->range.duration()), format_.text(found->range.start)));
    }

    const LaneFrame& frame_;
    QPoint point_;
    const TimeFormat& format_;
    TimeNs time_;
    TimeRange column_;
    QString rows_;
};

double distanceTo(const QRectF& rect, QPointF point)
{
    return std::hypot(std::max({rect.left() - point.x(), point.x() - rect.right(), 0.0}),
                      std::max({rect.top() - point.y(), point.y() - rect.bottom(), 0.0}));
}

std::optional<LaneItem> nearestInstant(const SeriesIndex& series, const TimeScale& scale, double x)
{
    const std::size_t after = series.firstAtOrAfter(scale.toTime(x));
    std::optional<LaneItem> best;
    double least = probeReach;
    for (std::size_t at = after == 0 ? 0 : after - 1; at <= after && at < series.size(); ++at) {
        const LaneItem item = series.items()[at];
        if (const double distance = std::abs(scale.toPixel(item.start) - x); distance <= least) {
            least = distance;
            best = item;
        }
    }
    return best;
}

// Among equally near ones, the longest or the highest: where items crowd, that is the one that stands out.
std::optional<LaneItem> nearestShape(const SeriesIndex& series, const LaneFrame& frame, QPointF point)
{
    const auto weightOf = [](const LaneItem& item) { return std::pair(item.end - item.start, item.value); };
    std::optional<LaneItem> best;
    double least = probeReach;
    series.walk(
        {frame.scale.toTime(point.x() - probeReach), frame.scale.toTime(point.x() + probeReach)},
        [&](const SeriesIndex::Node& node) {
            const double top = node.reach ? frame.slotY(node.reach->lowSlot) : frame.valueY(node.values->max) - 3;
            const double bottom =
                node.reach ? frame.slotY(node.reach->topSlot + 1) : frame.valueY(node.values->min) + 3;
            return point.y() < top - least || point.y() > bottom + least;
        },
        [&](const LaneItem& item) {
            const double distance = distanceTo(frame.itemRect(item), point);
            if (distance < least || (best && distance == least && weightOf(item) > weightOf(*best))) {
                least = distance;
                best = item;
            }
        });
    return best;
}

std::optional<LaneItem> itemNearIn(const IndexedLane& layer, const LaneFrame& frame, QPointF point)
{
    switch (frame.lane().kind) {
    case LaneKind::Instants:
        return nearestInstant(layer.series(), frame.scale, point.x());
    case LaneKind::Spans:
    case LaneKind::Scatter:
    case LaneKind::HeatMap:
        return nearestShape(layer.series(), frame, point);
    case LaneKind::Counter:
        return layer.heldAt(frame.scale.toTime(point.x()));
    case LaneKind::Chart:
        for (const LegendEntry& entry : frame.legend) {
            if (auto held = layer.heldAt(frame.scale.toTime(point.x()), entry.series); held && entry.isShown)
                return held;
        }
        break;
    case LaneKind::Rate:
        break;
    }
    return std::nullopt;
}

}  // namespace

std::optional<LaneItem> itemNear(const LaneFrame& frame, QPoint point)
{
    const QPointF centre = QPointF(point) + QPointF(0.5, 0.5);
    const std::optional<LaneItem> item = itemNearIn(*frame.layers.bright, frame, centre);
    if (!frame.layers.dim)
        return item;
    // A dimmed span that is plainly under the pointer wins over a matching one beside it.
    const std::optional<LaneItem> any = itemNearIn(*frame.layers.dim, frame, centre);
    const QRectF rect = any && frame.lane().kind == LaneKind::Spans ? frame.itemRect(*any) : QRectF();
    return !item || (rect.width() > probeReach && rect.contains(centre)) ? any : item;
}

const LegendEntry* legendEntryAt(const LaneFrame& frame, QPoint point)
{
    const auto found =
        std::ranges::find_if(frame.legend, [&](const LegendEntry& entry) { return entry.rect.contains(point); });
    return found == frame.legend.end() ? nullptr : &*found;
}

QString describePoint(const LaneFrame& frame, QPoint point, const TimeFormat& format)
{
    return CardText(frame, point, format).make();
}

}  // namespace tracelane::ui
