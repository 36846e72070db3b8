#pragma once

#include "core/view/table.h"

#include <unordered_map>

// What rules read from events. Every Table here is the event table.
namespace tracelane {

// The events that a rule's filter matches. Where no recorded type can match, this costs nothing.
[[nodiscard]] RowSet eventsMatching(const Table& events, const std::string& filter, const Job& job);

// Calls visit(EventIndex) in time order, fetching payloads ahead.
template <typename Visit>
void visitEvents(const Trace& trace, const RowSet& events, const Job& job, Visit visit)
{
    constexpr std::size_t batchRows = 1 << 16;
    std::vector<EventIndex> batch;
    for (std::size_t first = events.lowerBound(); first < events.upperBound(); first += batchRows) {
        job.checkStop();
        batch.clear();
        events.forEach([&](Row row) { batch.push_back(row); }, first, first + batchRows);
        for (std::size_t at = 0; at < batch.size(); ++at) {
            trace.prefetchAfter(batch, at);
            visit(batch[at]);
        }
    }
}

// Some named values of an event, taken together. A name that no event has is always null.
class EventKey {
public:
    EventKey(const Table& events, std::span<const std::string> names);
    EventKey(const Table& events, const std::string& nameOrEmpty);

    [[nodiscard]] bool empty() const { return columns_.empty(); }

    // Sets `bytes` to what is equal for events with equal values. False if one of them is null.
    bool read(EventIndex event, std::string& bytes) const;

    [[nodiscard]] std::vector<Value> values(EventIndex event) const;
    [[nodiscard]] std::string text(EventIndex event) const;       // "ufshcd", "READ_10", a function's name. Bytes.
    [[nodiscard]] std::string namedText(EventIndex event) const;  // A number follows its name: "cpu 3". Printable.

private:
    [[nodiscard]] std::string textOf(const Column& column, EventIndex event) const;

    const Trace* trace_;
    std::vector<Column> columns_;
};

// Numbers the values of a key in the order in which they are met. Those past the limit share the number `limit`.
class KeyGroups {
public:
    struct Group {
        EventIndex firstEvent = noEvent;
        std::uint64_t count = 0;
    };

    KeyGroups(EventKey eventKey, std::uint16_t limit) : key_(std::move(eventKey)), limit_(limit) {}

    std::uint16_t add(EventIndex event);

    [[nodiscard]] const EventKey& key() const { return key_; }
    [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }  // Without the shared one.

    // The numbers of the largest groups, in the order of their values.
    [[nodiscard]] std::vector<std::uint16_t> largest(std::size_t count) const;

    // A category for each number, the shared one too.
    [[nodiscard]] std::vector<Category> categories(const std::string& fallbackLabel) const;

private:
    EventKey key_;
    std::uint16_t limit_;
    std::string bytes_;
    std::unordered_map<std::string, std::uint16_t> numbers_;
    std::vector<Group> groups_;
};

inline constexpr std::uint16_t labelsPerLane = 255;     // Further labels share a colour.
inline constexpr std::uint16_t splitValuesSeen = 4096;  // Of these, the most frequent get a lane or a series:
inline constexpr std::size_t splitValuesShown = 32;

}  // namespace tracelane
