#include "core/view/lane_columns.h"

#include <bit>

namespace tracelane {
namespace {

using SummaryNode = SeriesIndex::Node;

// Whether a node lies inside the view and is no wider than `width`.
bool fitsWithin(TimeRange extent, TimeRange view, TimeNs width)
{
    return extent.duration() <= width && extent.start >= view.start && extent.end <= view.end;
}

// Deals a node's inks out to its rows in about their proportions.
Ink inkForRow(const SeriesIndex::Shares& shares, int row)
{
    constexpr int goldenStep = 158;  // Of 256: successive rows land far apart.
    int left = (row * goldenStep + 128) % 256;
    Ink last = 0;
    for (Ink ink = 0; ink < inkCount && left >= 0; ++ink) {
        if (shares[ink] > 0)
            last = ink;
        left -= shares[ink];
    }
    return last;
}

// Spans that share the last slot overlap without limit, so such a run is never taken apart below a pixel.
bool isSpanNodeNarrow(const SummaryNode& node, TimeRange view, TimeNs pixel)
{
    if (node.reach->lowSlot >= SlotPacker::slotLimit - 1)
        return node.starts.last - node.starts.first <= pixel;
    return fitsWithin({node.starts.first, node.end()}, view, pixel + pixel / 2);
}

class ValueSweep {
public:
    ValueSweep(const TimeScale& scale, bool hasEnds)
        : scale_(scale), hasEnds_(hasEnds), columns_(static_cast<std::size_t>(scale.width()))
    {
    }

    void cover(TimeRange range, double min, double max)
    {
        if (!range.overlaps(scale_.range()))
            return;
        const auto last = static_cast<std::size_t>(scale_.column(range.end));
        for (auto x = static_cast<std::size_t>(scale_.column(range.start)); x <= last; ++x)
            columns_[x] = {std::min(columns_[x].min, min), std::max(columns_[x].max, max)};
    }

    // Draws the value that is held up to the time when something else starts.
    void advance(const LaneItem& held, TimeNs next)
    {
        const TimeNs end = hasEnds_ && held.end > held.start ? std::min(held.end, next) : next;
        cover({held.start, std::max(held.start, end)}, held.value, held.value);
    }

    [[nodiscard]] std::vector<ValueColumn> take() { return std::move(columns_); }

private:
    TimeScale scale_;
    bool hasEnds_;
    std::vector<ValueColumn> columns_;
};

}  // namespace

std::vector<DensityColumn> densityColumns(const SeriesIndex& series, const TimeScale& scale)
{
    std::vector<DensityColumn> columns(static_cast<std::size_t>(scale.width()));
    const auto columnAt = [&](TimeNs time) -> DensityColumn& {
        return columns[static_cast<std::size_t>(scale.column(time))];
    };
    const auto addPart = [&](TimeNs time, const SummaryNode& node, double part) {
        DensityColumn& column = columnAt(time);
        const auto count = static_cast<float>(static_cast<double>(node.count) * part);
        column.count += count;
        // A copy cannot overlap the column, so the compiler can use vector instructions.
        const SeriesIndex::Shares shares = *node.shares;
        for (std::size_t ink = 0; ink < inkCount; ++ink)
            column.byInk[ink] += static_cast<float>(shares[ink]) * (count / UINT8_MAX);
    };
    const TimeRange view = scale.range();
    const TimeNs pixel = view.duration() / scale.width();
    DensityColumn* latest = nullptr;
    TimeNs latestUntil = view.start;  // Items come in order, and most fall in the column of the one before.
    series.walk(
        view,
        [&](const SummaryNode& node) {
            if (!fitsWithin({node.starts.first, node.starts.last}, view, pixel))
                return false;
            if (scale.column(node.starts.first) == scale.column(node.starts.last)) {
                addPart(node.starts.first, node, 1);
                return true;
            }
            // Shared between two columns, or steady activity would show as stripes.
            const double right = scale.toPixel(node.starts.last);
            const double part = (right - scale.column(node.starts.last)) / (right - scale.toPixel(node.starts.first));
            const double bounded = std::clamp(part, 0.03, 0.97);
            addPart(node.starts.first, node, 1 - bounded);
            addPart(node.starts.last, node, bounded);
            return true;
        },
        [&](const LaneItem& item) {
            if (!view.contains(item.start))
                return;
            if (item.start >= latestUntil) {
                latest = &columnAt(item.start);
                latestUntil = view.start + (scale.column(item.start) + 1) * pixel;  // Rounded down, so never too late.
            }
            ++latest->count;
            ++latest->byInk[series.ink(item)];
        });
    return columns;
}

int slotsInUse(const SeriesIndex& series, const TimeScale& scale)
{
    const TimeRange view = scale.range();
    int top = 0;
    series.walk(
        view,
        [&](const SummaryNode& node) {
            if (view.contains(node.starts.first) && view.contains(node.starts.last))
                top = std::max<int>(top, node.reach->topSlot);
            return node.reach->topSlot <= top;
        },
        [&](const LaneItem& item) {
            if (view.overlaps({item.start, item.end}))
                top = std::max<int>(top, item.slot);
        });
    return top + 1;
}

SpanCells spanCells(const SeriesIndex& series, const TimeScale& scale, int slotCount)
{
    constexpr int topBit = SeriesIndex::maskBits - 1;
    SpanCells cells{InkGrid(scale.width(), slotCount), {}};
    std::vector<std::uint64_t> filledByNodes(static_cast<std::size_t>(scale.width()));
    const TimeRange view = scale.range();
    const TimeNs pixel = view.duration() / scale.width();
    const TimeNs leastWide = scale.toDuration(3);

    const auto addNode = [&](const SummaryNode& node, int x) {
        const SeriesIndex::Reach& reach = *node.reach;
        std::uint64_t& filled = filledByNodes[static_cast<std::size_t>(x)];
        for (std::uint64_t bits = reach.slotMask & ~filled; bits != 0; bits &= bits - 1) {
            const int bit = std::countr_zero(bits);
            const int last = std::min(bit == topBit ? reach.topSlot : bit, slotCount - 1);
            for (int slot = std::max<int>(bit, reach.lowSlot); slot <= last; ++slot)
                cells.narrow.set(x, slot, inkForRow(*node.shares, slot));
        }
        filled |= reach.slotMask;
        if ((*node.shares)[alarmInk] > 0)
            cells.narrow.set(x, std::min<int>(reach.lowSlot, slotCount - 1), alarmInk);
    };
    series.walk(
        view,
        [&](const SummaryNode& node) {
            if (!isSpanNodeNarrow(node, view, pixel))
                return false;
            for (int x = scale.column(node.starts.first), last = scale.column(node.end()); x <= last; ++x)
                addNode(node, x);
            return true;
        },
        [&](const LaneItem& item) {
            if (!view.overlaps({item.start, item.end}) || item.slot >= slotCount)
                return;
            if (item.end - item.start > leastWide) {
                cells.wide.push_back(item);
                return;
            }
            for (int x = scale.column(item.start), last = scale.column(item.end); x <= last; ++x)
                cells.narrow.set(x, item.slot, series.ink(item));
        });
    return cells;
}

InkGrid scatterCells(const SeriesIndex& series, const TimeScale& scale, const ValueAxis& axis, int rows)
{
    InkGrid grid(scale.width(), rows);
    const auto rowOf = [&](double value) { return (1 - axis.fraction(value)) * (rows - 1) + 0.5; };
    const TimeRange view = scale.range();
    const TimeNs dotWidth = view.duration() / scale.width() * 2;
    series.walk(
        view,
        [&](const SummaryNode& node) {
            if (!fitsWithin({node.starts.first, node.starts.last}, view, dotWidth))
                return false;
            // The levels are even along the axis, whether it is linear or logarithmic.
            const int x = scale.column(node.starts.first + (node.starts.last - node.starts.first) / 2);
            const double bottom = rowOf(node.values->min);
            const double top = rowOf(node.values->max);
            const double step = (top - bottom) / (SeriesIndex::maskBits - 1);
            const bool isEven = node.values->min >= axis.low();
            int drawn = -1;
            for (std::uint64_t bits = node.bands; bits != 0; bits &= bits - 1) {
                const int band = std::countr_zero(bits);
                const auto y =
                    static_cast<int>(isEven ? bottom + step * band : rowOf(series.bandValue(*node.values, band)));
                if (std::exchange(drawn, y) != y)
                    grid.set(x, y, inkForRow(*node.shares, x + y));
            }
            return true;
        },
        [&](const LaneItem& item) {
            if (view.contains(item.start))
                grid.set(scale.column(item.start), static_cast<int>(rowOf(item.value)), series.ink(item));
        });
    return grid;
}

std::vector<ValueColumn> valueColumns(const IndexedLane& lane, std::size_t series, const TimeScale& scale, TimeNs end)
{
    const SeriesIndex& index = lane.series(series);
    const TimeRange view = scale.range();
    const TimeNs pixel = view.duration() / scale.width();
    ValueSweep sweep(scale, lane.lane().kind == LaneKind::Chart);

    // After a node, its last item is read only if it holds long enough to be seen.
    std::optional<LaneItem> held = lane.heldAt(view.start - 1, series);
    std::optional<SummaryNode> heldNode;
    const auto advance = [&](TimeNs next) {
        if (heldNode && scale.column(next) > scale.column(heldNode->starts.last) + 1)
            held = index.items()[heldNode->first + heldNode->count - 1];
        if (held)
            sweep.advance(*held, next);
        held.reset();
        heldNode.reset();
    };
    index.walk(
        view,
        [&](const SummaryNode& node) {
            if (!fitsWithin({node.starts.first, node.starts.last}, view, pixel))
                return false;
            advance(node.starts.first);
            sweep.cover({node.starts.first, node.starts.last}, node.values->min, node.values->max);
            heldNode = node;
            return true;
        },
        [&](const LaneItem& item) {
            if (view.contains(item.start)) {
                advance(item.start);
                held = item;
            }
        });
    if (heldNode)
        held = index.items()[heldNode->first + heldNode->count - 1];
    if (held)
        sweep.advance(*held, std::max(end, held->end));
    return sweep.take();
}

RateBuckets rateBuckets(const SeriesIndex& series, const TimeScale& scale, TimeNs origin)
{
    // Over less time than this, a rate would say only whether one item fell inside.
    constexpr TimeNs shortestBucket = 1'000'000;
    constexpr double leastPixels = 3;
    const TimeNs step = roundStep(std::max(shortestBucket, scale.toDuration(leastPixels)));
    RateBuckets buckets{.start = floorToStep(scale.range().start, step, origin), .step = step};
    buckets.perSecond.resize(static_cast<std::size_t>((scale.range().end - buckets.start) / step) + 1);
    const TimeRange all{buckets.start, buckets.interval(buckets.perSecond.size() - 1).end};

    std::size_t at = 0;  // Items come in order, so the bucket only moves on.
    const auto seek = [&](TimeNs time) {
        while (time > buckets.interval(at).end)
            ++at;
    };
    series.walk(
        all,
        [&](const SummaryNode& node) {
            if (!all.contains(node.starts.first))
                return false;
            seek(node.starts.first);
            const bool isInOne = node.starts.last <= buckets.interval(at).end;
            buckets.perSecond[at] += isInOne ? node.values->sum : 0;
            return isInOne;
        },
        [&](const LaneItem& item) {
            if (all.contains(item.start)) {
                seek(item.start);
                buckets.perSecond[at] += item.value;
            }
        });
    for (double& sum : buckets.perSecond)
        sum *= 1e9 / static_cast<double>(step);
    return buckets;
}

}  // namespace tracelane
