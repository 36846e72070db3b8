#include "core/analysis/stalls/io_waits.h"

#include "core/analysis/common/event_scan.h"

#include <algorithm>
#include <ranges>

namespace tracelane {
namespace {

// From a completion to the waking that it causes. A large request ends its pages one by one.
constexpr TimeNs longestHandOver = 2'000'000;

}  // namespace

IoWaits::IoWaits(Context& context, CauseSlices& slices)
    : trace_(context.trace), states_(context.get<ThreadStates>()), io_(context.get<TopIo>()),
      bios_(context.get<Bios>()), threadIo_(context.get<ThreadIo>()), links_(context.get<RequestLinks>()),
      pauses_(context.get<PauseIndex>()), slices_(slices)
{
}

bool IoWaits::explainSleep(Row sleep, Row woken, TimeRange part, bool isAboutFiles)
{
    if (states_.rows[woken].isOpen)
        return false;
    if (explainHeldBack(sleep, part))
        return true;

    const Thread& waiter = *states_.threadOf(sleep);
    const EventIndex until = states_.rows[woken].end;
    const EventIndex waking = states_.wakingOf(woken);
    const Row last = waking == noEvent ? noRow : completionBefore(waking);
    const Thread* submitter = last == noRow ? nullptr : threadIo_.submitterOf(last);
    const CauseSlices::Mark mark = slices_.mark();
    if ((submitter && submitter->life == waiter.life) || endedByOwnIo(sleep, woken)) {
        addOwnIo(waiter, until, 0, part);
    } else if (last != noRow && (isAboutFiles || !threadIo_.ownerOf(last))) {
        const SubmittedIo awaited = threadIo_.asSubmitted(last);
        addIo(waiter, awaited, part);
        if (awaited.entered != noEvent)
            addOwnIo(waiter, until, 0, commonPart(part, {part.start, trace_.time(awaited.entered)}));
    } else {
        return false;
    }

    // The interrupt that ends the I/O is part of it.
    const std::span<CauseSlice> added = slices_.since(mark);
    const auto latest = std::ranges::max_element(added, {}, [](const CauseSlice& slice) { return slice.range.end; });
    if (latest != added.end() && waking != noEvent && states_.rows[woken].wakingContext != CpuContext::Task &&
        part.end - latest->range.end < longestHandOver)
        latest->range.end = part.end;
    return true;
}

// The thread has submitted a bio, and makes a request of it only after the sleep: it waited for a free request, or for
// the queue to resume.
bool IoWaits::explainHeldBack(Row sleep, TimeRange part)
{
    constexpr std::size_t mostUnderWay = 512;
    const StateSpan& span = states_.rows[sleep];
    const Thread& waiter = *states_.threadOf(sleep);
    const std::span<const SubmittedIo> later = threadIo_.returnedAfter(waiter.life, span.end);
    for (const SubmittedIo& held : later.first(std::min(later.size(), mostUnderWay))) {
        const EventIndex made = io_[held.io].submitted();
        if (held.bio != noRow && bios_.rows[held.bio].start < span.begin && made != noEvent && made > span.end &&
            trace_.thread(made).life == waiter.life) {
            addIo(waiter, held, part);
            return true;
        }
    }
    return false;
}

// Without a waking, a sleep includes the wait for a CPU after it. A thread seldom reads unless it then waits.
bool IoWaits::endedByOwnIo(Row sleep, Row woken) const
{
    const EventIndex until = states_.rows[woken].end;
    const std::span<const SubmittedIo> own = threadIo_.returnedBy(states_.threadOf(sleep)->life, until);
    if (own.empty() || own.back().returned < states_.rows[sleep].begin)
        return false;
    return trace_.time(until) - trace_.time(own.back().returned) < longestHandOver ||
           (states_.wakingOf(woken) == noEvent && io_[own.back().io].kind == IoKind::Read);
}

// The completion that the waking is part of: on its CPU, with no switch and no return from the interrupt between them.
Row IoWaits::completionBefore(EventIndex waking) const
{
    const CpuContext context = trace_.cpuContext(waking);
    Row found = noRow;
    static_cast<void>(findJustBefore(waking, [&](EventIndex event) {
        if (trace_.time(waking) - trace_.time(event) > longestHandOver)
            return true;
        if (trace_.cpu(event) != trace_.cpu(waking))
            return false;
        found = threadIo_.completedAt(event);
        return found != noRow || isOfType(trace_, event, states_.events.change) ||
               (context > CpuContext::Task && trace_.cpuContext(event) == CpuContext::Task);
    }));
    return found;
}

void IoWaits::explainByOwnIo(const Thread& thread, TimeRange range)
{
    const EventIndex after = trace_.firstAtOrAfter(range.end + 1);
    if (after > 0)
        addOwnIo(thread, after - 1, range.start, range);
}

// From the last to return backwards, since the wait is for that one for as long as it has been under way.
void IoWaits::addOwnIo(const Thread& thread, EventIndex until, TimeNs enteredSince, TimeRange part)
{
    for (const SubmittedIo& own : threadIo_.returnedBy(thread.life, until) | std::views::reverse) {
        if (part.duration() <= 0 || trace_.time(own.returned) <= part.start)
            return;
        if (const TimeNs entered = trace_.time(own.entered); entered >= enteredSince && entered < part.end) {
            addIo(thread, own, part);
            part.end = entered;
        }
    }
}

void IoWaits::addIo(const Thread& waiter, const SubmittedIo& submitted, TimeRange part)
{
    if (submitted.entered == noEvent)
        return;
    const Io& io = io_[submitted.io];
    const CauseSlices::Mark mark = slices_.mark();
    const TimeNs entered = trace_.time(submitted.entered);
    const TimeNs completed = trace_.time(io.end);
    // A bio that was matched to a request without passing the disk's own queue may have been held anywhere between.
    const bool isBioAtDisk =
        submitted.bio != noRow &&
        (io_.areRequests() ? bios_.rows[submitted.bio].dev == io_.devOfRow(submitted.io) : hasRemaps_);
    const EventIndex reached = isBioAtDisk ? bios_.rows[submitted.bio].start : io.submitted();
    const TimeNs atDisk = std::max(entered, trace_.time(reached == noEvent ? io.end : reached));
    if (isBioAtDisk) {
        const Blame mapper{.cause = StallCause::Mapper,
                           .io = submitted.io,
                           .mappedDev = bios_.rows[bios_.rootOf(submitted.bio).first].dev};
        slices_.add({entered, atDisk}, part, mapper);
        slices_.add({completed, trace_.time(submitted.returned)}, part, mapper);
    }

    const Blame device{.cause = StallCause::Device, .io = submitted.io};
    if (io.isSent()) {
        const TimeNs sent = std::max(atDisk, trace_.time(io.start));
        addQueueing(waiter, submitted.io, {atDisk, sent}, part);
        slices_.add({sent, completed}, part, device);
    } else {
        // It is not known when it was sent, but since the disk's last completion it has stood behind no other.
        const std::span<const Row> done = threadIo_.completedIn(io_.unitOfRow(submitted.io), {atDisk, completed});
        const auto other = std::find_if(done.rbegin(), done.rend(), [&](Row row) {
            const Thread* submitter = threadIo_.submitterOf(row);
            return row != submitted.io && (!submitter || submitter->life != waiter.life);
        });
        slices_.add({other == done.rend() ? atDisk : trace_.time(io_[*other].end), completed}, part, device);
    }
    addDevicePauses(mark, submitted, part);
}

// While a request is queued, the time up to each completion belongs to the request that completes. Time in which the
// device had none of this disk's is not explained by a queue.
void IoWaits::addQueueing(const Thread& waiter, Row io, TimeRange queued, TimeRange part)
{
    constexpr std::size_t mostSlices = 256;
    part = commonPart(part, queued);
    if (part.duration() <= 0)
        return;
    const std::span<const Row> ahead = threadIo_.completedIn(io_.unitOfRow(io), {part.start, queued.end});
    const std::size_t step = threadIo_.completedIn(io_.unitOfRow(io), part).size() / mostSlices + 1;
    for (std::size_t at = step - 1; at < ahead.size() && part.duration() > 0; at += step) {
        const Io& other = io_[ahead[at]];
        const Thread* submitter = threadIo_.submitterOf(ahead[at]);
        const Thread* owner = threadIo_.ownerOf(ahead[at]);
        const bool isOwn = (submitter && submitter->life == waiter.life) || (owner && owner->life == waiter.life);
        const TimeRange served{step == 1 && other.isSent() ? trace_.time(other.start) : part.start,
                               trace_.time(other.end)};
        slices_.add(
            served, part,
            {.cause = isOwn ? StallCause::Device : StallCause::Queue, .culprit = isOwn ? nullptr : owner, .io = io});
        part.start = served.end;
    }
}

void IoWaits::addDevicePauses(CauseSlices::Mark mark, const SubmittedIo& submitted, TimeRange part)
{
    const Io& io = io_[submitted.io];
    const TimeRange underWay{trace_.time(submitted.entered), trace_.time(io.end)};
    const std::span<const Row> resumes = pauses_.resumesIn(underWay);
    const std::span<const Row> recoveries = pauses_.recoveriesDuring(underWay);
    if (resumes.empty() && recoveries.empty())
        return;

    const BusCommands commands = io_.areRequests() ? links_.commandsOf(submitted.io) : BusCommands();
    const auto isOnItsBus = [&](const Pause& pause) {
        if (!io_.areRequests())
            return io_.tableOf(submitted.io) == pause.log;
        const DeviceLog* bus = links_.busOf(io.unit);
        return !bus || bus->table == pause.log;
    };
    // A resume that a request needs ends before the request goes to the device.
    const EventIndex sent = commands.bus ? commands.bus->log.rows[commands.rows.back()].first() : io.first();
    part = commonPart(part, underWay);
    for (const Row row : resumes) {
        if (isOnItsBus(pauses_[row]) && pauses_[row].range.end <= trace_.time(sent)) {
            slices_.paintOver(mark, commonPart(part, pauses_[row].range),
                              {.cause = StallCause::Resume, .io = submitted.io, .pause = row});
        }
    }
    // A request that is still under way when a recovery starts has been held up since the failed command was sent.
    for (const Row row : recoveries) {
        const Pause& pause = pauses_[row];
        const TimeRange range = pause.item ? pause.range.united(pause.item.table->span(pause.item.row)) : pause.range;
        if (isOnItsBus(pause) || (io_.areRequests() && pause.log == io_.tableOf(submitted.io))) {
            slices_.paintOver(mark, commonPart(part, range),
                              {.cause = StallCause::Recovery, .io = submitted.io, .pause = row});
        }
    }
}

}  // namespace tracelane
