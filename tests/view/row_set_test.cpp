#include "core/view/row_set.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

namespace tracelane {
namespace {

using NaiveRows = std::set<Row>;

std::pair<RowSet, NaiveRows> randomRowSet(std::mt19937& random)
{
    const Row first = random() % 1500;
    const Row last = first + random() % 1500;
    const unsigned oneIn = 1U << random() % 9;
    std::vector<Row> rows;
    for (Row row = first; row < last; ++row) {
        if (random() % oneIn == 0)
            rows.push_back(row);
    }
    return {oneIn == 1 ? RowSet::range(first, last) : RowSet::of(rows), NaiveRows(rows.begin(), rows.end())};
}

void expectSameRows(const RowSet& rows, const NaiveRows& naive)
{
    ASSERT_EQ(rows.size(), naive.size());
    NaiveRows visited;
    rows.forEach([&](Row row) { visited.insert(row); });
    ASSERT_TRUE(visited == naive);
    std::size_t position = 0;
    for (const Row row : naive) {
        ASSERT_EQ(rows.at(position), row);
        ASSERT_EQ(rows.rank(row), position++);
    }
    for (Row probe = 0; probe < 3100; probe += 61) {
        const auto after = naive.lower_bound(probe);
        const auto beyond = naive.upper_bound(probe);
        ASSERT_EQ(rows.next(probe).value_or(noRow), after == naive.end() ? noRow : *after);
        ASSERT_EQ(rows.previous(probe).value_or(noRow), beyond == naive.begin() ? noRow : *std::prev(beyond));
    }
}

TEST(RowSet, AgreesWithAnOrdinarySet)
{
    std::mt19937 random(11);
    for (int round = 0; round < 60; ++round) {
        const auto [left, naiveLeft] = randomRowSet(random);
        const auto [right, naiveRight] = randomRowSet(random);
        NaiveRows both;
        NaiveRows onlyLeft;
        NaiveRows either = naiveRight;
        for (const Row row : naiveLeft) {
            (naiveRight.contains(row) ? both : onlyLeft).insert(row);
            either.insert(row);
        }
        expectSameRows(left, naiveLeft);
        expectSameRows(left & right, both);
        expectSameRows(left | right, either);
        expectSameRows(left - right, onlyLeft);
        EXPECT_TRUE(((left - right) | (left & right)) == left);
    }
}

}  // namespace
}  // namespace tracelane
