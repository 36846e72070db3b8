#include "core/view/lane_columns.h"

#include <atomic>
#include <gmock/gmock.h>
#include <random>

namespace tracelane {
namespace {

// Bursts and gaps of every length, some equal times, and a rare item that stands out.
struct RandomLane {
    RandomLane(LaneKind kind, unsigned seed) : random(seed)
    {
        SlotPacker packer;
        TimeNs time = seed % 2 == 0 ? 0 : latestTime / 2;
        items.resize(seed < 3 ? seed : random() % 6000);
        Row row = 0;
        for (LaneItem& item : items) {
            const bool isRare = random() % 400 == 0;
            time += random() % 200 == 0 ? between(0, 1'000'000'000) : between(0, 3) * between(0, 40'000);
            const TimeNs end = kind == LaneKind::Spans ? time + between(0, isRare ? 900'000'000 : 500'000) : time;
            item = {time,
                    end,
                    static_cast<double>(between(1, isRare ? 100'000 : 100)),
                    row++,
                    packer.place({time, end}),
                    static_cast<std::uint16_t>(isRare ? 2 : random() % 2)};
        }
        lane.emplace(Lane{.kind = kind,
                          .logAxis = kind == LaneKind::Scatter && seed % 3 == 0,
                          .series = {{.items = LaneItems(items)}},
                          .categories = {{"a", 0}, {"b", 1}, {"rare", palette::alarm}}});
        whole = {items.empty() ? time : items.front().start, time + 1000};
    }

    TimeNs between(TimeNs low, TimeNs high) { return std::uniform_int_distribution<TimeNs>(low, high)(random); }

    TimeScale someScale()
    {
        const TimeNs centre = items.empty() ? whole.start : items[random() % items.size()].start;
        const TimeNs reach = 5 + (whole.duration() >> random() % 20);
        return {{centre - between(1, reach), centre + reach}, static_cast<int>(between(1, 400))};
    }

    std::mt19937_64 random;
    std::vector<LaneItem> items;
    std::optional<IndexedLane> lane;
    TimeRange whole;
};

void forRandomViews(LaneKind kind, const std::function<void(const RandomLane&, const TimeScale&)>& check)
{
    for (unsigned seed = 0; seed < 16 && !testing::Test::HasFailure(); ++seed) {
        RandomLane made(kind, seed);
        for (int view = 0; view < 8; ++view) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << " view " << view);
            check(made, made.someScale());
        }
    }
}

// Whether holds(x) for some column within `slack` of a time's.
bool holdsNear(const TimeScale& scale, TimeNs time, int slack, const std::function<bool(std::size_t)>& holds)
{
    for (int x = std::max(0, scale.column(time) - slack); x <= std::min(scale.width() - 1, scale.column(time) + slack);
         ++x) {
        if (holds(static_cast<std::size_t>(x)))
            return true;
    }
    return false;
}

TEST(LaneSummary, TotalsAndSearchesAreExact)
{
    forRandomViews(LaneKind::Scatter, [](const RandomLane& made, const TimeScale& scale) {
        Totals naive;
        std::size_t before = 0;
        for (const LaneItem& item : made.items) {
            before += item.start < scale.range().start ? 1 : 0;
            if (scale.range().contains(item.start))
                naive.add(item.value);
        }
        EXPECT_THAT(made.lane->series().totals(scale.range()),
                    testing::FieldsAre(naive.count, naive.min, naive.max, naive.sum));
        EXPECT_EQ(made.lane->series().startingIn(scale.range()), std::pair(before, before + naive.count));
    });
}

TEST(LaneSummary, DensityKeepsEveryItemAndItsInk)
{
    forRandomViews(LaneKind::Instants, [](const RandomLane& made, const TimeScale& scale) {
        const std::vector<DensityColumn> columns = densityColumns(made.lane->series(), scale);
        std::vector<bool> mayHold(columns.size());
        double missing = 0;
        for (const LaneItem& item : made.items) {
            if (!scale.range().contains(item.start))
                continue;
            ++missing;
            const Ink ink = made.lane->series().ink(item);
            ASSERT_TRUE(holdsNear(scale, item.start, 0, [&](std::size_t x) { return columns[x].byInk[ink] > 0; }));
            holdsNear(scale, item.start, 1, [&](std::size_t x) { return !(mayHold[x] = true); });
        }
        for (std::size_t x = 0; x < columns.size(); ++x) {
            missing -= columns[x].count;
            ASSERT_TRUE(mayHold[x] || columns[x].count == 0) << "an idle column is drawn as busy";
        }
        EXPECT_NEAR(missing, 0, 0.1);
    });
}

TEST(LaneSummary, EverySpanIsDrawnInItsSlotAndNothingElse)
{
    forRandomViews(LaneKind::Spans, [](const RandomLane& made, const TimeScale& scale) {
        const int slots = slotsInUse(made.lane->series(), scale);
        const SpanCells cells = spanCells(made.lane->series(), scale, slots);
        InkGrid mayHold(scale.width(), slots);
        int top = 0;
        for (const LaneItem& item : made.items) {
            if (!scale.range().overlaps({item.start, item.end}))
                continue;
            top = std::max<int>(top, item.slot);
            ASSERT_LT(item.slot, slots);
            const bool isWide = std::ranges::count(cells.wide, item.row, &LaneItem::row) == 1;
            ASSERT_TRUE(isWide || holdsNear(scale, item.start, 0, [&](std::size_t x) {
                            return cells.narrow.row(item.slot)[x] != InkGrid::blank;
                        }));
            for (int x = std::max(0, scale.column(item.start) - 3);
                 x <= std::min(scale.width() - 1, scale.column(item.end) + 3); ++x)
                mayHold.set(x, item.slot, 0);
        }
        EXPECT_EQ(slots, top + 1);
        for (int slot = 0; slot < std::min(slots, SeriesIndex::maskBits - 1); ++slot) {
            for (std::size_t x = 0; x < mayHold.row(slot).size(); ++x)
                ASSERT_TRUE(cells.narrow.row(slot)[x] == InkGrid::blank || mayHold.row(slot)[x] == 0);
        }
    });
}

TEST(LaneSummary, EveryPointOfAScatterHasADotNearIt)
{
    constexpr int rows = 60;
    forRandomViews(LaneKind::Scatter, [](const RandomLane& made, const TimeScale& scale) {
        const ValueAxis axis(1, 100'000, Unit::Number, made.lane->lane().logAxis);
        const InkGrid grid = scatterCells(made.lane->series(), scale, axis, rows);
        for (const LaneItem& item : made.items) {
            const auto y = static_cast<int>(std::lround((1 - axis.fraction(item.value)) * (rows - 1)));
            const auto hasDot = [&](std::size_t x) {
                return std::ranges::any_of(std::array{-2, -1, 0, 1, 2}, [&](int off) {
                    return grid.row(std::clamp(y + off, 0, rows - 1))[x] != InkGrid::blank;
                });
            };
            ASSERT_TRUE(!scale.range().contains(item.start) || holdsNear(scale, item.start, 2, hasDot)) << item.value;
        }
    });
}

TEST(LaneSummary, ACounterKeepsItsExtremesAndHoldsBetweenItems)
{
    forRandomViews(LaneKind::Counter, [](const RandomLane& made, const TimeScale& scale) {
        const std::vector<ValueColumn> columns = valueColumns(*made.lane, 0, scale, made.whole.end);
        const auto covers = [&](double value) {
            return [&, value](std::size_t x) { return columns[x].min <= value && value <= columns[x].max; };
        };
        Totals naive;
        for (std::size_t at = 0; at < made.items.size(); ++at) {
            const TimeRange held{made.items[at].start,
                                 at + 1 < made.items.size() ? made.items[at + 1].start : made.whole.end};
            if (!held.overlaps(scale.range()))
                continue;
            naive.add(made.items[at].value);
            for (const TimeNs time : {held.start, held.start + held.duration() / 2})
                ASSERT_TRUE(!scale.range().contains(time) || holdsNear(scale, time, 0, covers(made.items[at].value)));
        }
        for (const ValueColumn& column : columns)
            ASSERT_TRUE(column.empty() || (column.min >= naive.min && column.max <= naive.max));
    });
}

TEST(LaneSummary, RatesAreExactSumsPerSecond)
{
    forRandomViews(LaneKind::Rate, [](const RandomLane& made, const TimeScale& scale) {
        const RateBuckets rates = rateBuckets(made.lane->series(), scale, made.whole.start);
        EXPECT_EQ((rates.start - made.whole.start) % rates.step, 0);
        std::vector<double> naive(rates.perSecond.size());
        for (const LaneItem& item : made.items) {
            const auto at = static_cast<std::size_t>((item.start - rates.start) / rates.step);
            if (item.start >= rates.start && at < naive.size())
                naive[at] += item.value * 1e9 / static_cast<double>(rates.step);
        }
        EXPECT_THAT(rates.perSecond, testing::Pointwise(testing::DoubleNear(1e-3), naive));
        EXPECT_GE(rates.interval(naive.size() - 1).end, scale.range().end);
    });
}

TEST(LaneSummary, AFrameReadsItemsByThePixelNotByTheLane)
{
    constexpr std::size_t count = 300'000;
    constexpr int width = 100;
    std::atomic<std::size_t> reads = 0;
    const auto get = [&reads](std::size_t at) {
        ++reads;
        return LaneItem{.start = static_cast<TimeNs>(at) * 1000, .end = static_cast<TimeNs>(at) * 1000 + 900};
    };
    const IndexedLane lane(Lane{.kind = LaneKind::Spans, .series = {{.items = {count, get}}}});
    EXPECT_LT(reads, count / 100) << "nothing is summarised until it is asked for";
    lane.summarise();
    for (TimeNs length = count * 1000; length > 10; length /= 3) {
        reads = 0;
        EXPECT_EQ(spanCells(lane.series(), {{0, length}, width}, 1).narrow.rows(), 1);
        EXPECT_LE(reads, (width + 2) * SeriesIndex::leafSize) << length;
    }
}

TEST(LaneSummary, AHeatMapCountsEveryItemInItsCell)
{
    forRandomViews(LaneKind::HeatMap, [](const RandomLane& made, const TimeScale& scale) {
        const HeatIndex& heat = made.lane->heat();
        const HeatCells cells = heatCells(made.lane->series(), heat, scale);
        std::vector<HeatIndex::Counts> expected(cells.columns.size());
        for (const LaneItem& item : made.items) {
            const auto column = static_cast<std::size_t>((item.start - cells.start) / cells.step);
            std::size_t level = 0;
            while (heat.edge(level + 1) <= item.value * (1 + 1e-12))
                ++level;
            if (item.start >= cells.start && column < expected.size())
                ++expected[column].at(level);
            else
                EXPECT_FALSE(scale.range().contains(item.start));
        }
        EXPECT_EQ(cells.columns, expected);
        EXPECT_LE(std::ssize(cells.columns), scale.width() / 2 + 2);
    });
}

TEST(LaneSummary, AChartHasNoValueBetweenItsIntervals)
{
    const IndexedLane lane(Lane{.kind = LaneKind::Chart, .series = {{.items = LaneItems({{0, 25, 7}, {65, 85, 9}})}}});
    const ValueColumn none;
    const ValueColumn seven{7, 7};
    const ValueColumn nine{9, 9};
    EXPECT_THAT(valueColumns(lane, 0, {{0, 100}, 10}, 100),
                testing::ElementsAre(seven, seven, seven, none, none, none, nine, nine, nine, none));
    EXPECT_FALSE(lane.heldAt(40));
    EXPECT_EQ(lane.heldAt(70)->value, 9);
}

TEST(ValueAxis, HasRoundEnds)
{
    EXPECT_THAT(ValueAxis(3, 31, Unit::Count, false).ticks(3), testing::ElementsAre(0, 20, 40));
    EXPECT_THAT(ValueAxis(0, 700 << 20, Unit::Size, false).ticks(2), testing::ElementsAre(0, 800 << 20));
    EXPECT_THAT(ValueAxis(-5, 1, Unit::Number, false).ticks(2), testing::ElementsAre(-6, 1));
    EXPECT_THAT(ValueAxis(40, 9000, Unit::Duration, true).ticks(9), testing::ElementsAre(100, 1000, 10000));
    EXPECT_THAT(ValueAxis(10, 200'000, Unit::Duration, true).ticks(3), testing::ElementsAre(10, 1000, 100'000));
    EXPECT_THAT(ValueAxis(0, 0, Unit::Duration, true).ticks(9), testing::ElementsAre(0, 1));
}

TEST(TimeScale, KeepsNanosecondsFarFromZero)
{
    const TimeScale scale({latestTime - 100, latestTime}, 1000);
    EXPECT_DOUBLE_EQ(scale.toPixel(latestTime - 99), 10);
    EXPECT_EQ(scale.toTime(990), latestTime - 1);
    EXPECT_EQ(scale.column(0), 0);
    EXPECT_EQ(floorToStep(-1, 10, 3), -7);
    EXPECT_EQ(roundStep(2001), 5000);
}

}  // namespace
}  // namespace tracelane
