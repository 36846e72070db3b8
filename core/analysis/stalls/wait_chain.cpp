#include "core/analysis/stalls/wait_chain.h"

#include "core/analysis/common/event_scan.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace tracelane {
namespace {

// Past these a wait keeps the shallower cause that it has by then, so that a convoy of threads takes no quadratic time.
constexpr int deepestChain = 8;
constexpr std::size_t mostStepsForOthers = 20'000;

// A cause that holds up everyone, and so explains the wait for whoever it holds up.
bool isSystemWide(const Blame& blame)
{
    using enum StallCause;
    const StallCause cause = blame.cause;
    return cause == Resume || cause == Recovery || cause == Checkpoint || cause == Gc || cause == Journal ||
           cause == DirtyLimit;
}

// Whether what a lock's holder waited for says more than that it held the lock. Its own work does not.
bool isDeeperThanLock(const Blame& blame)
{
    return isSystemWide(blame) || blame.culprit;
}

std::optional<StallCause> causeOfWork(Purpose purpose)
{
    if (purpose == Purpose::Gc)
        return StallCause::Gc;
    if (purpose == Purpose::Checkpoint)
        return StallCause::Checkpoint;
    return purpose == Purpose::Journal ? std::optional(StallCause::Journal) : std::nullopt;
}

// The outer work comes first: a collection ends in a checkpoint.
std::optional<StallCause> causeOfSite(const WaitSite& site)
{
    constexpr std::array<std::pair<FunctionRole, StallCause>, 5> causes{{
        {FunctionRole::Gc, StallCause::Gc},
        {FunctionRole::Checkpoint, StallCause::Checkpoint},
        {FunctionRole::Journal, StallCause::Journal},
        {FunctionRole::Resume, StallCause::Resume},
        {FunctionRole::Queue, StallCause::Queue},
    }};
    const auto found = std::ranges::find_if(causes, [&](const auto& entry) { return site.has(entry.first); });
    return found == causes.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

WaitChain::WaitChain(Context& context)
    : trace_(context.trace), states_(context.get<ThreadStates>()), sites_(context.get<WaitSites>()),
      kinds_(context.get<ThreadKinds>()), threadIo_(context.get<ThreadIo>()), origins_(context.get<IoOrigins>()),
      work_(context.get<FileSystemWork>()), pauses_(context.get<PauseIndex>()), fsyncs_(context.get<Fsyncs>()),
      ioWaits_(context, slices_)
{
}

std::vector<CauseSlice> WaitChain::split(const SlowOperation& operation)
{
    const TimeRange range{trace_.time(operation.begin), trace_.time(operation.end)};
    links_.clear();
    isInCall_ = operation.sleep == noRow;
    stepsLeft_ = mostStepsForOthers;
    explainThread(*operation.thread, range, 0);
    explainByCommits(operation);
    slices_.fillGaps(0, range, {});

    std::vector<CauseSlice> slices = slices_.takeInOrder();
    const LifeId life = operation.thread->life;
    for (auto& [part, blame] : slices) {
        if (const std::span<const Row> rows = states_.rowsBefore(life, part.start + part.duration() / 2 + 1);
            !rows.empty() && states_.range(rows.back()).end > part.start)
            blame.state = rows.back();
        if (blame.through && blame.through->life == life)
            blame.through = nullptr;
        const bool isOwnData =
            blame.cause == StallCause::Journal && blame.culprit && blame.culprit->process == operation.thread->process;
        if (isOwnData || (blame.culprit && blame.culprit->life == life))
            blame.culprit = nullptr;
    }
    return slices;
}

void WaitChain::explainThread(const Thread& thread, TimeRange range, int depth)
{
    for (const Row pause : pauses_.workedOnBy(thread.life, range)) {
        const TimeRange part = commonPart(pauses_[pause].range, range);
        if (part.duration() <= 0)
            continue;
        explainStates(thread, {range.start, part.start}, depth);
        explainPause(thread, pause, part, depth);
        range.start = part.end;
    }
    explainStates(thread, range, depth);
}

// A pause's own I/O and computing are part of it. Only a failure says more.
void WaitChain::explainPause(const Thread& thread, Row pause, TimeRange part, int depth)
{
    const CauseSlices::Mark mark = slices_.mark();
    if (!pauses_.recoveriesDuring(part).empty()) {
        explainStates(thread, part, depth);
        slices_.dropUnless(mark, [](const Blame& blame) { return blame.cause == StallCause::Recovery; });
    }
    slices_.fillGaps(mark, part, blameForPause(pause, thread));
}

void WaitChain::explainStates(const Thread& thread, TimeRange range, int depth)
{
    if (range.duration() <= 0)
        return;
    const std::span<const Row> rows = states_.rowsOf(thread.life);
    const std::size_t first = std::max<std::size_t>(states_.rowsBefore(thread.life, range.start + 1).size(), 1) - 1;
    for (const Row row : rows.subspan(first, states_.rowsBefore(thread.life, range.end).size() - first)) {
        const TimeRange part = commonPart(states_.range(row), range);
        if (part.duration() <= 0)
            continue;
        if (depth > 0 && stepsLeft_ == 0)
            return;
        stepsLeft_ -= depth > 0 ? 1 : 0;
        if (part.start > range.start)
            ioWaits_.explainByOwnIo(thread, {range.start, part.start});
        range.start = part.end;

        const ThreadState state = states_.rows[row].state;
        if (state == ThreadState::Running)
            slices_.add(part, part, {.cause = StallCause::Cpu, .isRunning = true});
        else if (state == ThreadState::Runnable && !gaps_.during(states_.range(row)))
            explainRunnable(row, part);
        else if (!gaps_.during(states_.range(row)))
            explainSleep(row, part, depth);
    }
    if (range.duration() > 0)
        ioWaits_.explainByOwnIo(thread, range);
}

// A preempted thread waits for the CPU that it lost, and a woken one for the CPU that it then gets.
void WaitChain::explainRunnable(Row row, TimeRange part)
{
    const StateSpan& span = states_.rows[row];
    const CauseSlices::Mark mark = slices_.mark();
    if (!span.isOpen) {
        const bool wasPreempted = states_.wakingOf(row) == noEvent;
        const bool wasMoved =
            wasPreempted && states_.events.nextName(trace_.payload(span.begin)).starts_with("migration/");
        const SortedRows& turns = states_.running[trace_.cpu(wasPreempted && !wasMoved ? span.begin : span.end)];
        const auto places = std::views::iota(std::size_t{0}, turns.size());
        const auto first = std::ranges::partition_point(
            places, [&](std::size_t at) { return states_.range(turns[at]).end <= part.start; });
        for (auto at = first; at != places.end() && states_.range(turns[*at]).start < part.end; ++at) {
            const Row turn = turns[*at];
            // A new thread often takes its own name in its first turn.
            const Thread* rival = states_.threadAtEndOf(turn);
            slices_.add(states_.range(turn), part, {.cause = StallCause::Cpu, .culprit = rival});
            links_.push_back({turn, row, commonPart(states_.range(turn), part).duration()});
        }
    }
    slices_.fillGaps(mark, part, {.cause = StallCause::Cpu});
}

void WaitChain::explainSleep(Row row, TimeRange part, int depth)
{
    constexpr std::uint64_t spinning = 1;
    Sleep sleep{row, part, sites_.of(row)};
    const WaitSite& site = sleep.site;
    const bool isBlocked = states_.rows[row].state == ThreadState::Blocked;
    const EventIndex last = isBlocked ? lastOwnEventBefore(row) : noEvent;
    const auto isLast = [&](const EventType* type) { return last != noEvent && isOfType(trace_, last, type); };
    if (site.has(FunctionRole::DirtyLimit) ||
        (isLast(throttling_) && throttlingPause_.withSign(trace_.payload(last)).value_or(1) > 0))
        return slices_.add(part, part, {.cause = StallCause::DirtyLimit});

    sleep.isOnLock = site.has(FunctionRole::Lock) ||
                     (isLast(contention_) && (contentionFlags_(trace_.payload(last)).value_or(0) & spinning) == 0);
    sleep.isAboutFiles =
        isInCall_ || site.isIoWait == true || site.has(FunctionRole::Storage) || site.has(FunctionRole::Page);
    const Thread* waker = states_.wakerOf(row);
    const bool isByWorker = waker && kinds_.of(*waker) == ThreadKind::Worker;
    // Without the kernel's flags, a waker may only be the thread that a completion interrupted.
    const bool isByThread = waker && !isByWorker && states_.rows[row].wakingContext == CpuContext::Task;
    const bool mayBeIo = !sleep.isOnLock && !isByThread && (isBlocked || site.has(FunctionRole::Storage)) &&
                         (sleep.isAboutFiles || !site.hasChain);

    const CauseSlices::Mark mark = slices_.mark();
    const bool isIo = mayBeIo && ioWaits_.explainSleep(row, row, part, sleep.isAboutFiles);
    if (!isIo && waker && depth < deepestChain) {
        if (isByWorker && !sleep.isOnLock)
            followWorkers(sleep, depth);
        else if (isByThread || sleep.isOnLock || (kinds_.isKernel(*waker) && site.isIoWait != true))
            followWaker(sleep, *waker, depth);
    }
    explainBySite(sleep, mark);
}

void WaitChain::explainBySite(const Sleep& sleep, CauseSlices::Mark mark)
{
    if (const std::optional<StallCause> cause = causeOfSite(sleep.site)) {
        slices_.dropUnless(mark, [&](const Blame& blame) {
            return *cause == StallCause::Queue || blame.cause == *cause || blame.cause == StallCause::Recovery ||
                   blame.cause == StallCause::Gc;
        });
        slices_.fillGaps(mark, sleep.part, {.cause = *cause});
    } else if (sleep.isOnLock) {
        slices_.fillGaps(mark, sleep.part, {.cause = StallCause::Lock});
    }
}

// Where wakers cannot be followed, an fsync may itself say that it needed a commit or a checkpoint of its volume.
void WaitChain::explainByCommits(const SlowOperation& operation)
{
    if (states_.events.waking || operation.fsync == noRow || !fsyncs_.waitsForPause(operation.fsync))
        return;
    const TimeRange range = fsyncs_.span(operation.fsync);
    for (const Row pause : pauses_.commitsIn(fsyncs_.rows[operation.fsync].dev, range)) {
        const Blame blame = blameForPause(pause, trace_.thread(pauses_[pause].end));
        slices_.fillGaps(0, commonPart(pauses_[pause].range, range), blame);
    }
}

// Workers finish I/O, as by decrypting it, and hand it on to one another.
void WaitChain::followWorkers(const Sleep& sleep, int depth)
{
    constexpr int mostWorkers = 4;
    Row woken = sleep.row;
    TimeRange part = sleep.part;
    for (int passed = 0; passed < mostWorkers; ++passed) {
        const CauseSlices::Mark mark = slices_.mark();
        const Stint stint = walkWaker(woken, part, depth);
        slices_.dropUnless(mark, [&](const Blame& blame) {
            return isSystemWide(blame) || (sleep.isAboutFiles && (blame.cause != StallCause::Cpu || blame.culprit));
        });
        woken = stint.idle;
        part.end = std::min(part.end, stint.range.start);
        if (woken == noRow || part.duration() <= 0 || ioWaits_.explainSleep(sleep.row, woken, part, sleep.isAboutFiles))
            return;
        const Thread* next = states_.wakerOf(woken);
        if (!next || kinds_.of(*next) != ThreadKind::Worker)
            return;
    }
}

void WaitChain::followWaker(const Sleep& sleep, const Thread& waker, int depth)
{
    const CauseSlices::Mark mark = slices_.mark();
    const TimeRange busy = commonPart(walkWaker(sleep.row, sleep.part, depth).range, sleep.part);
    const std::optional<StallCause> job =
        kinds_.isKernel(waker) ? causeOfWork(work_.purposeAt(states_.wakingOf(sleep.row))) : std::nullopt;
    if (job) {
        slices_.dropUnless(mark, isSystemWide);
        const bool lacksCommit = job == StallCause::Journal && slices_.since(mark).empty();
        const Thread* owner = lacksCommit ? ownerOfCommittedData(waker, busy) : nullptr;
        slices_.fillGaps(mark, busy, {.cause = *job, .culprit = owner, .through = &waker});
    } else if (sleep.isOnLock || isLockHandedOver(sleep, waker, mark)) {
        slices_.dropUnless(mark, isDeeperThanLock);
        slices_.fillGaps(mark, busy, {.cause = StallCause::Lock, .culprit = &waker});
    } else {
        // It serves the sleeper, as a file system in user space does.
        const bool isBlocked = states_.rows[sleep.row].state == ThreadState::Blocked;
        slices_.dropUnless(mark, [&](const Blame& blame) {
            return sleep.isAboutFiles ? blame.cause != StallCause::Cpu || blame.culprit
                                      : isBlocked && isSystemWide(blame);
        });
    }
}

// An app's thread ends another's uninterruptible sleep by letting go of something. Drivers do so for other reasons
// too, so it takes a second sign: the sleep is about files, the waker was busy with them, or they share a process.
bool WaitChain::isLockHandedOver(const Sleep& sleep, const Thread& waker, CauseSlices::Mark mark)
{
    const WaitSite& site = sleep.site;
    const StateSpan& span = states_.rows[sleep.row];
    const bool tellsOtherwise = (site.hasChain || site.isIoWait == true) && !site.has(FunctionRole::Page);
    const Row run = states_.rowAt(span.begin);
    const bool isNewChild = run != noRow && waker.lifeStart > states_.rows[run].begin;  // The parent of a vfork.
    if (span.state != ThreadState::Blocked || kinds_.isKernel(waker) || tellsOtherwise || isNewChild ||
        site.has(FunctionRole::Idle))
        return false;
    return sleep.isAboutFiles || waker.process == states_.threadOf(sleep.row)->process ||
           std::ranges::any_of(slices_.since(mark), [](const CauseSlice& slice) { return slice.blame.io != noRow; });
}

// What the waker did before it last slept of its own will has nothing to do with this waking.
WaitChain::Stint WaitChain::walkWaker(Row woken, TimeRange part, int depth)
{
    const Thread& waker = *states_.wakerOf(woken);
    const EventIndex waking = states_.wakingOf(woken);
    Stint stint{{part.start, trace_.time(waking)}};
    for (const Row row : states_.rowsBefore(waker.life, stint.range.end) | std::views::reverse) {
        const TimeRange range = states_.range(row);
        if (range.end <= part.start || stepsLeft_ == 0)
            break;
        --stepsLeft_;
        if (states_.rows[row].state == ThreadState::Sleeping && pauses_.workedOnBy(waker.life, range).empty()) {
            stint = {{range.end, stint.range.end}, row};
            break;
        }
    }
    const TimeRange busy = commonPart(stint.range, part);
    const CauseSlices::Mark mark = slices_.mark();
    explainThread(waker, busy, depth + 1);
    for (CauseSlice& slice : slices_.since(mark))
        slice.blame.through = &waker;
    if (const Row run = states_.rowAt(waking); run != noRow)
        links_.push_back({run, woken, busy.duration()});
    return stint;
}

// The last event that tells what the thread was doing, or noEvent. On its way to sleep it may start I/O and wake
// others.
EventIndex WaitChain::lastOwnEventBefore(Row sleep) const
{
    if (!contention_ && !throttling_)
        return noEvent;
    const EventIndex change = states_.rows[sleep].begin;
    return findJustBefore(change, [&](EventIndex event) {
        return trace_.cpu(event) == trace_.cpu(change) && trace_.cpuContext(event) <= CpuContext::Task &&
               !states_.events.isWaking(event) && !isOfType(trace_, event, states_.events.stack) &&
               !trace_.type(event).name.starts_with("block:");
    });
}

Blame WaitChain::blameForPause(Row pause, const Thread& worker)
{
    Blame blame{.cause = causeOf(pauses_[pause].kind), .through = &worker, .pause = pause};
    if (blame.cause == StallCause::Journal) {
        const auto [known, isNew] = dataOwners_.try_emplace(pause);
        if (isNew)
            known->second = ownerOfCommittedData(worker, pauses_[pause].range);
        blame.culprit = known->second;
    }
    return blame;
}

// A commit writes files' data itself, or waits for whoever has begun to.
const Thread* WaitChain::ownerOfCommittedData(const Thread& worker, TimeRange range)
{
    // The answer is kept for other stalls, so it may not depend on this one's steps.
    const std::size_t steps = std::exchange(stepsLeft_, mostStepsForOthers);
    const bool isInCall = std::exchange(isInCall_, true);
    const CauseSlices::Mark mark = slices_.mark();
    const std::size_t links = links_.size();
    explainStates(worker, range, deepestChain);
    std::set<Row> awaited;
    ThreadTally inQueue;
    for (const auto& [part, blame] : slices_.since(mark)) {
        if (blame.io != noRow)
            awaited.insert(blame.io);
        inQueue.add(blame.cause == StallCause::Queue ? blame.culprit : nullptr, part.duration());
    }
    slices_.dropUnless(mark, [](const Blame&) { return false; });
    links_.resize(links);
    stepsLeft_ = steps;
    isInCall_ = isInCall;

    for (const SubmittedIo& own :
         threadIo_.returnedBy(worker.life, trace_.firstAtOrAfter(range.end)) | std::views::reverse) {
        if (trace_.time(own.returned) < range.start)
            break;
        awaited.insert(own.io);
    }
    ThreadTally written;
    std::int64_t bytes = 0;
    for (const Row io : awaited) {
        for (const IoShare& share : origins_.sharesOf(io)) {
            const Thread* origin = share.origin == noEvent ? nullptr : &trace_.thread(share.origin);
            written.add(origin && !kinds_.isKernel(*origin) ? origin : nullptr, share.bytes);
            bytes += share.bytes;
        }
    }
    const Thread* ahead = inQueue.leader(range.duration() / 2);
    return ahead ? ahead : written.leader(bytes / 3);
}

}  // namespace tracelane
