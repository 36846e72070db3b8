#include "core/analysis/sched/thread_states.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/sched/tid_lookup.h"

#include <algorithm>
#include <numeric>

namespace tracelane {
namespace {

struct SchedRecord {
    enum class Kind : std::uint8_t { Switch, Waking, Site, InterruptEntry, InterruptExit };

    EventIndex event = noEvent;
    ThreadId thread = StateSpan::noThread;  // The one that leaves the CPU, is woken or has blocked.
    ThreadId next = StateSpan::noThread;
    Kind kind = Kind::Switch;
    std::optional<ThreadState> state;
    CpuContext context = CpuContext::Unknown;
};

}  // namespace

class ThreadStates::Builder {
public:
    explicit Builder(ThreadStates& states)
        : states_(states), trace_(states.trace), events_(states.events), interrupts_(events_), gaps_(trace_),
          threadOfTid_(trace_)
    {
        for (const Thread& thread : trace_.threads()) {
            lifeOf_.push_back(thread.life);
            lives_.resize(std::max<std::size_t>(lives_.size(), thread.life + 1));
        }
    }

    void build(const Job& job)
    {
        const auto countOf = [](const EventType* type) { return type ? type->count : 0; };
        states_.rows.reserve(2 * countOf(events_.change) + countOf(events_.waking) + countOf(events_.wakeup) +
                             countOf(events_.birth));
        decodeInOrder<SchedRecord>(
            trace_,
            {events_.change, events_.waking, events_.wakeup, events_.birth, events_.reason, events_.stack,
             interrupts_.hardEntry, interrupts_.hardExit, interrupts_.softEntry, interrupts_.softExit},
            job, [this](EventIndex event, SchedRecord& record) { decode(event, record); },
            [this](const SchedRecord& record) { consume(record); });

        const auto last = static_cast<EventIndex>(trace_.size() - 1);
        for (const Cpu& cpu : cpus_) {
            if (cpu.running != noRow)
                states_.rows[cpu.running].end = lastKnownRunning(cpu.running, last).value_or(last);
        }
        for (const Life& life : lives_) {
            if (life.current != noRow && states_.rows[life.current].state != ThreadState::Running)
                states_.rows[life.current].end = last;
        }
        std::ranges::sort(states_.siteEvents_);
    }

private:
    struct Life {
        Row current = noRow;
        Row lastBlocked = noRow;
        EventIndex wokenWhileRunning = noEvent;
    };

    struct Cpu {
        Row running = noRow;
        bool inHardInterrupt = false;
        bool inSoftInterrupt = false;
    };

    void decode(EventIndex event, SchedRecord& record) const
    {
        using enum SchedRecord::Kind;
        const Bytes payload = trace_.payload(event);
        const EventType* type = &trace_.type(event);
        record.event = event;
        if (type == events_.change) {
            record.thread = threadOfTid_(events_.previousTid(payload), event);
            record.next = threadOfTid_(events_.nextTid(payload), event);
            record.state = events_.stateLeftIn(payload);
        } else if (events_.isWaking(event)) {
            const NumberField& tid = type == events_.waking   ? events_.wakingTid
                                     : type == events_.wakeup ? events_.wakeupTid
                                                              : events_.birthTid;
            record.kind = Waking;
            record.thread = threadOfTid_(tid(payload), event);
            record.context = trace_.cpuContext(event);
        } else if (type == events_.reason || type == events_.stack) {
            record.kind = Site;
            record.thread =
                type == events_.stack ? trace_.threadId(event) : threadOfTid_(events_.reasonTid(payload), event);
        } else {
            const bool isHard = type == interrupts_.hardEntry || type == interrupts_.hardExit;
            record.kind =
                type == interrupts_.hardEntry || type == interrupts_.softEntry ? InterruptEntry : InterruptExit;
            record.context = isHard ? CpuContext::HardInterrupt : CpuContext::SoftInterrupt;
        }
    }

    void consume(const SchedRecord& record)
    {
        const CpuId number = trace_.cpu(record.event);
        if (number == noCpu)
            return;
        if (number >= cpus_.size()) {
            cpus_.resize(number + std::size_t{1});
            states_.running.resize(cpus_.size());
        }
        Cpu& cpu = cpus_[number];
        if (record.kind == SchedRecord::Kind::Switch) {
            leave(cpu, record);
            cpu = {};
            enter(number, record);
        } else if (record.kind == SchedRecord::Kind::Waking) {
            wake(cpu, record);
        } else if (record.kind == SchedRecord::Kind::Site) {
            addSiteEvent(record);
        } else {
            (record.context == CpuContext::HardInterrupt ? cpu.inHardInterrupt : cpu.inSoftInterrupt) =
                record.kind == SchedRecord::Kind::InterruptEntry;
        }
    }

    [[nodiscard]] Life* lifeOf(ThreadId thread) { return thread < lifeOf_.size() ? &lives_[lifeOf_[thread]] : nullptr; }

    Row open(EventIndex event, ThreadId thread, ThreadState state)
    {
        StateSpan& span = states_.rows.emplace_back();
        span.begin = span.end = event;
        span.thread = thread & StateSpan::noThread;
        span.state = state;
        return static_cast<Row>(states_.rows.size() - 1);
    }

    void close(Row row, EventIndex event)
    {
        states_.rows[row].end = event;
        states_.rows[row].isOpen = false;
    }

    // Where the CPU lost records, its thread is known to run only up to the last event before them.
    [[nodiscard]] std::optional<EventIndex> lastKnownRunning(Row row, EventIndex until) const
    {
        if (trace_.losses().empty())
            return std::nullopt;
        const EventIndex begin = states_.rows[row].begin;
        const auto gap = gaps_.firstOn(trace_.cpu(begin), {trace_.time(begin), trace_.time(until)});
        return gap ? std::optional(std::max(begin, trace_.firstAtOrAfter(gap->start))) : std::nullopt;
    }

    void leave(const Cpu& cpu, const SchedRecord& record)
    {
        Life* life = lifeOf(record.thread);
        if (cpu.running != noRow) {
            const bool isSame = life ? life->current == cpu.running : record.thread == StateSpan::noThread;
            if (const auto known = lastKnownRunning(cpu.running, record.event))
                states_.rows[cpu.running].end = *known;
            else if (isSame)
                close(cpu.running, record.event);
        }
        if (!life)
            return;
        const bool goesOn = record.state && record.state != ThreadState::Dead;
        life->current = goesOn ? open(record.event, record.thread, *record.state) : noRow;
        life->lastBlocked = record.state == ThreadState::Blocked ? life->current : noRow;
    }

    void enter(CpuId cpu, const SchedRecord& record)
    {
        if (record.next == TidLookup::idleThread)
            return;
        Life* life = lifeOf(record.next);
        if (life && life->current != noRow && states_.rows[life->current].state != ThreadState::Running) {
            if (wasWokenAsItLeft(*life))
                states_.rows[life->current].state = ThreadState::Runnable;
            close(life->current, record.event);
        }
        const Row row = cpus_[cpu].running = open(record.event, record.next, ThreadState::Running);
        states_.running[cpu].add(row);
        if (life)
            *life = {.current = row};
    }

    // Another CPU can start to wake a thread just before that thread's switch is recorded. It then never sleeps.
    [[nodiscard]] bool wasWokenAsItLeft(const Life& life) const
    {
        constexpr TimeNs longestRace = 200'000;
        return life.wokenWhileRunning != noEvent &&
               trace_.time(states_.rows[life.current].begin) - trace_.time(life.wokenWhileRunning) < longestRace;
    }

    void wake(const Cpu& cpu, const SchedRecord& record)
    {
        Life* life = lifeOf(record.thread);
        if (!life)
            return;
        if (life->current != noRow && !isAsleep(states_.rows[life->current].state)) {
            if (states_.rows[life->current].state == ThreadState::Running)
                life->wokenWhileRunning = record.event;
            return;
        }
        CpuContext context = record.context;
        if (cpu.inHardInterrupt || cpu.inSoftInterrupt)
            context = cpu.inHardInterrupt ? CpuContext::HardInterrupt : CpuContext::SoftInterrupt;
        else if (context == CpuContext::Unknown && interrupts_.hardEntry && interrupts_.softEntry)
            context = CpuContext::Task;
        states_.knowsInterrupts &= context != CpuContext::Unknown;
        if (life->current != noRow) {
            close(life->current, record.event);
            states_.rows[life->current].wakingContext = context;
        }
        life->current = open(record.event, record.thread, ThreadState::Runnable);
        states_.rows.back().wakingContext = context;
    }

    // A stack follows its switch at once. A blocked reason does too from Linux 6.12, and before that the waking.
    void addSiteEvent(const SchedRecord& record)
    {
        const Life* life = lifeOf(record.thread);
        if (life && life->lastBlocked != noRow &&
            (life->current == life->lastBlocked || isOfType(trace_, record.event, events_.reason)))
            states_.siteEvents_.push_back({life->lastBlocked, record.event});
    }

    ThreadStates& states_;
    const Trace& trace_;
    const SchedEvents& events_;
    const InterruptTypes interrupts_;
    const Gaps gaps_;
    const TidLookup threadOfTid_;
    std::vector<LifeId> lifeOf_;  // By ThreadId.
    std::vector<Life> lives_;
    std::vector<Cpu> cpus_;
};

ThreadStates ThreadStates::compute(Context& context)
{
    ThreadStates states(context.trace);
    const auto build = [&] {
        Builder(states).build(context.job);
        states.indexByThread(context.job);
    };
    if (states.events.nextTid.field()) {
        cached(context, tableName, build, states.rows, states.running, states.knowsInterrupts, states.byLife_,
               states.lifeStarts_, states.siteEvents_);
    }
    return states;
}

void ThreadStates::indexByThread(const Job& job)
{
    std::vector<LifeId> lifeOf;
    for (const Thread& thread : trace.threads())
        lifeOf.push_back(thread.life);
    // Counted two places on, so that filling leaves each life's start in its own place.
    lifeStarts_.resize(lifeOf.size() + 2);
    for (const StateSpan& span : rows) {
        if (span.thread != StateSpan::noThread)
            ++lifeStarts_[lifeOf[span.thread] + 2];
    }
    std::partial_sum(lifeStarts_.begin(), lifeStarts_.end(), lifeStarts_.begin());
    byLife_.resize(lifeStarts_.back());
    for (Row row = 0; row < rows.size(); ++row) {
        checkStopAt(job, row);
        if (rows[row].thread != StateSpan::noThread)
            byLife_[lifeStarts_[lifeOf[rows[row].thread] + 1]++] = row;
    }
}

const Thread* ThreadStates::threadOf(Row row) const
{
    return rows[row].thread == StateSpan::noThread ? nullptr : &trace.threads()[rows[row].thread];
}

const Thread* ThreadStates::threadAtEndOf(Row row) const
{
    const Thread* first = threadOf(row);
    const Thread* last = first ? trace.findThread(first->tid, rows[row].end) : nullptr;
    return last && last->life == first->life ? last : first;
}

EventIndex ThreadStates::wakingOf(Row row) const
{
    const StateSpan& span = rows[row];
    if (span.state == ThreadState::Running || (isAsleep(span.state) && span.isOpen))
        return noEvent;
    const EventIndex event = isAsleep(span.state) ? span.end : span.begin;
    return events.isWaking(event) ? event : noEvent;
}

bool ThreadStates::wasWokenByInterrupt(Row row) const
{
    const EventIndex waking = wakingOf(row);
    return waking != noEvent && (rows[row].wakingContext > CpuContext::Task || trace.thread(waking).tid == 0);
}

const Thread* ThreadStates::wakerOf(Row row) const
{
    const EventIndex waking = wakingOf(row);
    return waking == noEvent || wasWokenByInterrupt(row) || trace.thread(waking).tid < 0 ? nullptr
                                                                                         : &trace.thread(waking);
}

std::span<const Row> ThreadStates::rowsOf(LifeId life) const
{
    if (lifeStarts_.empty())
        return {};
    return std::span(byLife_).subspan(lifeStarts_[life], lifeStarts_[life + 1] - lifeStarts_[life]);
}

std::span<const Row> ThreadStates::rowsBefore(LifeId life, TimeNs time) const
{
    const std::span<const Row> all = rowsOf(life);
    return {all.begin(), std::ranges::lower_bound(all, time, {}, [&](Row row) { return trace.time(rows[row].begin); })};
}

Row ThreadStates::rowAt(EventIndex event) const
{
    const std::span<const Row> all = rowsOf(trace.thread(event).life);
    const auto after = std::ranges::lower_bound(all, event, {}, [&](Row row) { return rows[row].begin; });
    return after != all.begin() && rows[after[-1]].end >= event ? after[-1] : noRow;
}

std::span<const ThreadStates::SiteEvent> ThreadStates::siteEventsOf(Row row) const
{
    const auto found = std::ranges::equal_range(siteEvents_, row, {}, &SiteEvent::row);
    return {found.begin(), found.end()};
}

}  // namespace tracelane
