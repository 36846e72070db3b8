#include "core/analysis/block/reissues.h"

#include <algorithm>

namespace tracelane {
namespace {

// Pairing oldest first gave every row after a missing completion its successor's. The rows that lack one are those
// after whose issue the number in flight never came back down.
void pairAgain(BigVector<Io>& rows, const Twins& twins)
{
    std::vector<std::pair<EventIndex, IoOutcome>> ends;
    for (const Row row : twins) {
        if (rows[row].end != noEvent)
            ends.emplace_back(std::exchange(rows[row].end, noEvent), IoOutcome{rows[row].outcome});
        rows[row].outcome = IoOutcome::Unknown;
    }
    std::ranges::sort(ends);

    std::vector<Row> open;
    std::vector<Row> answered;
    auto next = twins.begin();
    for (const auto& [end, outcome] : ends) {
        for (; next != twins.end() && rows[*next].start < end; ++next)
            open.push_back(*next);
        if (open.empty())
            return;  // A completion before any issue: the rows keep none.
        answered.push_back(open.back());
        open.pop_back();
    }
    std::ranges::sort(answered);
    for (std::size_t at = 0; at < ends.size(); ++at) {
        rows[answered[at]].end = ends[at].first;
        rows[answered[at]].outcome = ends[at].second;
    }
}

// Whether these can be real twins, whose last completions the end of the recording cut off.
bool mayBeCutOff(const IoLog& log, const Twins& twins)
{
    constexpr TimeNs nearTheEnd = 100'000'000;
    const auto completed = std::ranges::count_if(twins, [&](Row row) { return log.rows[row].end != noEvent; });
    return completed < 3 && log.trace->range().end - log.trace->time(log.rows[twins.front()].start) <= nearTheEnd;
}

// Whether they look like reissues by their threads: a worker's, or one thread's where the driver is known to be busy.
bool lookReissued(const IoLog& log, const Twins& twins, bool foundReissues)
{
    const Thread& first = log.trace->thread(log.rows[twins.front()].start);
    return std::any_of(twins.begin() + 1, twins.end(), [&](Row row) {
        const Thread& thread = log.trace->thread(log.rows[row].start);
        return isKernelWorker(thread) || (foundReissues && thread.tid == first.tid);
    });
}

// The issues that have no completion and no twin to explain that, by disk. Near them, completions were being lost.
std::vector<std::vector<EventIndex>> findLoneIssues(const IoLog& log, std::span<const Twins> groups)
{
    std::vector<bool> isTwin(log.rows.size());
    for (const Twins& twins : groups) {
        for (const Row row : twins)
            isTwin[row] = true;
    }
    std::vector<std::vector<EventIndex>> lone(log.devices.size());
    for (Row row = 0; row < log.rows.size(); ++row) {
        const Io& io = log.rows[row];
        if (io.isSent() && io.end == noEvent && !io.endIsUntraced && !isTwin[row])
            lone[log.deviceOf(io)].push_back(io.start);
    }
    return lone;
}

// A busy driver hands a request back at once. After a timeout that takes long, and a worker issues it again.
bool isReissue(const IoLog& log, const Io& earlier, const Io& later, std::span<const EventIndex> loneIssues)
{
    constexpr TimeNs longestBusy = 1'000'000'000;
    const Trace& trace = *log.trace;
    const auto lone = std::ranges::lower_bound(loneIssues, earlier.start);
    if (earlier.size != later.size || (lone != loneIssues.end() && *lone < later.start))
        return false;
    return trace.time(later.start) - trace.time(earlier.start) <= longestBusy ||
           isKernelWorker(trace.thread(later.start));
}

// Makes `later` the next issue of the request that `earlier` was, whose row is left with no event.
void continueRequest(Io& earlier, Io& later)
{
    later.queued = std::min(earlier.submitted(), later.queued);
    later.requeues = static_cast<std::uint8_t>(std::min(earlier.requeues + later.requeues + 1, UINT8_MAX));
    earlier.queued = earlier.start = noEvent;
}

// Of these issues only the last may have a completion. Very many, none by a worker, are a thread that rewrites one
// place while completions are being lost.
bool joinReissues(IoLog& log, std::span<const Row> issues, std::span<const EventIndex> loneIssues)
{
    constexpr std::size_t mostWithoutWorker = 16;
    const auto isByWorker = [&](Row row) { return isKernelWorker(log.trace->thread(log.rows[row].start)); };
    if (issues.size() > mostWithoutWorker && std::ranges::none_of(issues, isByWorker))
        return false;
    bool joined = false;
    for (std::size_t at = 0; at + 1 < issues.size(); ++at) {
        if (isReissue(log, log.rows[issues[at]], log.rows[issues[at + 1]], loneIssues)) {
            continueRequest(log.rows[issues[at]], log.rows[issues[at + 1]]);
            joined = true;
        }
    }
    return joined;
}

}  // namespace

bool isKernelWorker(const Thread& thread)
{
    return thread.name && thread.name->starts_with("kworker/");
}

bool resolveTwins(IoLog& log, std::span<const Twins> groups, bool hasRequeueEvents)
{
    if (groups.empty() || !log.limits.hasEnds)
        return false;
    const auto loneIssues = findLoneIssues(log, groups);
    bool foundReissues = false;
    for (Twins twins : groups) {
        std::erase_if(twins,
                      [&](Row row) { return !log.rows[row].isSent(); });  // Requeued since, after a partial completion.
        if (twins.size() < 2 ||
            (mayBeCutOff(log, twins) && (hasRequeueEvents || !lookReissued(log, twins, foundReissues))))
            continue;
        pairAgain(log.rows, twins);
        for (auto first = twins.begin(); !hasRequeueEvents && first != twins.end();) {
            const auto last =
                std::find_if(first, twins.end() - 1, [&](Row row) { return log.rows[row].end != noEvent; }) + 1;
            foundReissues =
                joinReissues(log, {first, last}, loneIssues[log.deviceOf(log.rows[*first])]) || foundReissues;
            first = last;
        }
    }
    return foundReissues;
}

}  // namespace tracelane
