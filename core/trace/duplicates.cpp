#include "core/trace/duplicates.h"

#include <algorithm>
#include <bitset>
#include <deque>
#include <limits>
#include <unordered_map>

namespace tracelane {
namespace {

// An interrupt can come between two copies, with events of its own.
constexpr TimeNs longestDelay = 10'000'000;
constexpr std::size_t mostEventsBetween = 256;

using InstanceSet = std::bitset<std::numeric_limits<InstanceId>::max() + 1>;

struct Original {
    EventIndex event = 0;
    InstanceSet seenIn;
};

// By fields, since what pads a payload differs between buffers.
bool haveSameContent(const Trace& trace, EventIndex left, EventIndex right)
{
    const EventType& type = trace.type(left);
    if (type.textReference)
        return trace.printedText(left) == trace.printedText(right);
    const Bytes one = trace.payload(left);
    const Bytes other = trace.payload(right);
    return std::ranges::all_of(type.format.fields, [&](const Field& field) {
        return field.isCommon() || (field.kind == Field::Kind::Text ? field.text(one) == field.text(other)
                                                                    : field.data(one) == field.data(other));
    });
}

}  // namespace

std::vector<EventIndex> findDuplicates(const Trace& trace, std::span<const InstanceId> instances, const Job& job)
{
    // Instances mostly record different types, which need no search.
    std::vector<InstanceSet> recordedBy(trace.types().size());
    for (EventIndex event = 0; event < instances.size(); ++event)
        recordedBy[trace.typeId(event)].set(instances[event]);

    std::vector<EventIndex> duplicates;
    std::unordered_map<CpuId, std::deque<Original>> recentByCpu;
    for (EventIndex event = 0; event < instances.size(); ++event) {
        if (event % 65536 == 0)
            job.checkStop();
        if (recordedBy[trace.typeId(event)].count() == 1)
            continue;
        std::deque<Original>& recent = recentByCpu[trace.cpu(event)];
        while (!recent.empty() && (recent.size() > mostEventsBetween ||
                                   trace.time(event) - trace.time(recent.front().event) > longestDelay))
            recent.pop_front();

        const auto original = std::find_if(recent.rbegin(), recent.rend(), [&](const Original& candidate) {
            return !candidate.seenIn[instances[event]] && trace.typeId(candidate.event) == trace.typeId(event) &&
                   trace.threadId(candidate.event) == trace.threadId(event) &&
                   haveSameContent(trace, candidate.event, event);
        });
        if (original == recent.rend()) {
            recent.push_back({event});
            recent.back().seenIn.set(instances[event]);
        } else {
            original->seenIn.set(instances[event]);
            duplicates.push_back(event);
        }
    }
    return duplicates;
}

}  // namespace tracelane
