#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace tracelane {

// Values for ranges [start, end) that do not overlap. A new range replaces what it covers.
template <typename T>
class RangeMap {
public:
    // Neighbours for which `joins(earlier, later)` holds become one range with the later value.
    template <typename Joins>
    void put(std::uint64_t start, std::uint64_t end, const T& value, Joins joins)
    {
        if (end <= start)
            return;
        const auto after = erase(start, end);
        if (after != ranges_.begin()) {
            if (Range& before = std::prev(after)->second; before.end == start && joins(before.value, value)) {
                before = {end, value};
                return;
            }
        }
        ranges_.emplace_hint(after, start, Range{end, value});
    }

    // Calls visit(start, end, const T*) for the stretches of a range in order, with null for those that have no value.
    template <typename Visit>
    void forEach(std::uint64_t start, std::uint64_t end, Visit visit) const
    {
        auto next = ranges_.upper_bound(start);
        if (next != ranges_.begin() && std::prev(next)->second.end > start)
            --next;
        while (start < end) {
            const bool isInside = next != ranges_.end() && next->first <= start;
            const std::uint64_t stop =
                next == ranges_.end() ? end : std::min(end, isInside ? next->second.end : next->first);
            visit(start, stop, isInside ? &(next++)->second.value : nullptr);
            start = stop;
        }
    }

    // Gives the place after the range.
    auto erase(std::uint64_t start, std::uint64_t end)
    {
        auto next = splitAt(start);
        if (next != ranges_.end() && next->first < end)
            next = ranges_.erase(next, splitAt(end));
        return next;
    }

private:
    struct Range {
        std::uint64_t end;
        T value;
    };

    // Gives the first range that starts at or after this place.
    auto splitAt(std::uint64_t at)
    {
        const auto next = ranges_.lower_bound(at);
        if (next == ranges_.begin() || std::prev(next)->second.end <= at)
            return next;
        Range& around = std::prev(next)->second;
        const auto tail = ranges_.emplace_hint(next, at, around);
        around.end = at;
        return tail;
    }

    std::map<std::uint64_t, Range> ranges_;
};

}  // namespace tracelane
