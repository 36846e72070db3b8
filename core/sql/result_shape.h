#pragma once

#include "core/view/lane.h"

// What the columns of a query's result say about its rows, so that it can be drawn like any other table.
namespace tracelane {

// Sets Table::span if every row has a time, and Table::operation if there is a duration or a size.
[[nodiscard]] Table withPlacesAndOperations(Table result, const Job& job = {});

// Spans or instants, named by a column of text; or, for instants with an amount, dots at that amount. Needs a span.
[[nodiscard]] Lane makeResultLane(const TablePtr& result, const std::string& title, const Job& job = {});

}  // namespace tracelane
