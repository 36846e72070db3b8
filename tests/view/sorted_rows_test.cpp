#include "core/view/sorted_rows.h"

#include <gtest/gtest.h>
#include <random>

namespace tracelane {
namespace {

TEST(SortedRows, GiveBackWhatWasAddedHoweverFarApart)
{
    std::mt19937 random(11);
    for (const std::uint32_t widestGap : {1U, 3U, 2000U, 70'000U, 5'000'000U}) {
        std::vector<Row> expected;
        for (std::uint64_t row = 0; row < noRow && expected.size() < 100'000;) {
            expected.push_back(static_cast<Row>(row));
            row += expected.size() < 100 ? 1 : 1 + random() % widestGap;
        }
        expected.push_back(noRow - 1);

        SortedRows rows;
        for (const Row row : expected)
            rows.add(row);
        ASSERT_EQ(rows.size(), expected.size());
        for (std::size_t at = 0; at < expected.size(); ++at)
            ASSERT_EQ(rows[at], expected[at]) << "at " << at << " with gaps up to " << widestGap;
    }
}

}  // namespace
}  // namespace tracelane
