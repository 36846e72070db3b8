#include "core/analysis/stalls/cause.h"

#include "core/view/ink.h"

#include <algorithm>

namespace tracelane {

const std::array<CauseInfo, stallCauseCount>& stallCauses()
{
    using enum StallCause;
    static constexpr std::array<CauseInfo, stallCauseCount> all{{
        {Device, "device", "Device", palette::ioWait,
         "Read or write less at a time, or do the I/O in advance on another thread."},
        {Queue, "queue", "Queue", 5, "Give the bulk I/O a lower priority or smaller requests, or run it later."},
        {Mapper, "mapper", "Mapped device", 6,
         "Check that the mapped device's worker threads get enough CPU time. Inline encryption needs no workers."},
        {Resume, "resume", "Resume", 7,
         "Lengthen the idle timers for clock gating, hibern8 and runtime suspend. That costs power."},
        {Recovery, "recovery", "Recovery", palette::alarm,
         "Find the failed command in the findings, and check the firmware, link and power supply."},
        {Checkpoint, "checkpoint", "Checkpoint", palette::checkpoint,
         "Call fsync less often. Avoid it on directories, hard links and renamed files, since each needs a "
         "checkpoint."},
        {Gc, "gc", "Garbage collection", palette::collection,
         "Free some space, and let f2fs collect garbage while the device is idle."},
        {Journal, "journal", "Journal", palette::commit,
         "Have bulk writers sync as they go, so that a commit has less data to wait for. Or use fdatasync."},
        {Lock, "lock", "Lock", palette::blocked,
         "Split the lock holder's long operation into short ones, or give the two threads separate files."},
        {DirtyLimit, "dirty_limit", "Dirty limit", 11,
         "Write no faster than the device can, or start writeback earlier (vm.dirty_background_bytes)."},
        {Cpu, "cpu", "Waiting for a CPU", palette::runnable,
         "Raise the thread's priority, or run the two threads on different CPUs."},
        {Unknown, "unknown", "Unknown", palette::neutral, "Record again with tracelane-cli record --preset stalls."},
    }};
    return all;
}

const CauseInfo& infoOf(StallCause cause)
{
    return stallCauses().at(static_cast<std::size_t>(cause));
}

std::string_view titleOf(const Blame& blame)
{
    return blame.isRunning ? "Running" : infoOf(blame.cause).title;
}

void CauseSlices::add(TimeRange range, TimeRange within, const Blame& blame)
{
    if (const TimeRange part = commonPart(range, within); part.duration() > 0)
        slices_.push_back({part, blame});
}

void CauseSlices::dropUnless(Mark mark, const std::function<bool(const Blame&)>& keep)
{
    const auto dropped = std::ranges::remove_if(since(mark), [&](const CauseSlice& of) { return !keep(of.blame); });
    slices_.resize(slices_.size() - dropped.size());
}

void CauseSlices::fillGaps(Mark mark, TimeRange range, const Blame& blame)
{
    sortSince(mark);
    TimeNs covered = range.start;
    for (const Mark end = slices_.size(); mark < end; ++mark) {
        const TimeRange slice = slices_[mark].range;
        add({covered, slice.start}, range, blame);
        covered = std::max(covered, slice.end);
    }
    add({covered, range.end}, range, blame);
}

void CauseSlices::paintOver(Mark mark, TimeRange range, const Blame& blame)
{
    if (range.duration() <= 0)
        return;
    const std::span<CauseSlice> added = since(mark);
    const std::vector<CauseSlice> earlier(added.begin(), added.end());
    slices_.resize(mark);
    for (const CauseSlice& slice : earlier) {
        add({slice.range.start, range.start}, slice.range, slice.blame);
        add({range.end, slice.range.end}, slice.range, slice.blame);
    }
    slices_.push_back({range, blame});
}

std::vector<CauseSlice> CauseSlices::takeInOrder()
{
    sortSince(0);
    return std::exchange(slices_, {});
}

void CauseSlices::sortSince(Mark mark)
{
    std::ranges::sort(since(mark), {}, [](const CauseSlice& slice) { return slice.range.start; });
}

void ThreadTally::add(const Thread* thread, std::int64_t amount)
{
    if (thread)
        amounts_[thread] += amount;
}

const Thread* ThreadTally::leader(std::int64_t atLeast) const
{
    std::map<ProcessId, std::int64_t> byProcess;
    for (const auto& [thread, amount] : amounts_)
        byProcess[thread->process] += amount;
    const auto leading = std::ranges::max_element(
        amounts_, {}, [&](const auto& entry) { return std::pair(byProcess[entry.first->process], entry.second); });
    return leading != amounts_.end() && byProcess[leading->first->process] >= atLeast ? leading->first : nullptr;
}

}  // namespace tracelane
