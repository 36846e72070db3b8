#include "core/query/arrange.h"
#include "tests/query/random_rows.h"

#include <algorithm>
#include <atomic>
#include <gtest/gtest.h>
#include <map>
#include <numeric>

namespace tracelane {
namespace {

using MakeCell = Value (*)(std::uint64_t random);

const std::pair<const char*, MakeCell> cellMakers[] = {
    {"few numbers", [](std::uint64_t random) { return Value(random % 5); }},
    {"one number", [](std::uint64_t) { return Value(7); }},
    {"any signed", [](std::uint64_t random) { return Value(static_cast<std::int64_t>(random)); }},
    {"both signs",
     [](std::uint64_t random) { return random % 2 ? Value(random) : Value(-static_cast<int>(random % 9)); }},
    {"reals",
     [](std::uint64_t random) {
         return random % 3 ? Value(static_cast<double>(random % 99) / 4 - 9) : Value(random % 7);
     }},
    {"text",
     [](std::uint64_t random) { return Value(std::string(random % 12, 'a') + static_cast<char>(random >> 8)); }},
    {"unique text", [](std::uint64_t random) { return Value("prefix of some length " + std::to_string(random)); }},
    {"text and numbers",
     [](std::uint64_t random) { return random % 2 ? Value(random % 7) : Value(std::to_string(random % 7)); }},
};

Column randomColumn(MakeCell make, std::size_t count, std::mt19937_64& random)
{
    const auto cells = std::make_shared<std::vector<Value>>();
    while (cells->size() < count)
        cells->push_back(random() % 11 == 0 ? Value() : make(random()));
    return {.name = "m", .get = [cells](Row row) { return (*cells)[row]; }};
}

void expectSortedNaively(const Column& column, std::vector<Row> rows, bool descending, const char* what)
{
    const BigVector<Row> order = sortRows(column, RowSet::of(rows), descending);
    std::ranges::stable_sort(rows, [&](Row leftRow, Row rightRow) {
        const Value left = column.get(leftRow);
        const Value right = column.get(rightRow);
        if (left.isNull() || right.isNull())
            return !left.isNull();
        return descending ? right < left : left < right;
    });
    EXPECT_TRUE(std::ranges::equal(order, rows)) << what << (descending ? ", descending, " : ", ") << rows.size();
}

TEST(SortRows, EqualsAStableSortWithNullsLast)
{
    std::mt19937_64 random(1);
    for (const auto& [what, make] : cellMakers) {
        for (const std::size_t count : {0, 1, 2, 1500}) {
            const Column column = randomColumn(make, count, random);
            expectSortedNaively(column, test::mostRows(count, random), false, what);
            expectSortedNaively(column, test::mostRows(count, random), true, what);
        }
    }
}

TEST(SortRows, RanksTextAcrossPiecesOfParallelWork)
{
    std::mt19937_64 random(2);
    std::vector<Row> rows;
    for (Row row = 0; row < 400'000; row += 1 + random() % 200)
        rows.push_back(row);
    const Column column{.get = [](Row row) { return Value(std::to_string(row * 2'654'435'761U % 3000)); }};
    expectSortedNaively(column, rows, false, "text");
    expectSortedNaively(column, rows, true, "text");
}

TEST(SortRows, HandlesRowsThatAreInOrderAlready)
{
    const Column column{.get = [](Row row) { return row % 3 == 1 ? Value() : Value(static_cast<int>(row / 2) - 2); }};
    for (const bool descending : {false, true}) {
        expectSortedNaively(column, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, descending, "rising, with nulls");
        expectSortedNaively(column, {5, 6, 8, 9, 11, 12, 14, 15}, descending, "rising, with ties");
    }
}

TEST(SortRows, IsStableOverMoreThanAMillionRows)
{
    constexpr Row count = 1'100'000;
    const BigVector<Row> order =
        sortRows({.get = [](Row row) { return Value(row % 1000); }}, RowSet::all(count), false);
    ASSERT_EQ(order.size(), count);
    for (Row at = 0; at < count; ++at)
        ASSERT_EQ(order[at], at % 1100 * 1000 + at / 1100);
}

TEST(SortRows, StopsSoonAfterBeingAsked)
{
    std::stop_source stop;
    std::atomic<std::size_t> reads = 0;
    const Column column{.get = [&](Row row) {
        ++reads;
        stop.request_stop();
        return Value(row);
    }};
    setWorkerCount(2);
    EXPECT_THROW(static_cast<void>(sortRows(column, RowSet::all(2'000'000), true, {stop.get_token()})), Cancelled);
    setWorkerCount(0);
    EXPECT_LT(reads, 200'000U);
}

TEST(GroupRows, EqualsANaiveGrouping)
{
    std::mt19937_64 random(3);
    constexpr std::size_t count = 3000;
    const Column measure = randomColumn(
        [](std::uint64_t bits) { return Value(static_cast<std::int64_t>(bits % 100'000) - 500); }, count, random);
    for (const auto& [what, make] : cellMakers) {
        Column key = randomColumn(make, count, random);
        key.name = "key";
        const std::vector<Row> rows = test::mostRows(count, random);
        std::map<Value, std::size_t> counts;
        std::map<Value, std::vector<std::int64_t>> measured;
        for (const Row row : rows) {
            ++counts[key.get(row)];
            if (!measure.get(row).isNull())
                measured[key.get(row)].push_back(measure.get(row).integer());
        }

        const Table groups = groupRows({}, RowSet::of(rows), key, {&measure, 1});
        ASSERT_EQ(groups.rowCount, counts.size()) << what;
        for (Row row = 0; row < std::min<std::size_t>(groups.rowCount, 100); ++row) {
            const auto cell = [&](const char* name) { return groups.findColumn(name)->get(row); };
            std::vector<std::int64_t>& values = measured[cell("key")];
            std::ranges::sort(values);
            EXPECT_TRUE(cell("count") == counts[cell("key")]) << what;
            EXPECT_TRUE(row == 0 || cell("count") <= groups.columns[1].get(row - 1)) << what;
            ASSERT_EQ(cell("m_sum").isNull(), values.empty()) << what;
            if (values.empty())
                continue;
            const std::int64_t sum = std::accumulate(values.begin(), values.end(), std::int64_t{0});
            EXPECT_EQ(cell("m_sum").integer(), sum);
            EXPECT_DOUBLE_EQ(cell("m_mean").real(), static_cast<double>(sum) / static_cast<double>(values.size()));
            for (const auto& [name, share] :
                 {std::pair{"m_p50", 5000}, {"m_p90", 9000}, {"m_p99", 9900}, {"m_max", 10'000}})
                EXPECT_EQ(cell(name).integer(), test::naivePercentile(values, share)) << what << ' ' << name;
        }
    }
}

}  // namespace
}  // namespace tracelane
