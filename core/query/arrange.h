#pragma once

#include "core/view/table.h"

namespace tracelane {

// The rows in a column's order: stable, and with nulls last in either direction.
[[nodiscard]] BigVector<Row> sortRows(const Column& column, const RowSet& rows, bool descending, const Job& job = {});

// A row for each value of `key`, by count descending: the key, `count`, and for each measure M the columns M_sum,
// M_mean, M_p50, M_p90, M_p99 and M_max.
[[nodiscard]] Table groupRows(const Table& table, const RowSet& rows, const Column& key,
                              std::span<const Column> measures, const Job& job = {});

}  // namespace tracelane
