#pragma once

#include "core/view/series_index.h"

namespace tracelane {

// A lane with the summaries that draw it at any zoom. Immutable.
class IndexedLane {
public:
    explicit IndexedLane(Lane described, const Job& job = {});

    [[nodiscard]] const Lane& lane() const { return lane_; }
    [[nodiscard]] const SeriesIndex& series(std::size_t which = 0) const { return series_[which]; }
    [[nodiscard]] std::size_t seriesCount() const { return series_.size(); }
    [[nodiscard]] int slotCount() const;

    // Whether items stand alone, so that a filter may leave some out. Part of a counter would be a false value.
    [[nodiscard]] bool isFilterable() const;

    // Whether each item is one event.
    [[nodiscard]] bool showsEvents() const;

    [[nodiscard]] std::string label(const LaneItem& item) const;  // As bytes.

    // The item that shows a row of the lane's table, looked for at the row's start and end.
    [[nodiscard]] std::optional<LaneItem> find(Row row) const;
    [[nodiscard]] std::optional<std::size_t> positionOf(Row row) const;

    // The item whose value holds at a time, in a Counter or a Chart.
    [[nodiscard]] std::optional<LaneItem> heldAt(TimeNs time, std::size_t which = 0) const;

private:
    Lane lane_;
    std::vector<SeriesIndex> series_;
};

using IndexedLanePtr = std::shared_ptr<const IndexedLane>;

// The same lane with only the items of these rows.
[[nodiscard]] Lane keepRows(Lane lane, const RowSet& rows, const Job& job = {});

// Calls visit(LaneItem) for the items in [first, last).
template <typename Visit>
void forEachItem(const LaneItems& items, std::size_t first, std::size_t last, const Job& job, Visit visit)
{
    std::array<LaneItem, 256> buffer;
    for (; first < last; first += buffer.size()) {
        job.checkStop();
        const std::span<LaneItem> batch(buffer.data(), std::min(buffer.size(), last - first));
        items.read(first, batch);
        for (const LaneItem& item : batch)
            visit(item);
    }
}

}  // namespace tracelane
