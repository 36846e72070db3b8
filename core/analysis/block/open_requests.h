#pragma once

#include "core/analysis/block/block_events.h"

#include <map>

namespace tracelane {

// Requests have no id, so they are known by where they are going.
struct RequestKey {
    std::uint32_t diskAndOperation = 0;
    std::uint64_t sector = BlockEvent::noSector;

    auto operator<=>(const RequestKey&) const = default;
};

// The requests that are at one stage, by key and then oldest first.
class OpenRequests {
public:
    struct Open {
        std::uint32_t id = 0;  // A row, or for an insert its event.
        std::uint32_t sectors = 0;
    };
    using Map = std::multimap<RequestKey, Open>;
    using Place = Map::iterator;

    [[nodiscard]] Place end() { return open_.end(); }
    [[nodiscard]] Place firstFrom(const RequestKey& key) { return open_.lower_bound(key); }
    [[nodiscard]] Place lastOf(const RequestKey& key) { return std::prev(open_.upper_bound(key)); }  // One must exist.
    [[nodiscard]] bool isAt(Place place, const RequestKey& key) const
    {
        return place != open_.end() && place->first == key;
    }

    void add(const RequestKey& key, Open request)
    {
        if (spare_.empty()) {
            open_.emplace(key, request);
            return;
        }
        spare_.back().key() = key;
        spare_.back().mapped() = request;
        open_.insert(std::move(spare_.back()));
        spare_.pop_back();
    }

    // Gives the next place.
    Place remove(Place place)
    {
        spare_.push_back(open_.extract(place++));
        return place;
    }

private:
    Map open_;
    std::vector<Map::node_type> spare_;  // Reused, so that a request costs no allocation.
};

}  // namespace tracelane
