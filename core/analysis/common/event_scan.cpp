#include "core/analysis/common/event_scan.h"

#include <set>

namespace tracelane {

BigVector<EventIndex> eventsOfTypes(const Trace& trace, const std::vector<const EventType*>& types, const Job& job)
{
    std::size_t count = 0;
    for (const EventType* type : std::set(types.begin(), types.end()))
        count += type ? type->count : 0;

    BigVector<EventIndex> events(count);
    auto end = events.begin();
    for (TypeScan scan(trace, types); !scan.done() && end != events.end(); job.checkStop())
        end = std::ranges::copy(scan.next(), end).out;
    return events;
}

}  // namespace tracelane
