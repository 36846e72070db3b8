#include "core/trace/time_order.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace tracelane {
namespace {

// Merges two neighbouring sorted runs of distinct keys, touching only the part where they overlap.
void mergeNeighbours(std::uint64_t* first, std::uint64_t* middle, std::uint64_t* last,
                     std::vector<std::uint64_t>& scratch)
{
    first = std::upper_bound(first, middle, *middle);
    scratch.assign(first, middle);
    const std::uint64_t* left = scratch.data();
    const std::uint64_t* leftEnd = left + scratch.size();
    const std::uint64_t* right = middle;
    while (left != leftEnd && right != last) {
        const bool takeRight = *right < *left;
        *first++ = takeRight ? *right : *left;
        right += takeRight;
        left += !takeRight;
    }
    std::copy(left, leftEnd, first);
}

void naturalMergeSort(std::vector<std::uint64_t>& keys)
{
    std::vector<std::size_t> bounds{0};
    for (std::size_t at = 1; at < keys.size(); ++at) {
        if (keys[at] < keys[at - 1])
            bounds.push_back(at);
    }
    const std::size_t runs = bounds.size();
    bounds.push_back(keys.size());

    std::vector<std::uint64_t> scratch;
    for (std::size_t width = 1; width < runs; width *= 2) {
        for (std::size_t run = 0; run + width < runs; run += 2 * width) {
            mergeNeighbours(keys.data() + bounds[run], keys.data() + bounds[run + width],
                            keys.data() + bounds[std::min(run + 2 * width, runs)], scratch);
        }
    }
}

}  // namespace

std::vector<std::uint32_t> timeOrder(std::span<const EventRecord> events)
{
    std::vector<std::uint32_t> order(events.size());
    std::iota(order.begin(), order.end(), 0U);
    if (std::ranges::is_sorted(events, {}, &EventRecord::time))
        return order;

    TimeNs earliest = latestTime;
    TimeNs latest = 0;
    for (const EventRecord& event : events) {
        earliest = std::min(earliest, event.time);
        latest = std::max(latest, event.time);
    }
    const auto positionBits = static_cast<int>(std::bit_width(events.size()));
    if (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(latest - earliest))) + positionBits > 64) {
        std::ranges::stable_sort(order, {}, [&](std::uint32_t at) { return events[at].time; });
        return order;
    }

    // Time and position in one word make the sort stable and its comparisons free of branches.
    std::vector<std::uint64_t> keys(events.size());
    for (std::size_t at = 0; at < events.size(); ++at)
        keys[at] = static_cast<std::uint64_t>(events[at].time - earliest) << positionBits | at;
    naturalMergeSort(keys);
    for (std::size_t at = 0; at < events.size(); ++at)
        order[at] = static_cast<std::uint32_t>(keys[at] & ((std::uint64_t{1} << positionBits) - 1));
    return order;
}

}  // namespace tracelane
