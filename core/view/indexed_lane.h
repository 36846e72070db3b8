#pragma once

#include "core/view/heat_index.h"
#include "core/view/series_index.h"

#include <atomic>

namespace tracelane {

// A lane with the summaries that draw it at any zoom, which are made when first needed. Safe from any thread.
class IndexedLane {
public:
    // With a cache, the summaries are kept there under a name that stands for these very items.
    explicit IndexedLane(Lane described, ResultCache* cache = nullptr, std::string cacheName = {});

    // series(), heat() and heldAt() do this themselves, but cannot be stopped. The UI thread calls them only after it.
    void summarise(const Job& job = {}) const;
    [[nodiscard]] bool isSummarised() const { return isSummarised_; }

    [[nodiscard]] const Lane& lane() const { return lane_; }
    [[nodiscard]] const LaneItems& items() const { return lane_.series.front().items; }
    [[nodiscard]] const SeriesIndex& series(std::size_t which = 0) const;
    [[nodiscard]] std::size_t seriesCount() const { return lane_.series.size(); }
    [[nodiscard]] const HeatIndex& heat() const;  // Of a HeatMap.

    // How deep its spans are stacked, judged from a sample: enough to choose a height before it is summarised.
    [[nodiscard]] int usualSlotCount() const { return usualSlotCount_; }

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
    ResultCache* cache_;
    std::string cacheName_;
    int usualSlotCount_ = 1;
    mutable Once summarising_;
    mutable std::atomic<bool> isSummarised_ = false;
    mutable std::vector<SeriesIndex> series_;
    mutable std::optional<HeatIndex> heat_;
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
