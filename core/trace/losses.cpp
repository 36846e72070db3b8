#include "core/trace/losses.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace tracelane {

std::vector<Loss> placeLosses(std::vector<Loss> losses, const Trace& trace)
{
    if (losses.empty() || trace.size() == 0)
        return losses;
    for (Loss& loss : losses)
        loss.range.end = loss.range.end == latestTime ? trace.range().end : loss.range.end;
    std::ranges::sort(losses, {}, [](const Loss& loss) { return std::tie(loss.range.end, loss.cpu, loss.count); });

    std::vector<TimeNs> previousOnCpu(std::size_t{noCpu} + 1, trace.range().start);
    EventIndex event = 0;
    for (Loss& loss : losses) {
        for (; event < trace.size() && trace.time(event) < loss.range.end; ++event)
            previousOnCpu[trace.cpu(event)] = previousOnCpu[noCpu] = trace.time(event);
        loss.range.start = std::min(previousOnCpu[loss.cpu], loss.range.end);
    }
    return losses;
}

void addEdgeLosses(std::vector<Loss>& losses, const Trace& trace, bool atStart, bool atEnd)
{
    std::vector<TimeRange> seen(std::size_t{noCpu} + 1, {latestTime, 0});
    for (EventIndex event = 0; event < trace.size(); ++event)
        seen[trace.cpu(event)] = seen[trace.cpu(event)].united({trace.time(event), trace.time(event)});
    const TimeRange whole = trace.range();
    for (const CpuId cpu : trace.cpus()) {
        const Loss first{cpu, {whole.start, seen[cpu].start}};
        const auto isSame = [&](const Loss& loss) { return loss.cpu == cpu && loss.range == first.range; };
        if (atStart && first.range.duration() > 0 && std::ranges::none_of(losses, isSame))
            losses.push_back(first);
        if (atEnd && seen[cpu].end < whole.end)
            losses.push_back({cpu, {seen[cpu].end, whole.end}});
    }
}

void addHoleLosses(std::vector<Loss>& losses, const Trace& trace, const EventColumns& events,
                   std::vector<std::uint64_t> holes)
{
    if (holes.empty())
        return;
    std::ranges::sort(holes);
    struct Progress {
        TimeNs time = 0;
        std::ptrdiff_t holesPassed = 0;
    };
    std::map<CpuId, Progress> byCpu;
    for (EventIndex event = 0; event < trace.size(); ++event) {
        const std::ptrdiff_t passed = std::ranges::upper_bound(holes, events.payloadOffset(event)) - holes.begin();
        Progress& progress = byCpu.try_emplace(trace.cpu(event), Progress{trace.range().start}).first->second;
        if (passed > progress.holesPassed)
            losses.push_back({trace.cpu(event), {progress.time, trace.time(event)}});
        progress = {trace.time(event), std::max(passed, progress.holesPassed)};
    }
    for (const auto& [cpu, progress] : byCpu) {
        if (progress.holesPassed < std::ssize(holes))
            losses.push_back({cpu, {progress.time, trace.range().end}});
    }
}

}  // namespace tracelane
