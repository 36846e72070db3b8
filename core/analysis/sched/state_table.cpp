#include "core/analysis/common/columns.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/sched/state_views.h"
#include "core/analysis/sched/wait_sites.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

std::optional<Bytes> viewOf(const std::optional<std::string>& name)
{
    return name ? std::optional<Bytes>(*name) : std::nullopt;
}

// A thread that has no event of its own is named only by the switch to it.
void addStateThreadColumns(Table& table, const ThreadStates& states)
{
    const auto switchOf = [&states](Row row) { return states.trace.payload(states.rows[row].begin); };
    addColumn(table, "tid", "TID", Unit::Number, [&states, switchOf](Row row) {
        const Thread* thread = states.threadOf(row);
        return thread ? std::optional<std::int64_t>(thread->tid) : states.events.nextTid.withSign(switchOf(row));
    });
    addColumn(table, "comm", "Thread", Unit::Text, [&states, switchOf](Row row) {
        const Thread* thread = states.threadOf(row);
        return thread ? viewOf(thread->name) : states.events.nextName(switchOf(row));
    }).estimateIf(!states.trace.losses().empty(), "Records were lost, so a renamed thread may show its old name.");
}

void addStateTimeColumns(Table& table, const ThreadStates& states)
{
    constexpr std::string_view withoutWakings =
        "Each sleep includes the wait for a CPU that followed it. Record sched:sched_waking.";
    const bool isLate = !states.rows.empty() && !states.events.hasWakings();
    addColumn(table, "start_ns", "Start", Unit::Time, [&states](Row row) { return states.range(row).start; });
    addColumn(
        table, "end_ns", "End", Unit::Time,
        [&states](Row row) { return states.rows[row].isOpen ? std::nullopt : std::optional(states.range(row).end); })
        .estimateIf(isLate, withoutWakings)
        .hidden();
    addColumn(table, "duration_ns", "Duration", Unit::Duration, [&states](Row row) {
        return states.rows[row].isOpen ? std::nullopt : std::optional(states.range(row).duration());
    }).estimateIf(isLate, withoutWakings);
}

void addWakerColumns(Table& table, const ThreadStates& states)
{
    constexpr std::string_view withoutFlags = "A wake-up by an interrupt looks like one by the thread that was "
                                              "interrupted. Record irq:irq_handler_* and irq:softirq_*.";
    const auto describe = [&](ColumnOptions column) {
        column.help("The thread that woke it. Empty if an interrupt did")
            .partlyKnownUnless(states.events.hasWakings(), SchedEvents::wakingName)
            .estimateIf(!states.knowsInterrupts, withoutFlags);
    };
    describe(addColumn(table, "waker_tid", "Waker TID", Unit::Number, [&states](Row row) {
        const Thread* waker = states.wakerOf(row);
        return waker ? std::optional(waker->tid) : std::nullopt;
    }));
    describe(addColumn(table, "waker_comm", "Waker", Unit::Text, [&states](Row row) {
        const Thread* waker = states.wakerOf(row);
        return waker ? viewOf(waker->name) : std::nullopt;
    }));
}

bool isSuspectState(const ThreadStates& states, const Gaps& gaps, Row row)
{
    const StateSpan& span = states.rows[row];
    if (span.state == ThreadState::Running)
        return false;
    const bool lacksWaking = isAsleep(span.state) && !span.isOpen && states.wakingOf(row) == noEvent;
    return gaps.during(states.range(row)) || (lacksWaking && states.events.hasWakings());
}

}  // namespace

Table makeThreadStateTable(Context& context)
{
    const auto& states = context.get<ThreadStates>();
    const auto& sites = context.get<WaitSites>();
    Table table{.rowNoun = "state", .rowCount = states.rows.size(), .sortedByStart = true};
    table.span = [&states](Row row) { return states.range(row); };
    table.events = [&states](Row row) {
        const StateSpan& span = states.rows[row];
        return presentEvents({span.begin, span.isOpen ? noEvent : span.end});
    };

    addStateThreadColumns(table, states);
    addColumn(table, "state", "State", Unit::Text, [&sites](Row row) { return nameOf(sites.stateOf(row)); })
        .help("running, runnable, sleeping, io_wait or blocked")
        .estimateIf(!states.rows.empty() && !sites.areRecorded(),
                    fmt::format("Waits for I/O are shown as blocked. Record {}.", WaitSites::toRecord));
    addStateTimeColumns(table, states);
    addColumn(table, "cpu", "CPU", Unit::Number, [&states](Row row) -> std::optional<CpuId> {
        const StateSpan& span = states.rows[row];
        if (span.state == ThreadState::Running)
            return states.trace.cpu(span.begin);
        return span.state == ThreadState::Runnable && !span.isOpen ? std::optional(states.trace.cpu(span.end))
                                                                   : std::nullopt;
    }).help("The CPU that it ran on. For a runnable thread, the one that it got next");
    addWakerColumns(table, states);
    addColumn(table, "blocked_in", "Blocked in", Unit::Text,
              [&](Row row) {
                  WaitSite site = states.rows[row].state == ThreadState::Blocked ? sites.of(row) : WaitSite();
                  return site.function.empty() ? std::nullopt : std::optional(std::move(site.function));
              })
        .help("The kernel function in which the thread was blocked")
        .partlyKnownUnless(sites.areRecorded(), WaitSites::toRecord);
    addColumn(table, "woken_by", "Woken by", Unit::Text, [&states](Row row) -> std::optional<Bytes> {
        if (states.wasWokenByInterrupt(row))
            return "interrupt";
        return states.rows[row].wakingContext == CpuContext::Task ? std::optional<Bytes>("thread") : std::nullopt;
    }).help("thread or interrupt");
    addColumn(table, "pid", "PID", Unit::Number, [&states](Row row) {
        const Thread* thread = states.threadOf(row);
        return thread ? thread->pid : std::nullopt;
    }).hidden();
    addColumn(table, "process_name", "Process", Unit::Text, [&states](Row row) {
        const Thread* thread = states.threadOf(row);
        return thread ? viewOf(processNameOf(*thread)) : std::nullopt;
    }).hidden();
    addColumn(table, "suspect", "Suspect", Unit::Number,
              [&states, gaps = Gaps(context.trace)](Row row) { return isSuspectState(states, gaps, row) ? 1 : 0; })
        .help("1 if records were lost or the wake-up is missing, so the state may have ended earlier")
        .hidden();
    return table;
}

}  // namespace tracelane
