#pragma once

#include "core/view/lane.h"

#include "core/view/ink.h"
#include <array>
#include <limits>

namespace tracelane {

// Exact figures for a run of items.
struct Totals {
    std::size_t count = 0;
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();
    double sum = 0;

    void add(const Totals& other)
    {
        count += other.count;
        min = std::min(min, other.min);
        max = std::max(max, other.max);
        sum += other.sum;
    }
    void add(double value) { add({1, value, value, value}); }
};

// A pyramid of summaries over one series. Drawing descends it until a node is as narrow as a pixel, so a frame costs
// what its pixels cost. A node keeps only the parts that its kind of lane draws.
class SeriesIndex {
public:
    static constexpr std::size_t leafSize = 32;
    static constexpr std::size_t fanOut = 8;
    static constexpr int maskBits = 64;

    struct Starts {
        TimeNs first;
        TimeNs last;
    };

    // Of Spans and Chart.
    struct Reach {
        TimeNs end;
        std::uint64_t slotMask;  // The top bit stands for every slot from there to topSlot.
        std::uint16_t lowSlot;
        std::uint16_t topSlot;
    };

    // Of every kind but Instants and Spans.
    struct Values {
        double min;
        double max;
        double sum;
    };

    // Of Instants, Spans and Scatter: each ink's part of the items, in 255ths. An ink that occurs is never 0.
    using Shares = std::array<std::uint8_t, inkCount>;

    // A run of items taken as one. Parts that the lane's kind lacks are null.
    struct Node {
        std::size_t first = 0;
        std::size_t count = 0;
        Starts starts{};
        const Reach* reach = nullptr;
        const Values* values = nullptr;
        const Shares* shares = nullptr;
        std::uint64_t bands = 0;  // Of Scatter: which of 64 levels from min to max hold a point. See bandValue.

        [[nodiscard]] TimeNs end() const { return reach ? reach->end : starts.last; }
    };

    SeriesIndex(const Lane& lane, LaneItems items);
    void summarise(LaneKind kind, const Job& job);  // Call once, before the rest.
    void serialize(auto& archive) { archive(levels_); }

    [[nodiscard]] const LaneItems& items() const { return items_; }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] std::optional<Node> root() const;
    [[nodiscard]] int slotCount() const;
    [[nodiscard]] Ink ink(const LaneItem& item) const
    {
        return item.category < inks_.size() ? inks_[item.category] : 0;
    }
    [[nodiscard]] double bandValue(const Values& values, int band) const;

    [[nodiscard]] std::size_t firstAtOrAfter(TimeNs time) const;  // By start; size() if there is none.
    [[nodiscard]] std::pair<std::size_t, std::size_t> startingIn(TimeRange range) const;  // [first, last)
    [[nodiscard]] Totals totals(TimeRange starts) const;  // Only the count, for a kind without values.

    // Walks in order over all that may touch the range. take(Node) returns true if it has dealt with the whole node;
    // the items of the leaves that it declines go to visit(LaneItem), whether or not each touches the range.
    template <typename Take, typename Visit>
    void walk(TimeRange range, Take take, Visit visit) const
    {
        std::array<LaneItem, leafSize> buffer;
        if (!levels_.empty())
            descend(levels_.size() - 1, 0, range, take, visit, buffer);
    }

private:
    struct Level {
        std::size_t itemsPerNode = leafSize;
        BigVector<Starts> starts;
        BigVector<Reach> reach;
        BigVector<Values> values;
        BigVector<Shares> shares;
        BigVector<std::uint64_t> bands;
    };
    friend TRACELANE_STORED(Level, itemsPerNode, starts, reach, values, shares, bands)

        [[nodiscard]] Node node(std::size_t depth, std::size_t at) const
    {
        const Level& level = levels_[depth];
        const std::size_t first = at * level.itemsPerNode;
        return {first,
                std::min(level.itemsPerNode, size() - first),
                level.starts[at],
                level.reach.empty() ? nullptr : &level.reach[at],
                level.values.empty() ? nullptr : &level.values[at],
                level.shares.empty() ? nullptr : &level.shares[at],
                level.bands.empty() ? 0 : level.bands[at]};
    }

    template <typename Take, typename Visit>
    // Recursive: as deep as the pyramid, ten levels at most.
    void descend(std::size_t depth, std::size_t at, TimeRange range, Take& take, Visit& visit,
                 std::array<LaneItem, leafSize>& buffer) const
    {
        const Node here = node(depth, at);
        if (here.starts.first > range.end || here.end() < range.start || take(here))
            return;
        if (depth == 0) {
            const std::span<LaneItem> leaf(buffer.data(), here.count);
            items_.read(here.first, leaf);
            for (const LaneItem& item : leaf)
                visit(item);
            return;
        }
        const std::size_t last = std::min((at + 1) * fanOut, levels_[depth - 1].starts.size());
        for (std::size_t child = at * fanOut; child < last; ++child)
            descend(depth - 1, child, range, take, visit, buffer);
    }

    void addLevel(LaneKind kind, std::size_t itemsPerNode);
    void summariseLeaf(std::size_t at, std::span<const LaneItem> items);
    void summariseChildren(std::size_t depth, std::size_t at);
    [[nodiscard]] double warp(double value) const;

    LaneItems items_;
    std::vector<Ink> inks_;
    bool logAxis_;
    std::vector<Level> levels_;  // Leaves first.
};

}  // namespace tracelane
