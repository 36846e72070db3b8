#pragma once

#include "core/view/table.h"

namespace tracelane {

enum class LaneKind : std::uint8_t {
    Instants,
    Spans,    // Stacked by slot. Spans of one slot do not overlap.
    Counter,  // One series. A value holds from its start until the next item's.
    Scatter,  // A point at (start, value).
    Rate,     // One series of amounts at their start, drawn as their sum per second: IOPS, throughput.
    HeatMap,  // How many items there are at each time and value, on a logarithmic axis.
    Chart,  // Named series with a legend. A value holds over [start, end], or until the next item's if they are equal.
};

struct LaneItem {
    TimeNs start = 0;
    TimeNs end = 0;  // Equal to start where there is no duration.
    double value = 0;
    Row row = noRow;             // In Lane::table.
    std::uint16_t slot = 0;      // Which row of a Spans lane.
    std::uint16_t category = 0;  // Into Lane::categories.
};

// Items in order of start, computed when asked for so that they take no memory. Safe from any thread.
class LaneItems {
public:
    LaneItems() = default;

    // get(index) gives a LaneItem and must be quick.
    template <typename Get>
    LaneItems(std::size_t count, Get get)
        : count_(count), read_([get = std::move(get)](std::size_t first, std::span<LaneItem> out) {
              for (LaneItem& item : out)
                  item = get(first++);
          })
    {
    }

    explicit LaneItems(std::vector<LaneItem> items);

    [[nodiscard]] std::size_t size() const { return count_; }
    void read(std::size_t first, std::span<LaneItem> out) const { read_(first, out); }
    [[nodiscard]] LaneItem operator[](std::size_t index) const
    {
        LaneItem item;
        read_(index, {&item, 1});
        return item;
    }

    // The first of [low, high) that starts at a time or later; `high` if there is none.
    [[nodiscard]] std::size_t firstAtOrAfter(TimeNs time, std::size_t low, std::size_t high) const;

private:
    std::size_t count_ = 0;
    std::function<void(std::size_t, std::span<LaneItem>)> read_;
};

struct Series {
    std::string name;         // For a Chart's legend.
    std::uint16_t color = 0;  // For a Counter, Rate or Chart; see Category.
    LaneItems items;
    bool hiddenByDefault = false;
};

// Something to draw. An analysis describes it; the per-pixel summaries are made from this description.
struct Lane {
    std::string id;     // Unique, and the same in every recording that has this lane: "ufs/0/commands".
    std::string group;  // The heading that it stands under: "UFS".
    std::string title;
    std::string help;
    LaneKind kind = LaneKind::Instants;
    Unit unit = Unit::Number;  // Of the values, as drawn.
    bool logAxis = false;
    bool collapsedByDefault = false;  // A group starts collapsed if all its lanes say so.

    std::vector<Series> series;  // One, except in a Chart.
    std::vector<Category> categories;

    // What the items' rows refer to, for hover, selection and filters. May be null.
    TablePtr table;

    // Text for an item, as bytes. If unset, its category's label.
    std::function<std::string(const LaneItem&)> label;

    std::optional<CpuId> cpu;  // Draws that CPU's losses, and stands beside that CPU's other lanes.
};

// Gives each span the lowest slot that is free at its start. Spans come in order of start.
class SlotPacker {
public:
    static constexpr std::uint16_t slotLimit = 256;  // Past this, spans share the last slot.

    std::uint16_t place(TimeRange span)
    {
        std::size_t slot = 0;
        while (slot < busyUntil_.size() && busyUntil_[slot] > span.start)
            ++slot;
        if (slot == busyUntil_.size() && slot < slotLimit)
            busyUntil_.push_back(span.end);
        slot = std::min<std::size_t>(slot, slotLimit - 1);
        busyUntil_[slot] = std::max(busyUntil_[slot], span.end);
        return static_cast<std::uint16_t>(slot);
    }

private:
    std::vector<TimeNs> busyUntil_;
};

}  // namespace tracelane
