#include "core/view/series_index.h"

#include <bit>
#include <cmath>

namespace tracelane {
namespace {

constexpr std::size_t leavesPerTask = 2048;
constexpr int topMaskBit = SeriesIndex::maskBits - 1;
constexpr std::size_t wholeShare = 255;

// Sorts values into the 64 levels between two of them.
class Bander {
public:
    Bander(double low, double high) : low_(low), bandsPerUnit_(high > low ? topMaskBit / (high - low) : 0) {}

    [[nodiscard]] std::uint64_t bit(double value) const
    {
        const double band = (value - low_) * bandsPerUnit_ + 0.5;
        return std::uint64_t{1} << (band >= 1 ? static_cast<int>(std::min<double>(band, topMaskBit)) : 0);
    }

private:
    double low_;
    double bandsPerUnit_;
};

void extendReach(SeriesIndex::Reach& reach, const SeriesIndex::Reach& other)
{
    reach = {std::max(reach.end, other.end), reach.slotMask | other.slotMask, std::min(reach.lowSlot, other.lowSlot),
             std::max(reach.topSlot, other.topSlot)};
}

SeriesIndex::Reach reachOf(const LaneItem& item)
{
    return {std::max(item.start, item.end), std::uint64_t{1} << std::min<int>(item.slot, topMaskBit), item.slot,
            item.slot};
}

// Rounds to the nearest, but never down to nothing.
SeriesIndex::Shares sharesOf(const std::array<std::size_t, inkCount>& weights, std::size_t total)
{
    SeriesIndex::Shares shares{};
    const float scale = static_cast<float>(wholeShare) / static_cast<float>(total);
    for (std::size_t ink = 0; ink < inkCount; ++ink) {
        if (weights[ink] > 0)
            shares[ink] = static_cast<std::uint8_t>(std::max(1.0F, static_cast<float>(weights[ink]) * scale + 0.49F));
    }
    return shares;
}

}  // namespace

SeriesIndex::SeriesIndex(const Lane& lane, LaneItems items) : items_(std::move(items)), logAxis_(lane.logAxis)
{
    for (const Category& category : lane.categories)
        inks_.push_back(inkOf(category.color));
}

void SeriesIndex::summarise(LaneKind kind, const Job& job)
{
    if (size() == 0)
        return;

    // A chart has many series of few items, so its frames gain more from small leaves than its memory loses.
    const std::size_t perLeaf = kind == LaneKind::Chart ? leafSize / fanOut : leafSize;
    addLevel(kind, perLeaf);
    const std::size_t leaves = levels_[0].starts.size();
    parallelFor((leaves + leavesPerTask - 1) / leavesPerTask, job, [&](std::size_t task) {
        std::array<LaneItem, leafSize> buffer;
        for (std::size_t at = task * leavesPerTask; at < std::min(leaves, (task + 1) * leavesPerTask); ++at) {
            const std::span<LaneItem> leaf(buffer.data(), std::min(perLeaf, size() - at * perLeaf));
            items_.read(at * perLeaf, leaf);
            summariseLeaf(at, leaf);
        }
    });
    while (levels_.back().starts.size() > 1) {
        addLevel(kind, levels_.back().itemsPerNode * fanOut);
        for (std::size_t at = 0; at < levels_.back().starts.size(); ++at)
            summariseChildren(levels_.size() - 1, at);
    }
}

void SeriesIndex::addLevel(LaneKind kind, std::size_t itemsPerNode)
{
    const std::size_t nodes = (size() + itemsPerNode - 1) / itemsPerNode;
    const bool hasValues = kind != LaneKind::Instants && kind != LaneKind::Spans;
    Level& level = levels_.emplace_back();
    level.itemsPerNode = itemsPerNode;
    level.starts.resize(nodes);
    level.reach.resize(kind == LaneKind::Spans || kind == LaneKind::Chart ? nodes : 0);
    level.values.resize(hasValues ? nodes : 0);
    level.shares.resize(!hasValues || kind == LaneKind::Scatter ? nodes : 0);
    level.bands.resize(kind == LaneKind::Scatter ? nodes : 0);
}

void SeriesIndex::summariseLeaf(std::size_t at, std::span<const LaneItem> items)
{
    Level& level = levels_[0];
    level.starts[at] = {items.front().start, items.back().start};
    if (!level.reach.empty()) {
        Reach reach = reachOf(items.front());
        for (const LaneItem& item : items)
            extendReach(reach, reachOf(item));
        level.reach[at] = reach;
    }
    if (!level.values.empty()) {
        Totals all;
        for (const LaneItem& item : items)
            all.add(item.value);
        level.values[at] = {all.min, all.max, all.sum};
    }
    if (!level.shares.empty()) {
        std::array<std::size_t, inkCount> counts{};
        for (const LaneItem& item : items)
            ++counts[ink(item)];
        level.shares[at] = sharesOf(counts, items.size());
    }
    if (!level.bands.empty()) {
        const Bander bander(warp(level.values[at].min), warp(level.values[at].max));
        std::uint64_t bands = 0;
        for (const LaneItem& item : items)
            bands |= bander.bit(warp(item.value));
        level.bands[at] = bands;
    }
}

void SeriesIndex::summariseChildren(std::size_t depth, std::size_t at)
{
    Level& level = levels_[depth];
    const Level& below = levels_[depth - 1];
    const std::size_t first = at * fanOut;
    const std::size_t last = std::min(first + fanOut, below.starts.size());
    level.starts[at] = {below.starts[first].first, below.starts[last - 1].last};
    if (!level.reach.empty()) {
        level.reach[at] = below.reach[first];
        for (std::size_t child = first; child < last; ++child)
            extendReach(level.reach[at], below.reach[child]);
    }
    if (!level.values.empty()) {
        Totals all;
        for (std::size_t child = first; child < last; ++child)
            all.add({0, below.values[child].min, below.values[child].max, below.values[child].sum});
        level.values[at] = {all.min, all.max, all.sum};
    }
    if (!level.shares.empty()) {
        std::array<std::size_t, inkCount> weights{};
        std::size_t total = 0;
        for (std::size_t child = first; child < last; ++child) {
            const std::size_t count = node(depth - 1, child).count;
            total += count * wholeShare;
            for (std::size_t which = 0; which < inkCount; ++which)
                weights[which] += below.shares[child][which] * count;
        }
        level.shares[at] = sharesOf(weights, total);
    }
    if (!level.bands.empty()) {
        const Bander bander(warp(level.values[at].min), warp(level.values[at].max));
        level.bands[at] = 0;
        for (std::size_t child = first; child < last; ++child) {
            const double low = warp(below.values[child].min);
            const double step = (warp(below.values[child].max) - low) / topMaskBit;
            for (std::uint64_t bits = below.bands[child]; bits != 0; bits &= bits - 1)
                level.bands[at] |= bander.bit(low + step * std::countr_zero(bits));
        }
    }
}

// The bits of a positive float, read as an integer, are its logarithm to within a few percent, and cost nothing.
double SeriesIndex::warp(double value) const
{
    return logAxis_ ? std::bit_cast<std::int32_t>(static_cast<float>(std::clamp(value, 1e-9, 1e30))) : value;
}

double SeriesIndex::bandValue(const Values& values, int band) const
{
    if (band == 0 || band == topMaskBit)
        return band == 0 ? values.min : values.max;
    const double warped = warp(values.min) + (warp(values.max) - warp(values.min)) * band / topMaskBit;
    return logAxis_ ? std::bit_cast<float>(static_cast<std::int32_t>(warped)) : warped;
}

std::optional<SeriesIndex::Node> SeriesIndex::root() const
{
    return levels_.empty() ? std::nullopt : std::optional(node(levels_.size() - 1, 0));
}

int SeriesIndex::slotCount() const
{
    const auto all = root();
    return all && all->reach ? all->reach->topSlot + 1 : 1;
}

std::size_t SeriesIndex::firstAtOrAfter(TimeNs time) const
{
    if (levels_.empty())
        return 0;
    const BigVector<Starts>& leaves = levels_[0].starts;
    const auto leaf = std::ranges::partition_point(leaves, [time](const Starts& starts) { return starts.last < time; });
    const std::size_t perLeaf = levels_[0].itemsPerNode;
    const std::size_t first = std::min(size(), static_cast<std::size_t>(leaf - leaves.begin()) * perLeaf);
    return items_.firstAtOrAfter(time, first, std::min(size(), first + perLeaf));
}

std::pair<std::size_t, std::size_t> SeriesIndex::startingIn(TimeRange range) const
{
    const std::size_t first = firstAtOrAfter(range.start);
    return {first, std::max(first, firstAtOrAfter(range.end + 1))};
}

Totals SeriesIndex::totals(TimeRange starts) const
{
    Totals all;
    walk(
        starts,
        [&](const Node& whole) {
            if (whole.starts.last < starts.start)
                return true;
            if (!starts.contains(whole.starts.first) || !starts.contains(whole.starts.last))
                return false;
            const Values values = whole.values ? *whole.values : Values{};
            all.add({whole.count, values.min, values.max, values.sum});
            return true;
        },
        [&](const LaneItem& item) {
            if (starts.contains(item.start))
                all.add(item.value);
        });
    return all;
}

}  // namespace tracelane
