#pragma once

#include "core/analysis/common/coverage.h"
#include "core/analysis/files/operations.h"
#include "core/analysis/sched/wait_sites.h"
#include "core/analysis/stalls/io_waits.h"
#include "core/analysis/stalls/slow_operations.h"

namespace tracelane {

// One thread's state holding up another's, as rows of ThreadStates.
struct WaitLink {
    Row from = noRow;
    Row to = noRow;
    TimeNs time = 0;
};

// Splits an operation's time among causes. It goes from each sleep to whatever ended it: a completion, or a thread,
// whose own time is then split in the same way. What merely happened meanwhile is never a cause.
// Each thread that explains stalls needs its own.
class WaitChain {
public:
    explicit WaitChain(Context& context);

    // In order, and with neither gaps nor overlap.
    [[nodiscard]] std::vector<CauseSlice> split(const SlowOperation& operation);
    [[nodiscard]] const std::vector<WaitLink>& links() const { return links_; }  // Those of the last split.

private:
    // What is known about one sleep before its waker is followed.
    struct Sleep {
        Row row = noRow;
        TimeRange part;
        WaitSite site;
        bool isOnLock = false;
        bool isAboutFiles = false;
    };

    // The time in which a waker was at work up to the waking, and the idle sleep before that, or noRow.
    struct Stint {
        TimeRange range;
        Row idle = noRow;
    };

    void explainThread(const Thread& thread, TimeRange range, int depth);
    void explainPause(const Thread& thread, Row pause, TimeRange part, int depth);
    void explainStates(const Thread& thread, TimeRange range, int depth);
    void explainRunnable(Row row, TimeRange part);
    void explainSleep(Row row, TimeRange part, int depth);
    void explainBySite(const Sleep& sleep, CauseSlices::Mark mark);
    void explainByCommits(const SlowOperation& operation);

    void followWorkers(const Sleep& sleep, int depth);
    void followWaker(const Sleep& sleep, const Thread& waker, int depth);
    [[nodiscard]] bool isLockHandedOver(const Sleep& sleep, const Thread& waker, CauseSlices::Mark mark);
    [[nodiscard]] Stint walkWaker(Row woken, TimeRange part, int depth);

    [[nodiscard]] EventIndex lastOwnEventBefore(Row sleep) const;
    [[nodiscard]] Blame blameForPause(Row pause, const Thread& worker);
    [[nodiscard]] const Thread* ownerOfCommittedData(const Thread& worker, TimeRange range);

    const Trace& trace_;
    const ThreadStates& states_;
    const WaitSites& sites_;
    const ThreadKinds& kinds_;
    const ThreadIo& threadIo_;
    const IoOrigins& origins_;
    const FileSystemWork& work_;
    const PauseIndex& pauses_;
    const Fsyncs& fsyncs_;
    const Gaps gaps_{trace_};
    const EventType* contention_ = recordedType(trace_, "lock:contention_begin");
    const EventType* throttling_ = recordedType(trace_, "writeback:balance_dirty_pages");
    const NumberField contentionFlags_{contention_, "flags"};
    const NumberField throttlingPause_{throttling_, "pause"};

    CauseSlices slices_;
    IoWaits ioWaits_;
    std::vector<WaitLink> links_;
    std::map<Row, const Thread*> dataOwners_;  // By commit.
    bool isInCall_ = false;
    std::size_t stepsLeft_ = 0;  // For other threads than the stalled one.
};

}  // namespace tracelane
