#pragma once

#include "core/query/filter_syntax.h"

namespace tracelane {

// A filter, or a part of one, as it applies to the rows of one table or the events of one type.
struct RowPredicate {
    std::function<bool(Row)> test;  // Unset where the answer is the same for every row.
    bool constant = false;
    bool readsPayload = false;

    [[nodiscard]] bool operator()(Row row) const { return test ? test(row) : constant; }
    [[nodiscard]] bool canMatch() const { return test || constant; }
};

// The predicates refer to the syntax tree and the table. A name that the table lacks matches nothing.
[[nodiscard]] RowPredicate bindToColumns(const Filter::Node& root, const Table& table);

// For the event table, by TypeId. Tests of the type and of fields that it lacks are folded away.
[[nodiscard]] std::vector<RowPredicate> bindToEventTypes(const Filter::Node& root, const Table& table);

}  // namespace tracelane
