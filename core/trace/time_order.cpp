#include "core/trace/time_order.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace tracelane {
namespace {

// Merges two neighbouring sorted runs of distinct keys, touching only the part where they overlap. It works from both
// ends at once, since each step has to wait for the one before it.
void mergeNeighbours(std::uint64_t* first, std::uint64_t* middle, std::uint64_t* last, std::uint64_t* scratch)
{
    first = std::upper_bound(first, middle, *middle);
    last = std::lower_bound(middle, last, middle[-1]);
    if (first == middle)
        return;
    const std::uint64_t* left = scratch;
    const std::uint64_t* leftEnd = left + (middle - first);
    const std::uint64_t* right = leftEnd;
    const std::uint64_t* rightEnd = std::copy(first, last, scratch);
    while (const std::ptrdiff_t steps = std::min(leftEnd - left, rightEnd - right) / 2) {
        for (const std::uint64_t* stop = first + steps; first != stop;) {
            const bool rightIsFirst = *right < *left;
            *first++ = rightIsFirst ? *right : *left;
            right += rightIsFirst;
            left += !rightIsFirst;
            const bool leftIsLast = rightEnd[-1] < leftEnd[-1];
            *--last = leftIsLast ? leftEnd[-1] : rightEnd[-1];
            leftEnd -= leftIsLast;
            rightEnd -= !leftIsLast;
        }
    }
    std::merge(left, leftEnd, right, rightEnd, first);
}

// The bounds are where each sorted run starts, and the end.
void naturalMergeSort(std::span<std::uint64_t> keys, const std::vector<std::size_t>& bounds)
{
    const std::size_t runs = bounds.size() - 1;
    const auto scratch = std::make_unique_for_overwrite<std::uint64_t[]>(keys.size());
    for (std::size_t width = 1; width < runs; width *= 2) {
        for (std::size_t run = 0; run + width < runs; run += 2 * width) {
            mergeNeighbours(keys.data() + bounds[run], keys.data() + bounds[run + width],
                            keys.data() + bounds[std::min(run + 2 * width, runs)], scratch.get());
        }
    }
}

}  // namespace

void putInTimeOrder(std::span<const EventRecord> events, EventRun& run)
{
    const auto put = [&](const auto& positionAt) {
        for (std::size_t at = 0; at < events.size(); ++at)
            run.events[at] = PackedEvent::of(events[positionAt(at)]);
        for (std::size_t at = 0; at < run.instances.size(); ++at)
            run.instances[at] = events[positionAt(at)].instance;
    };

    std::vector<std::size_t> bounds{0};
    for (std::size_t at = 1; at < events.size(); ++at) {
        if (events[at].time < events[at - 1].time) [[unlikely]]
            bounds.push_back(std::size_t{at});
    }
    if (bounds.size() == 1)
        return put(std::identity());
    bounds.push_back(events.size());

    TimeNs earliest = latestTime;
    TimeNs latest = 0;
    for (std::size_t sorted = 0; sorted + 1 < bounds.size(); ++sorted) {
        earliest = std::min(earliest, events[bounds[sorted]].time);
        latest = std::max(latest, events[bounds[sorted + 1] - 1].time);
    }
    const auto keys = std::make_unique_for_overwrite<std::uint64_t[]>(events.size());
    const auto positionBits = static_cast<int>(std::bit_width(events.size()));
    if (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(latest - earliest))) + positionBits > 64) {
        const std::span order(keys.get(), events.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::uint64_t at) { return events[at].time; });
        return put([order](std::size_t at) { return order[at]; });
    }

    // Time and position in one word make the sort stable and its comparisons free of branches.
    for (std::size_t at = 0; at < events.size(); ++at)
        keys[at] = static_cast<std::uint64_t>(events[at].time - earliest) << positionBits | at;
    naturalMergeSort({keys.get(), events.size()}, bounds);
    put([sorted = keys.get(), mask = (std::uint64_t{1} << positionBits) - 1](std::size_t at) {
        return sorted[at] & mask;
    });
}

}  // namespace tracelane
