#include "core/analysis/device/io_log.h"

#include <algorithm>

namespace tracelane {

bool IoLog::isRecovering(TimeNs time) const
{
    constexpr TimeNs longestStep = 2'000'000'000;
    return !recoveries.empty() && time - recoveries.back().range.end <= longestStep;
}

void IoLog::addRecoveryStep(EventIndex event, TimeRange range, std::string_view step, EventIndex victim)
{
    if (!isRecovering(range.start))
        recoveries.push_back({.range = range, .begin = event});
    IoRecovery& recovery = recoveries.back();
    recovery.range = recovery.range.united(range);
    recovery.end = event;
    if (!step.empty() && std::ranges::find(recovery.steps, step) == recovery.steps.end())
        recovery.steps.emplace_back(step);
    if (victim != noEvent)
        recovery.victims.push_back(victim);
}

void IoLog::findResends()
{
    constexpr std::size_t mostRowsBetween = 8192;
    constexpr TimeNs longestWait = 2'000'000'000;
    // Asking about a command that then turns out to be done is no trouble.
    std::erase_if(recoveries,
                  [](const IoRecovery& recovery) { return recovery.victims.empty() && recovery.steps.empty(); });
    for (IoRecovery& recovery : recoveries) {
        if (recovery.victims.empty())
            continue;
        const Io& victim = rows[firstRowFrom(recovery.victims.front())];
        const Row first = firstRowFrom(recovery.begin + 1);
        for (Row row = first; row < std::min(rows.size(), first + mostRowsBetween); ++row) {
            const Io& io = rows[row];
            const TimeNs time = trace->time(io.first());
            if (time - recovery.range.end > longestWait)
                break;
            if (io.isSent() && io.unit == victim.unit && io.category == victim.category && io.offset == victim.offset) {
                recovery.resend = row;
                recovery.range.end = std::max(recovery.range.end, time);
                recovery.end = std::max(recovery.end, io.start);
                break;
            }
        }
    }
}

}  // namespace tracelane
