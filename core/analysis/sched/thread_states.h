#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/sched/sched_events.h"
#include "core/view/sorted_rows.h"

namespace tracelane {

// A stretch of one thread in one state. There is about one for each scheduler event, so it is kept small.
struct StateSpan {
    static constexpr ThreadId noThread = (1 << 24) - 1;  // For one that ran, but has no event of its own.

    EventIndex begin = noEvent;
    EventIndex end = noEvent;  // If it is open: the last event at which the state is known to hold.
    ThreadId thread : 24 = noThread;
    ThreadState state : 3 = ThreadState::Running;  // Never IoWait, which WaitSites tells.
    bool isOpen : 1 = true;                        // The event that ended it was not recorded.
    CpuContext wakingContext : 2 = CpuContext::Unknown;
};

// What each thread was doing at each moment, from the scheduler's events.
class ThreadStates {
public:
    static constexpr std::string_view tableName = "thread-states";

    struct SiteEvent {
        Row row;
        EventIndex event;

        auto operator<=>(const SiteEvent&) const = default;
    };

    [[nodiscard]] static ThreadStates compute(Context& context);

    [[nodiscard]] TimeRange range(Row row) const { return {trace.time(rows[row].begin), trace.time(rows[row].end)}; }
    [[nodiscard]] const Thread* threadOf(Row row) const;       // Null for StateSpan::noThread.
    [[nodiscard]] const Thread* threadAtEndOf(Row row) const;  // The same thread, under the name that it had by then.

    // The waking that ended a sleep or began a runnable stretch, or noEvent.
    [[nodiscard]] EventIndex wakingOf(Row row) const;
    // The thread that did it. Null for an interrupt, whatever thread that interrupted.
    [[nodiscard]] const Thread* wakerOf(Row row) const;
    [[nodiscard]] bool wasWokenByInterrupt(Row row) const;

    // A thread's rows in time order: all, or those that begin before a time, of which the last holds then.
    [[nodiscard]] std::span<const Row> rowsOf(LifeId life) const;
    [[nodiscard]] std::span<const Row> rowsBefore(LifeId life, TimeNs time) const;
    [[nodiscard]] Row rowAt(EventIndex event) const;  // That of the event's thread, or noRow.

    // The blocked reason and the stack event that tell where a thread blocked.
    [[nodiscard]] std::span<const SiteEvent> siteEventsOf(Row row) const;

    const Trace& trace;
    SchedEvents events{trace};
    BigVector<StateSpan> rows;        // By begin.
    std::vector<SortedRows> running;  // By CPU.
    bool knowsInterrupts = true;      // Whether every waking tells if an interrupt made it.

private:
    class Builder;

    explicit ThreadStates(const Trace& of) : trace(of) {}
    void indexByThread(const Job& job);

    BigVector<Row> byLife_;
    std::vector<std::uint32_t> lifeStarts_;  // Into byLife_, and one more.
    BigVector<SiteEvent> siteEvents_;
};

}  // namespace tracelane
