#include "core/analysis/common/scan.h"

namespace tracelane {

BigVector<EventIndex> eventsOfTypes(const Trace& trace, const std::vector<const EventType*>& types, const Job& job)
{
    std::vector<std::uint8_t> wanted(trace.types().size());
    std::size_t count = 0;
    for (const EventType* type : types) {
        if (type && std::exchange(wanted[type->id], 1) == 0)
            count += type->count;
    }

    // Every event is written and only a wanted one is kept, which spares a branch that cannot be predicted.
    constexpr std::size_t stretch = 1 << 20;
    BigVector<EventIndex> events(count + 1);
    std::size_t kept = 0;
    for (std::size_t first = 0; first < trace.size() && kept < count; first += stretch) {
        job.checkStop();
        const std::size_t last = std::min(trace.size(), first + stretch);
        for (auto event = static_cast<EventIndex>(first); event < last; ++event) {
            events[kept] = event;
            kept += wanted[trace.typeId(event)];
        }
    }
    events.resize(kept);
    return events;
}

}  // namespace tracelane
