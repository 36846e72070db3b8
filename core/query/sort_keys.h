#pragma once

#include "core/view/table.h"

namespace tracelane {

// A row with its value in one column, reduced to numbers that order as the values do.
struct SortKey {
    enum Kind : std::uint32_t { Negative, Natural, Real, Text, Null };

    std::uint64_t order;
    Row row;
    Kind kind;

    [[nodiscard]] bool sameValue(const SortKey& other) const { return kind == other.kind && order == other.order; }
};

// Stable, with nulls last. Each value is computed once.
[[nodiscard]] BigVector<SortKey> sortedKeys(const Column& column, const RowSet& rows, bool descending, const Job& job);

}  // namespace tracelane
