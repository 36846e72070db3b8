#pragma once

#include "core/view/row_set.h"

#include <random>
#include <vector>

namespace tracelane::test {

// About nine in ten of the rows below `count`, ascending.
inline std::vector<Row> mostRows(std::size_t count, std::mt19937_64& random)
{
    std::vector<Row> rows;
    for (Row row = 0; row < count; ++row) {
        if (random() % 10 != 0)
            rows.push_back(row);
    }
    return rows;
}

// The smallest value that at least this many in ten thousand do not exceed.
template <typename T>
T naivePercentile(const std::vector<T>& sorted, std::size_t perTenThousand)
{
    std::size_t taken = 1;
    while (taken * 10'000 < sorted.size() * perTenThousand)
        ++taken;
    return sorted[taken - 1];
}

}  // namespace tracelane::test
