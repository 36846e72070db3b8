#include "core/query/plots.h"

#include <gmock/gmock.h>

namespace tracelane {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::Pair;

// 640 reads of 4 KiB that take 100 us, one each 200 us. After a second, 6,400 writes of 64 KiB that take 160 us, one
// each 20 us. By Little's law the mean depths are 0.5 and 8.
Table twoWorkloads()
{
    constexpr Row reads = 640;
    Table table{.rowCount = reads + 6400, .categories = {{"read"}, {"write"}}};
    table.operation = [](Row row) {
        return row < reads ? Operation{.latency = 100'000, .bytes = 4096}
                           : Operation{.latency = 160'000, .bytes = 65536, .category = 1};
    };
    table.span = [operation = table.operation](Row row) {
        const TimeNs start = row < reads ? row * TimeNs{200'000} : 1'000'000'000 + row * TimeNs{20'000};
        return TimeRange{start, start + *operation(row).latency};
    };
    return table;
}

TEST(LoadPlots, IopsAndDepthFollowLittlesLawAndLeaveOutIdleTime)
{
    const Table table = twoWorkloads();
    const RowSet all = RowSet::all(table.rowCount);
    const std::vector<PlotSeries> series = plotOperations(table, all, PlotKind::IopsByDepth);
    ASSERT_EQ(series.size(), 2U);
    EXPECT_EQ(series[0].samples + series[1].samples, table.rowCount);
    EXPECT_THAT(series[0].points, Each(Pair(DoubleNear(0.5, 0.01), DoubleNear(5000, 100))));
    const std::vector steady(series[1].points.begin() + 1, series[1].points.end() - 1);
    EXPECT_THAT(steady, Each(Pair(DoubleNear(8, 1e-6), DoubleNear(50'000, 1e-6))));
    EXPECT_TRUE(rowsInPlotRange(table, all, PlotKind::IopsByDepth, 0, 1) == RowSet::range(0, 640));
}

TEST(LoadPlots, LatencyStandsAtItsSize)
{
    const Table table = twoWorkloads();
    const RowSet all = RowSet::all(table.rowCount);
    const std::vector<PlotSeries> series = plotOperations(table, all, PlotKind::LatencyBySize);
    ASSERT_EQ(series.size(), 2U);
    EXPECT_THAT(series[0].points, Each(Pair(4096, 100'000)));
    EXPECT_THAT(series[1].points, Each(Pair(65536, 160'000)));
    EXPECT_EQ(rowsInPlotRange(table, all, PlotKind::LatencyBySize, 8192, 1e6).size(), 6400U);
}

}  // namespace
}  // namespace tracelane
