#include "core/readers/tracedat/losses.h"

#include "core/readers/common/problems.h"
#include "core/trace/oddities.h"

namespace tracelane::tracedat {
namespace {

void appendTally(StretchTally& all, const StretchTally& next)
{
    for (auto hole = all.holes.rbegin(); hole != all.holes.rend() && !*hole; ++hole)
        *hole = next.firstTime;
    all.holes.insert(all.holes.end(), next.holes.begin(), next.holes.end());
    all.holes.erase(std::unique(all.holes.begin(), all.holes.end()), all.holes.end());
    all.events += next.events;
    all.firstTime = all.firstTime ? all.firstTime : next.firstTime;
    all.unreadablePages += next.unreadablePages;
    all.hasFlaggedLoss = all.hasFlaggedLoss || next.hasFlaggedLoss;
    all.flaggedCount = saturatingSum(all.flaggedCount, next.flaggedCount);
}

// What the kernel lost before trace-cmd could read it.
void addOverruns(CpuId cpu, const CpuStatistics& stated, const StretchTally& tally, TraceBuilder& builder)
{
    const std::uint64_t unflagged = stated.overwritten - std::min(stated.overwritten, tally.flaggedCount);
    if (unflagged != 0 && !tally.hasFlaggedLoss)
        builder.addLoss(cpu, tally.firstTime.value_or(latestTime), unflagged);
    else
        builder.addUnplacedLoss(unflagged);

    // A buffer that does not overwrite stays full to the end. If it was being read, it may have been full before too.
    if (stated.dropped != 0 && !tally.hasFlaggedLoss)
        builder.addLoss(cpu, latestTime, std::nullopt);
    builder.addUnplacedLoss(stated.dropped);
}

}  // namespace

void reportLosses(const Header& header, const Stretches& stretches, std::span<const StretchTally> tallies,
                  TraceBuilder& builder)
{
    std::map<std::pair<std::string, std::uint32_t>, StretchTally> byCpu;
    for (const auto& [key, stated] : header.statistics)
        byCpu[key];
    for (std::size_t at = 0; at < tallies.size(); ++at)
        appendTally(byCpu[{header.buffers[stretches.all[at].buffer].name, stretches.all[at].cpu}], tallies[at]);

    std::uint64_t unreadablePages = 0;
    std::uint64_t unexplained = 0;
    for (const auto& [key, tally] : byCpu) {
        const CpuId cpu = toCpuId(key.second);
        const auto found = header.statistics.find(key);
        const CpuStatistics stated = found == header.statistics.end() ? CpuStatistics() : found->second;
        addOverruns(cpu, stated, tally, builder);
        if (stated.read == tally.events)
            continue;  // Whatever could not be read held no event.

        const std::uint64_t missing = std::max(stated.read.value_or(0), tally.events) - tally.events;
        const bool isCounted = missing != 0 && tally.holes.size() == 1 && !stretches.isCut;
        for (const std::optional<TimeNs> next : tally.holes)
            builder.addLoss(cpu, next.value_or(latestTime), isCounted ? std::optional(missing) : std::nullopt);
        unreadablePages += tally.unreadablePages;
        if (stretches.isCut && missing != 0)
            builder.addLoss(cpu, latestTime, missing);
        else if (tally.holes.empty())
            unexplained = saturatingSum(unexplained, missing);
        else if (!isCounted)
            builder.addUnplacedLoss(missing);
    }

    builder.lossRemedy = unreadablePages != 0 || stretches.isCut
                             ? "Copy the file again"
                             : "Record with a larger buffer: `trace-cmd record -b 65536`";
    reportCounted(builder, "damaged", unreadablePages, "page",
                  "Skipped all or part of at least {}, zeroed or damaged, and read on past them. Copy the file again.");
    reportCounted(builder, "missing_events", unexplained, "event",
                  "The file lacks {} that its statistics count. It was split from a larger one, or is damaged.");
}

}  // namespace tracelane::tracedat
