#pragma once

#include "core/view/lane.h"

// Lanes that show the values of a table's column.
namespace tracelane {

// Colours rows by their value in a column: a colour each for the commonest values, and grey for the rest.
class ValueColors {
public:
    ValueColors(const Table& table, Column column, const Job& job = {});

    [[nodiscard]] const std::vector<Category>& categories() const { return categories_; }
    [[nodiscard]] Lane recolor(Lane lane, const Job& job = {}) const;

private:
    Column column_;
    std::vector<Value> values_;  // Sorted. Value n has category n.
    std::vector<Category> categories_;
};

// Amounts become dots at their value. Names and identifiers become spans or instants, coloured and labelled by value.
// Rows without a value are left out. The table's rows must have a span. The lane has no id or group.
[[nodiscard]] Lane makeColumnLane(const TablePtr& table, const Column& column, const Job& job = {});

}  // namespace tracelane
