#pragma once

#include "core/view/table.h"

namespace tracelane {

// A stretch of time with steady work, and the operations that started in it.
struct LoadStretch {
    TimeRange range;  // Without its end.
    std::size_t count = 0;
    double meanDepth = 0;
    std::uint16_t category = 0;  // The commonest.

    [[nodiscard]] double perSecond() const
    {
        return 1e9 * static_cast<double>(count) / static_cast<double>(range.duration());
    }
};

// When a row of a table of operations was in flight. None if it is unpaired.
[[nodiscard]] std::optional<TimeRange> flightOf(const Table& table, Row row);

// Cuts the time of these operations into a few hundred stretches with equally many, in order. Idle time, and runs too
// short to have a rate, are in none.
[[nodiscard]] std::vector<LoadStretch> loadStretches(const Table& table, const RowSet& rows, const Job& job = {});

}  // namespace tracelane
