#pragma once

#include "core/analysis/device/request_links.h"
#include "core/analysis/sched/thread_states.h"
#include "core/analysis/stalls/pause_index.h"
#include "core/analysis/stalls/thread_io.h"

namespace tracelane {

// Splits a thread's wait for I/O among the mapped device, the queue, the device, and a resume or a recovery.
class IoWaits {
public:
    IoWaits(Context& context, CauseSlices& slices);

    // Explains part of `sleep`, if I/O is what ended the row `woken`: that sleep, or that of a worker which then woke
    // the sleeper. Others' I/O counts only if the sleep is known to be about files. Gives whether it was so.
    bool explainSleep(Row sleep, Row woken, TimeRange part, bool isAboutFiles);

    // For want of the scheduler's events: the time in which I/O that the thread submitted in the range was under way.
    void explainByOwnIo(const Thread& thread, TimeRange range);

private:
    [[nodiscard]] bool explainHeldBack(Row sleep, TimeRange part);
    [[nodiscard]] bool endedByOwnIo(Row sleep, Row woken) const;
    [[nodiscard]] Row completionBefore(EventIndex waking) const;

    void addOwnIo(const Thread& thread, EventIndex until, TimeNs enteredSince, TimeRange part);
    void addIo(const Thread& waiter, const SubmittedIo& submitted, TimeRange part);
    void addQueueing(const Thread& waiter, Row io, TimeRange queued, TimeRange part);
    void addDevicePauses(CauseSlices::Mark mark, const SubmittedIo& submitted, TimeRange part);

    const Trace& trace_;
    const ThreadStates& states_;
    const TopIo& io_;
    const Bios& bios_;
    const ThreadIo& threadIo_;
    const RequestLinks& links_;
    const PauseIndex& pauses_;
    CauseSlices& slices_;
    const bool hasRemaps_ = recordedType(trace_, Bios::remapEvent) != nullptr;
};

}  // namespace tracelane
