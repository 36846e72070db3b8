#pragma once

#include "core/readers/blktrace/action.h"
#include "core/tracepoint/event_format.h"

#include <map>
#include <set>

namespace tracelane::blktrace {

// The formats of the block tracepoints that blktrace's actions stand for.
[[nodiscard]] const std::vector<EventFormat>& tracepointFormats();

// Whether blktrace records this tracepoint whenever it records block_bio_queue.
[[nodiscard]] bool isRecordedWithQueue(const EventFormat& format);

// Turns actions back into the tracepoints that they came from. Some actions stand for two, so it needs their context.
class Translator {
public:
    // Every action is surveyed before the first is translated.
    void survey(const Action& action);

    // Takes actions in time order. Appends the payload, and returns an index into tracepointFormats().
    [[nodiscard]] std::optional<std::size_t> translate(Action action, std::string& payloads);

private:
    struct Place {
        std::uint32_t dev = 0;
        std::uint64_t sector = 0;

        auto operator<=>(const Place&) const = default;
    };

    [[nodiscard]] bool hasRequests(std::uint32_t dev) const;
    [[nodiscard]] std::optional<Place>& slotOf(Place place);
    bool takeWaiting(Place place);
    void narrowSplitCompletion(Action& action);
    [[nodiscard]] std::optional<std::size_t> tracepointOf(const Action& action);

    std::set<std::uint32_t> withBios_;
    std::set<std::uint32_t> withRequests_;
    std::set<Place> splitPoints_;
    std::map<Place, std::uint64_t> issuedPieces_;  // The start of each later piece of a split bio, by its end.

    // Where the requests start that are not issued yet. A hash table that forgets, since few wait at once.
    std::vector<std::optional<Place>> waiting_{std::size_t{1} << 16};
};

}  // namespace tracelane::blktrace
