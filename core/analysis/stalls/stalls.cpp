#include "core/analysis/stalls/stalls.h"

#include "core/analysis/markers/app_sections.h"
#include "core/analysis/stalls/wait_chain.h"
#include "core/analysis/syscalls/syscalls.h"

#include <algorithm>
#include <iterator>
#include <ranges>

namespace tracelane {
namespace {

// A culprit has caused a good part of that time, and more of it than the thread spent running.
const Thread* mainCulprit(std::span<const CauseSlice> slices, StallCause cause, TimeNs total)
{
    ThreadTally tally;
    TimeNs running = 0;
    for (const auto& [range, blame] : slices) {
        if (blame.cause == cause) {
            tally.add(blame.culprit, range.duration());
            running += blame.isRunning ? range.duration() : 0;
        }
    }
    return tally.leader(std::max(total / 4, running));
}

void judgeStall(Stall& stall, std::span<const CauseSlice> slices)
{
    TimeNs running = 0;
    for (const auto& [range, blame] : slices) {
        stall.shares.at(static_cast<std::size_t>(blame.cause)) += range.duration();
        running += blame.isRunning ? range.duration() : 0;
    }
    const auto cause = static_cast<StallCause>(std::ranges::max_element(stall.shares) - stall.shares.begin());
    const Thread* culprit = mainCulprit(slices, cause, stall.timeOf(cause));
    const bool isRunning = cause == StallCause::Cpu && !culprit && running * 2 > stall.timeOf(cause);
    const auto typical = std::ranges::max_element(slices, {}, [&](const CauseSlice& slice) {
        return std::tuple(slice.blame.cause == cause, slice.blame.culprit == culprit,
                          slice.blame.isRunning == isRunning, slice.range.duration());
    });
    stall.blame = typical == slices.end() ? Blame() : typical->blame;
    stall.blame.culprit = culprit;
}

// Tells the unexplained sleeps that hold an app up from those in which a thread has nothing to do.
class IdleSleeps {
public:
    explicit IdleSleeps(Context& context)
        : states_(context.get<ThreadStates>()), sites_(context.get<WaitSites>()), kinds_(context.get<ThreadKinds>()),
          seesCalls_(recordedType(context.trace, "raw_syscalls:sys_enter") &&
                     recordedType(context.trace, "raw_syscalls:sys_exit"))
    {
    }

    // Also notes whether the stall is about files.
    bool holdsNobodyUp(Stall& stall)
    {
        if (stall.sleep == noRow)
            return false;
        const WaitSite site = sites_.of(stall.sleep);
        const StallCause cause = stall.blame.cause;
        const bool isStorageCause =
            cause != StallCause::Unknown && cause != StallCause::Cpu && cause != StallCause::Lock;
        stall.isAboutFiles = isStorageCause || stall.timeOf(StallCause::Device) * 10 > stall.range.duration() ||
                             site.isIoWait == true || site.has(FunctionRole::Storage) || site.has(FunctionRole::Page);
        if (stall.isAboutFiles || cause == StallCause::Lock)
            return false;
        return seesCalls_ || site.has(FunctionRole::Idle) || isDriversThread(*stall.thread);
    }

private:
    // An app's thread sleeps interruptibly whenever it has nothing to do. Many a driver's thread never does.
    bool isDriversThread(const Thread& thread)
    {
        const auto [known, isNew] = neverIdles_.try_emplace(thread.life, false);
        if (isNew && kinds_.of(thread) == ThreadKind::Unsure) {
            known->second = std::ranges::none_of(states_.rowsOf(thread.life), [this](Row row) {
                return states_.rows[row].state == ThreadState::Sleeping;
            });
        }
        return known->second;
    }

    const ThreadStates& states_;
    const WaitSites& sites_;
    const ThreadKinds& kinds_;
    const bool seesCalls_;
    std::map<LifeId, bool> neverIdles_;
};

void findCoveringMarkers(std::vector<Stall>& stalls, Context& context)
{
    const auto& markers = context.get<AppSections>();
    std::vector<std::vector<Row>> open(context.trace.threads().size());  // By life, outermost first.
    const auto closeBefore = [&](std::vector<Row>& rows, EventIndex event) {
        while (!rows.empty() && markers.sections[rows.back()].end < event)
            rows.pop_back();
    };
    Row next = 0;
    for (Stall& stall : stalls) {
        for (; next < markers.sections.size() && markers.sections[next].begin < stall.begin; ++next) {
            if (const AppSection& section = markers.sections[next]; section.kind == Marker::Kind::Begin) {
                std::vector<Row>& rows = open[context.trace.thread(section.begin).life];
                closeBefore(rows, section.begin);
                rows.push_back(next);
            }
        }
        std::vector<Row>& rows = open[stall.thread->life];
        closeBefore(rows, stall.end);
        stall.marker = rows.empty() ? noRow : rows.back();
    }
}

}  // namespace

Stalls Stalls::compute(Context& context)
{
    constexpr std::size_t stallsPerTask = 256;
    const Trace& trace = context.trace;
    const Gaps gaps(trace);
    // With the scheduler's events there are nearly always stalls, so the I/O stack is followed meanwhile.
    if (recordedType(trace, SchedEvents::switchName)) {
        parallelFor(3, context.job, [&](std::size_t part) {
            if (part == 0)
                context.get<ThreadIo>();
            else if (part == 1)
                context.get<WaitSites>();
            else
                context.get<Syscalls>();
        });
    }
    Stalls stalls;
    for (const SlowOperation& operation : findSlowOperations(context)) {
        Stall& stall = stalls.rows.emplace_back(Stall{operation});
        stall.range = {trace.time(stall.begin), trace.time(stall.end)};
        stall.isSuspect = gaps.during(stall.range);
    }
    if (stalls.rows.empty())
        return stalls;

    static_cast<void>(WaitChain(context));  // Computes what the tasks share, so that none waits for another.
    parallelFor((stalls.rows.size() + stallsPerTask - 1) / stallsPerTask, context.job, [&](std::size_t task) {
        WaitChain chain(context);
        for (Stall& stall : stalls.rows | std::views::drop(task * stallsPerTask) | std::views::take(stallsPerTask)) {
            context.job.checkStop();
            judgeStall(stall, chain.split(stall));
        }
    });

    IdleSleeps idle(context);
    std::vector<Stall> kept;
    for (Stall& stall : stalls.rows) {
        if (!idle.holdsNobodyUp(stall))
            kept.push_back(stall);
    }
    stalls.rows = std::move(kept);
    findCoveringMarkers(stalls.rows, context);
    return stalls;
}

void stalls(Offers& offered)
{
    const std::string source(Stalls::tableName);
    const std::string whyEmpty = "No app was held up, or the recording cannot show it. Record sched:sched_switch, "
                                 "sched:sched_waking, block:* and raw_syscalls:*.";
    offered.tables.push_back(
        {.name = source,
         .title = "Stalls",
         .help = "A row for each time that an app waited too long for storage, with the cause and who is to blame",
         .whyEmpty = whyEmpty,
         .make = makeStallTable});
    offered.tables.push_back({.name = "stall-summary",
                              .title = "Stall summary",
                              .help = "A row for each process and cause of stalls",
                              .whyEmpty = whyEmpty,
                              .source = source,
                              .summarise = summariseStalls});
    offered.tables.push_back({.name = "stall-findings",
                              .title = "Stall findings",
                              .help = "The findings about some of the stalls",
                              .source = source,
                              .summarise = tabulateStallFindings,
                              .listed = false});
    offered.findings.emplace_back([](Context& context, std::vector<Finding>& findings) {
        std::ranges::move(findingsOfStalls(context, RowSet::all(context.get<Stalls>().rows.size())),
                          std::back_inserter(findings));
    });
    offered.lateLanes.emplace_back(makeStallLanes);
    offered.explanations.emplace_back(explainStall);
    offered.links.emplace_back(linkStall);
}

}  // namespace tracelane
