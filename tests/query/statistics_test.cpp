#include "core/query/plots.h"
#include "core/query/statistics.h"
#include "core/readers/reader.h"
#include "tests/query/random_rows.h"
#include "tests/support/files.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace tracelane {
namespace {

void expectDistributionOf(const Distribution& found, std::vector<std::int64_t> values)
{
    std::ranges::sort(values);
    ASSERT_EQ(found.count, values.size());
    const auto at = [&](std::size_t share) { return test::naivePercentile(values, share); };
    EXPECT_EQ((std::vector{found.min, found.p50, found.p90, found.p99, found.p999, found.p9999, found.max}),
              (std::vector{values.front(), at(5000), at(9000), at(9900), at(9990), at(9999), values.back()}));
    EXPECT_DOUBLE_EQ(found.mean,
                     std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()));
}

TEST(Distribution, HasNearestRankPercentiles)
{
    std::mt19937_64 random(1);
    for (const std::size_t count : {1, 2, 3, 10, 99, 100, 101, 1000, 10'000, 10'001}) {
        for (const std::uint64_t spread : {1, 3, 1'000'000'000}) {
            std::vector<std::int64_t> values(count);
            std::ranges::generate(values, [&] { return static_cast<std::int64_t>(random() % spread) - 1; });
            std::vector<std::int64_t> scratch = values;
            expectDistributionOf(distributionOf(scratch), values);
        }
    }
    EXPECT_EQ(distributionOf({}).count, 0U);
}

TEST(Distribution, ARankIsSelectedWhateverTheOrder)
{
    std::mt19937_64 random(3);
    const std::vector<std::function<std::int64_t(std::int64_t)>> shapes{
        [](std::int64_t at) { return at; }, [](std::int64_t at) { return -at; },
        [](std::int64_t at) { return std::min(at, 200 - at); }, [](std::int64_t at) { return at % 3; },
        [&](std::int64_t) { return static_cast<std::int64_t>(random()); }};
    for (const auto& shape : shapes) {
        std::vector<std::int64_t> values(200);
        std::ranges::generate(values, [&, at = 0]() mutable { return shape(at++); });
        std::vector<std::int64_t> sorted = values;
        std::ranges::sort(sorted);
        for (std::size_t rank = 0; rank < values.size(); ++rank) {
            std::vector<std::int64_t> selected = values;
            ASSERT_EQ(selectRank(selected, rank), sorted[rank]);
            ASSERT_EQ(std::ranges::min(std::span(selected).subspan(rank)), sorted[rank]);
            ASSERT_EQ(std::ranges::max(std::span(selected).first(rank + 1)), sorted[rank]);
        }
    }
}

TEST(Distribution, TheMeanOfHugeValuesDoesNotOverflow)
{
    std::vector<std::int64_t> values{INT64_MAX, INT64_MAX, INT64_MAX, -INT64_MAX};
    EXPECT_DOUBLE_EQ(distributionOf(values).mean, 0x1p62);
}

TEST(EventStatistics, CountsTypesAndThreadsMostFrequentFirst)
{
    const TracePtr trace = readTrace(test::sourcePath("resources/samples/bench-6.1.data"));
    std::mt19937_64 random(2);
    const std::vector<Row> rows = test::mostRows(trace->size(), random);
    std::map<TypeId, std::uint64_t> byType;
    std::map<ThreadId, std::uint64_t> byThread;
    for (const Row row : rows) {
        ++byType[trace->typeId(row)];
        ++byThread[trace->threadId(row)];
    }

    const EventStatistics found = eventStatistics(*trace, RowSet::of(rows));
    EXPECT_EQ(found.count, rows.size());
    EXPECT_EQ(found.range, (TimeRange{trace->time(rows.front()), trace->time(rows.back())}));
    EXPECT_EQ(std::map(found.byType.begin(), found.byType.end()), byType);
    EXPECT_EQ(std::map(found.byThread.begin(), found.byThread.end()), byThread);
    EXPECT_TRUE(std::ranges::is_sorted(found.byType, std::greater(), [](const auto& entry) { return entry.second; }));
    EXPECT_FALSE(eventStatistics(*trace, {}).range);
}

// Reads, writes and flushes, one each microsecond, over two pieces of parallel work. No row is a discard.
class OperationsTest : public testing::Test {
protected:
    OperationsTest()
    {
        std::mt19937_64 random(3);
        for (Operation& operation : operations) {
            operation.category = static_cast<std::uint16_t>(random() % 3);
            if (operation.category != 2)
                operation.bytes = 4096 * (1 + random() % 128);
            if (random() % 20 != 0) {
                operation.latency = static_cast<TimeNs>(1 + random() % (std::uint64_t{1000} << random() % 16));
                operation.depth = static_cast<std::uint32_t>(1 + random() % 32);
            }
        }
        for (Row row = 0; row < operations.size(); row += 1 + random() % 20)
            rows.push_back(row);
        table.categories = {{"read"}, {"write"}, {"flush"}, {"discard"}};
        table.operation = [this](Row row) { return operations[row]; };
        table.span = [this](Row row) {
            return TimeRange{row * 1000, row * 1000 + operations[row].latency.value_or(0)};
        };
    }

    [[nodiscard]] std::vector<Operation> operationsOf(const std::string& label) const
    {
        std::vector<Operation> chosen;
        for (const Row row : rows) {
            if (label == "All" || table.categories[operations[row].category].label == label)
                chosen.push_back(operations[row]);
        }
        return chosen;
    }

    [[nodiscard]] std::vector<std::int64_t> latenciesOf(const std::string& label) const
    {
        std::vector<std::int64_t> latencies;
        for (const Operation& operation : operationsOf(label)) {
            if (operation.latency)
                latencies.push_back(*operation.latency);
        }
        return latencies;
    }

    [[nodiscard]] std::vector<PlotSeries> plot(PlotKind kind) const
    {
        return plotOperations(table, RowSet::of(rows), kind);
    }

    std::vector<Operation> operations = std::vector<Operation>(90'000);
    std::vector<Row> rows;
    Table table;
};

TEST_F(OperationsTest, StatisticsEqualPlainSums)
{
    table.activeTime = [](const RowSet& some, const PickedTime&) { return static_cast<TimeNs>(some.size()) * 500; };
    const std::vector<OperationStatistics> found = operationStatistics(table, RowSet::of(rows));
    ASSERT_EQ(found.size(), 4U);
    EXPECT_EQ(found[0].label, "All");
    for (const OperationStatistics& line : found) {
        std::uint64_t bytes = 0;
        for (const Operation& operation : operationsOf(line.label))
            bytes += operation.bytes.value_or(0);
        EXPECT_EQ(line.count, operationsOf(line.label).size());
        EXPECT_EQ(line.bytes, bytes);
        EXPECT_DOUBLE_EQ(line.perSecond.value_or(0), 2e6);
        EXPECT_EQ(line.bytesPerSecond.has_value(), line.label != "flush");
        EXPECT_DOUBLE_EQ(line.bytesPerSecond.value_or(0),
                         2e6 * static_cast<double>(bytes) / static_cast<double>(line.count));
        expectDistributionOf(line.latency, latenciesOf(line.label));
    }
}

TEST_F(OperationsTest, WithoutAnActiveTimeRatesSpanFirstStartToLastEnd)
{
    TimeNs end = 0;
    for (const Row row : rows)
        end = std::max(end, table.span(row).end);
    EXPECT_EQ(operationStatistics(table, RowSet::of(rows))[0].activeNs, end);
    EXPECT_FALSE(operationStatistics(table, {})[0].perSecond);
}

TEST(Statistics, ThroughputIsOfWhatIsKnown)
{
    RecordTable<Operation> operations(
        {{.latency = 1, .bytes = 4096}, {.bytes = 1 << 20, .hasStart = false}, {.latency = 1, .lacksBytes = true}});
    operations.table.operation = operations.perRow(std::identity());
    operations.table.activeTime = [](const RowSet&, const PickedTime&) { return TimeNs{1'000'000'000}; };

    const OperationStatistics sized = operationStatistics(operations.table, RowSet::all(2))[0];
    EXPECT_EQ(sized.bytes, 4096 + (1 << 20));
    EXPECT_EQ(sized.bytesPerSecond, 4096);
    const OperationStatistics all = operationStatistics(operations.table, RowSet::all(3))[0];
    EXPECT_EQ(all.bytes, 0);
    EXPECT_FALSE(all.bytesPerSecond);
}

TEST_F(OperationsTest, HistogramBinsHoldWhatLiesBetweenTheirEdges)
{
    const std::vector<PlotSeries> all = plot(PlotKind::LatencyHistogram);
    ASSERT_EQ(all.size(), 3U);
    for (const PlotSeries& series : all) {
        const std::vector<std::int64_t> latencies = latenciesOf(series.category.label);
        double total = 0;
        for (std::size_t bin = 0; bin + 1 < series.points.size(); ++bin) {
            const auto isInside = [&](double ns) {
                return series.points[bin].first <= ns && ns < series.points[bin + 1].first;
            };
            EXPECT_EQ(series.points[bin].second, std::ranges::count_if(latencies, isInside));
            total += series.points[bin].second;
        }
        EXPECT_EQ(total, latencies.size());
    }
}

TEST_F(OperationsTest, TheTailIsTheShareThatTookAtLeastThatLong)
{
    const PlotSeries reads = plot(PlotKind::LatencyTail).at(0);
    const std::vector<std::int64_t> latencies = latenciesOf("read");
    for (const auto& point : reads.points) {
        const auto asSlow = std::ranges::count_if(latencies, [&](double ns) { return ns >= point.first; });
        EXPECT_DOUBLE_EQ(point.second, static_cast<double>(asSlow) / static_cast<double>(latencies.size()));
    }
    EXPECT_EQ(reads.points.front().second, 1);
    EXPECT_EQ(reads.points.back().first, std::ranges::max(latencies));
    EXPECT_LT(reads.points.size(), 400U);
}

TEST_F(OperationsTest, SizesFallInPowersOfTwo)
{
    const std::vector<PlotSeries> all = plot(PlotKind::Sizes);
    ASSERT_EQ(all.size(), 2U);
    ASSERT_EQ(all[1].points.size(), 8U);
    for (const auto& point : all[1].points) {
        EXPECT_EQ(point.second, std::ranges::count_if(operationsOf("write"), [&](const Operation& operation) {
                      const auto bytes = static_cast<double>(*operation.bytes);
                      return point.first <= bytes && bytes < 2 * point.first;
                  }));
    }
}

TEST_F(OperationsTest, ThinningKeepsEachDepthsExtremes)
{
    const auto extremes = [](const std::vector<std::pair<double, double>>& points) {
        std::map<double, std::pair<double, double>> byDepth;
        for (const auto& [depth, latency] : points) {
            auto& [least, most] = byDepth.try_emplace(depth, latency, latency).first->second;
            least = std::min(least, latency);
            most = std::max(most, latency);
        }
        return byDepth;
    };
    std::vector<std::pair<double, double>> every;
    for (const Operation& operation : operationsOf("read")) {
        if (operation.latency)
            every.emplace_back(*operation.depth, *operation.latency);
    }
    const PlotSeries reads = plot(PlotKind::LatencyByDepth).at(0);
    EXPECT_EQ(extremes(reads.points), extremes(every));
    EXPECT_LE(reads.points.size(), 512U);
}

TEST_F(OperationsTest, ARangeOnAPlotPicksItsRows)
{
    std::vector<Row> expected = rows;
    std::erase_if(expected,
                  [&](Row row) { return operations[row].latency < 2000 || operations[row].latency > 50'000; });
    EXPECT_TRUE(rowsInPlotRange(table, RowSet::of(rows), PlotKind::LatencyTail, 2000, 50'000) == RowSet::of(expected));
}

}  // namespace
}  // namespace tracelane
