#pragma once

#include "core/document/presentation.h"

namespace tracelane {

// What a user has selected: areas of the timeline, rows of one table, or both.
struct Selection {
    struct Area {
        TimeRange range;
        std::vector<std::string> laneIds;  // Empty for every lane.
    };

    std::vector<Area> areas;
    TablePtr table;  // Of `rows`; null if there are none.
    RowSet rows;
    std::vector<std::shared_ptr<const IndexedLane>> madeLanes;  // Any that the areas name and the presentation lacks.

    [[nodiscard]] bool empty() const { return areas.empty() && rows.empty(); }
};

// The rows of any table that a selection stands for.
// Event table: the events on the areas' lanes, and the events that selected rows and lane items were made from.
// Other tables: their own selected rows, or the rows that own the selected events; and the rows that start in an area.
[[nodiscard]] RowSet selectedRows(const Presentation& presentation, const Selection& selection, const Table& table,
                                  const Job& job = {});

// The areas, and the stretch from the first selected row to the last.
[[nodiscard]] PickedTime selectedTime(const Selection& selection);

}  // namespace tracelane
