#include "core/analysis/device/outlier_causes.h"

#include "core/analysis/common/pause.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace tracelane {
namespace {

// The pauses of the buses by their table, and those of the file systems by the thread that does their work.
struct PauseLookup {
    [[nodiscard]] static PauseLookup compute(Context& context)
    {
        PauseLookup lookup;
        std::map<std::pair<std::string_view, PauseKind>, std::vector<TimeRange>> ranges;
        for (const Pause& pause : context.get<Pauses>().all) {
            if (!pause.log.empty())
                ranges[{pause.log, pause.kind}].push_back(pause.range);
            else if (pause.begin != noEvent)
                lookup.byTid[context.trace.thread(pause.begin).tid].push_back(&pause);
        }
        for (auto& [key, ofBus] : ranges)
            lookup.byBus.emplace(key, Coverage(std::move(ofBus)));
        return lookup;
    }

    [[nodiscard]] TimeNs timeIn(std::string_view table, PauseKind kind, TimeRange range) const
    {
        const auto found = byBus.find({table, kind});
        return found == byBus.end() ? 0 : found->second.within(range);
    }

    // The label of the pause that the event's thread was working on, or nothing.
    [[nodiscard]] std::string_view workOf(const Trace& trace, EventIndex event) const
    {
        const auto found = byTid.find(trace.thread(event).tid);
        if (found == byTid.end())
            return {};
        // A garbage collection can hold a checkpoint, so the latest to begin may be over.
        auto pause = std::ranges::upper_bound(found->second, event, {}, &Pause::begin);
        for (int depth = 0; depth < 2 && pause != found->second.begin(); ++depth) {
            if (--pause; (*pause)->end > event)
                return (*pause)->label;
        }
        return {};
    }

    std::map<std::pair<std::string_view, PauseKind>, Coverage> byBus;
    std::map<std::int32_t, std::vector<const Pause*>> byTid;
};

// What else went through the device while one row was in flight.
struct Company {
    bool isAlone = true;
    std::uint64_t earlier = 0;  // Of those that completed meanwhile, by when they were sent.
    std::uint64_t later = 0;
    std::map<std::string_view, std::uint64_t> byPause;
    TimeNs silence = 0;  // The longest time with no completion.
    TimeNs flushing = 0;
};

Company companyOf(const IoLog& log, Row row, const PauseLookup& pauses)
{
    const Trace& trace = *log.trace;
    const Io& slow = log.rows[row];
    const IoSteps& steps = log.queue().steps[log.deviceOf(slow)];
    Company company{.isAlone = log.queue().depths[row].atStart == 1};
    TimeNs latestEnd = trace.time(slow.start);
    for (std::size_t at = log.firstStepFrom(steps, slow.start) + 1;; ++at) {
        const Io& io = log.rows[steps.rows[at]];
        if (steps.isEnd(at))
            company.silence =
                std::max(company.silence, trace.time(io.end) - std::exchange(latestEnd, trace.time(io.end)));
        if (&io == &slow)
            return company;
        company.isAlone = false;
        if (!steps.isEnd(at))
            continue;
        ++(io.start > slow.start ? company.later : company.earlier);
        if (io.kind == IoKind::Flush)
            company.flushing = std::max(company.flushing, latestEnd - trace.time(std::max(io.start, slow.start)));
        if (const std::string_view work = pauses.workOf(trace, io.submitted()); !work.empty())
            ++company.byPause[work];
    }
}

}  // namespace

OutlierCause causeOfOutlier(Context& context, const DeviceLog& source, Row row)
{
    const IoLog& log = source.log;
    const Io& io = log.rows[row];
    const auto& pauses = context.get<PauseLookup>();
    const auto isMuch = [&](TimeNs part) { return part * 2 >= log.latency(io); };
    const auto text = [](TimeNs time) { return displayDuration(static_cast<double>(time)); };

    if (const TimeNs time = pauses.timeIn(source.table, PauseKind::Recovery, log.span(io)); isMuch(time))
        return {"recovery", fmt::format("For {} the driver was recovering from a failure.", text(time)),
                "See the failure above."};
    if (const TimeNs time = pauses.timeIn(source.table, PauseKind::Resume, log.span(io)); isMuch(time)) {
        return {"resume", fmt::format("For {} the link or the device was waking up.", text(time)),
                "Lengthen the idle timers for clock gating, hibern8 and runtime suspend. That costs power."};
    }

    const Company company = companyOf(log, row, pauses);
    constexpr std::string_view deviceAdvice =
        "Look at the device's own garbage collection and sleep states, and at late interrupts.";
    if (company.isAlone) {
        // Rows that were lost may have kept it company.
        if (!log.limits.whyPartial.empty())
            return {"alone", "The recording shows nothing else at the device.", deviceAdvice};
        return {"alone", "It was alone at the device.", deviceAdvice};
    }
    if (io.kind != IoKind::Flush && isMuch(company.flushing)) {
        return {"flush", fmt::format("A flush was at the device for {} of that time.", text(company.flushing)),
                "Fewer fsyncs, or less unwritten data at each, make flushes rarer and shorter."};
    }
    if (isMuch(company.silence))
        return {"silence", fmt::format("The device completed nothing for {}.", text(company.silence)), deviceAdvice};

    const std::uint64_t others = company.earlier + company.later;
    for (const auto& [work, count] : company.byPause) {
        if (count * 2 >= others && work != pauses.workOf(*log.trace, io.submitted())) {
            return {work, fmt::format("Meanwhile the device served {} for {}.", counted(count, log.noun), work),
                    "The file system's own work competed for the device."};
        }
    }
    if (company.later > company.earlier) {
        return {"overtaken", fmt::format("It was passed over by {}.", counted(company.later, "later " + log.noun)),
                "The device chose to serve others first. A lower queue depth limits how many can overtake."};
    }
    return {"queue", fmt::format("It was behind {}.", counted(company.earlier, "earlier " + log.noun)),
            "A lower queue depth, or smaller requests, would shorten the wait."};
}

}  // namespace tracelane
