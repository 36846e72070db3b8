#pragma once

#include "core/query/filter_syntax.h"

namespace tracelane {

// A filter, or a part of one, as it applies to the rows of one type.
struct RowPredicate {
    // Removes the rows that do not match from an ascending list. Unset where the answer is the same for every row.
    std::function<void(std::vector<Row>& rows, CellBatch& scratch)> narrow;
    bool constant = false;

    [[nodiscard]] bool canMatch() const { return narrow || constant; }
};

// One for each of the table's row types, or a single one if it has none. Tests of the type, and of columns that it
// lacks, are folded away. The predicates refer to the syntax tree.
[[nodiscard]] std::vector<RowPredicate> bindToRowTypes(const Filter::Node& root, const Table& table);

}  // namespace tracelane
