#pragma once

#include "core/document/presentation.h"

#include <set>

namespace tracelane {

// What one filter and the event types' check boxes leave of every table that the window shows.
struct Matches {
    std::map<const Table*, RowSet> rows;  // A table that is not here keeps all its rows.
    std::optional<RowSet> shownEvents;    // Those whose type is not hidden, whatever the filter. None if all are.
    std::string error;                    // Why the filter was left out, if it fits no table.
};

// A table that the filter does not fit keeps the rows that have a matching event. If it does not fit the event table,
// the matching events are those of the matching rows of the tables that it does fit.
[[nodiscard]] Matches findMatches(const Presentation& presentation, const Filter& filter,
                                  const std::set<std::string>& hiddenTypes, const Job& job = {});

}  // namespace tracelane
