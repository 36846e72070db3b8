#pragma once

#include "core/view/table.h"

// From the rows of a table to the events that they were made from, and back. Both need Table::events.
namespace tracelane {

[[nodiscard]] RowSet eventsOfRows(const Trace& trace, const Table& table, const RowSet& rows, const Job& job = {});
[[nodiscard]] RowSet rowsWithEvents(const Table& table, const RowSet& events, const Job& job = {});

// Collects rows below a bound, in any order.
class RowCollector {
public:
    explicit RowCollector(std::size_t bound) : words_((bound + 63) / 64) {}

    void add(Row row)
    {
        if (row / 64 < words_.size())
            words_[row / 64] |= std::uint64_t{1} << (row % 64);
    }

    [[nodiscard]] RowSet take() { return RowSet(std::move(words_)); }

private:
    RowSet::Words words_;
};

}  // namespace tracelane
