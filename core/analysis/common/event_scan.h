#pragma once

#include "core/analysis/common/fields.h"

#include <memory>

namespace tracelane {

// Reads payloads on every core and hands the results over in time order, so that only the state machine is serial.
// Each stretch of events has its own copy of decode(EventIndex, Record&); consume(const Record&) runs alone.
template <typename Record, typename Decode, typename Consume>
void decodeInOrder(const Trace& trace, std::initializer_list<const EventType*> types, const Job& job, Decode decode,
                   Consume consume)
{
    constexpr std::size_t stretch = 4096;  // Its records stay in the cache until they are consumed.
    parallelInOrder((trace.size() + stretch - 1) / stretch, job, [&](std::size_t index) -> std::function<void()> {
        const auto first = static_cast<EventIndex>(index * stretch);
        const auto last = static_cast<EventIndex>(std::min(trace.size(), (index + 1) * stretch));
        auto records = std::make_shared<std::vector<Record>>();
        records->reserve(last - first);
        Decode own = decode;
        trace.forEach(
            std::span(types.begin(), types.size()), job, [&](EventIndex event) { own(event, records->emplace_back()); },
            first, last);
        return [records, &consume] {
            for (const Record& record : *records)
                consume(record);
        };
    });
}

// For a decode function. Equal names share one place, or consuming would wait for every payload to be fetched again.
inline void shareName(Bytes& name, Bytes& latest)
{
    if (name == latest)
        name = latest;
    else if (!name.empty())
        latest = name;
}

// The events of these types, in time order. Null types are ignored.
[[nodiscard]] BigVector<EventIndex> eventsOfTypes(const Trace& trace, const std::vector<const EventType*>& types,
                                                  const Job& job);

// How far apart two events can be that the kernel emits back to back, with other CPUs' events between them.
inline constexpr EventIndex neighbourhood = 512;

// The nearest event before `event` that `accept` takes, or noEvent.
template <typename Accept>
[[nodiscard]] EventIndex findJustBefore(EventIndex event, Accept accept)
{
    for (EventIndex at = event; at > event - std::min(event, neighbourhood); --at) {
        if (accept(at - 1))
            return at - 1;
    }
    return noEvent;
}

}  // namespace tracelane
