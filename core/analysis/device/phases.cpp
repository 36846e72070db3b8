#include "core/analysis/device/io_columns.h"
#include "core/analysis/device/phase_cuts.h"
#include "core/analysis/device/request_links.h"
#include "core/analysis/device/workload.h"
#include "core/trace/cached.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

struct Phase {
    const IoLog* log = nullptr;
    std::uint16_t device = 0;
    std::uint32_t first = 0;  // Positions [first, last) in the device's rows.
    std::uint32_t last = 0;
    TimeRange range;
    Workload work;
    TimeNs busy = 0;
    double inFlight = 0;  // The time of its rows at the device, added up.

    // With many ends missing, the device would look idle while it worked.
    [[nodiscard]] bool knowsItsLoad() const
    {
        return range.duration() > 0 && work.latency.count * 10 >= work.count * 9;
    }
    [[nodiscard]] std::optional<double> perDuration(double time) const
    {
        return knowsItsLoad() ? std::optional(time / static_cast<double>(range.duration())) : std::nullopt;
    }
    [[nodiscard]] std::optional<double> busyPercent() const { return perDuration(100 * static_cast<double>(busy)); }
};

void serialize(auto& archive, Phase& phase)
{
    auto& [log, device, first, last, range, work, busy, inFlight] = phase;
    archive(device, first, last, range, work, busy, inFlight);
}

std::optional<std::string_view> limitOf(const Phase& phase)
{
    const auto busy = phase.busyPercent();
    return busy ? std::optional(*busy >= 90 ? "device" : *busy < 50 ? "host" : "both") : std::nullopt;
}

// A row that is in flight across a cut counts in each phase for its time there.
void measureLoad(std::span<Phase> phases)
{
    const IoLog& log = *phases.front().log;
    const SortedRows& rows = log.devices[phases.front().device].rows;
    TimeNs busyUntil = 0;
    for (auto own = phases.begin(); own != phases.end(); ++own) {
        for (std::uint32_t at = own->first; at < own->last; ++at) {
            const Io& io = log.rows[rows[at]];
            if (!log.isTimed(io))
                continue;
            const TimeRange span = log.span(io);
            for (auto phase = own; phase != phases.end() && phase->range.start < span.end; ++phase) {
                const TimeNs start = std::max(span.start, phase->range.start);
                const TimeNs end = std::min(span.end, phase->range.end);
                phase->inFlight += static_cast<double>(end - start);
                phase->busy += std::max<TimeNs>(0, end - std::max(start, busyUntil));
            }
            busyUntil = std::max(busyUntil, span.end);
        }
    }
}

std::vector<Phase> phasesOfRun(const IoLog& log, const IoRun& run, const Job& job)
{
    std::vector<Phase> phases;
    for (const std::uint32_t first : findPhaseStarts(log, run, job)) {
        const TimeNs start = log.trace->time(log.rows[log.devices[run.device].rows[first]].first());
        if (!phases.empty()) {
            phases.back().last = first;
            phases.back().range.end = start;
        }
        phases.push_back({&log, run.device, first, run.last, {start, run.range.end}});
    }
    parallelFor(phases.size(), job, [&](std::size_t at) {
        phases[at].work = Workload::of(log, run.device, phases[at].first, phases[at].last);
    });
    measureLoad(phases);
    return phases;
}

std::vector<Phase> phasesOfDevice(Context& context, const DeviceLog& source, std::size_t device)
{
    const BigVector<IoRun>& runs = source.runs.byDevice()[device];
    std::vector<Phase> phases;
    const auto cut = [&] {
        std::vector<std::vector<Phase>> byRun(runs.size());
        parallelFor(runs.size(), context.job, [&](std::size_t at) {
            if (runs[at].isBurst())
                byRun[at] = phasesOfRun(source.log, runs[at], context.job);
        });
        for (std::vector<Phase>& ofRun : byRun)
            std::ranges::move(ofRun, std::back_inserter(phases));
    };
    cached(context.trace.cache(), fmt::format("{} phases {} {}", source.table, device, context.options.burstGap),
           context.job, cut, phases);
    for (Phase& phase : phases)
        phase.log = &source.log;
    return phases;
}

// The block layer speaks for a disk. A bus does where no requests were recorded, or only one end of them.
std::vector<Phase> findPhases(Context& context)
{
    if (context.trace.info().countsTicks)
        return {};
    const auto& logs = context.get<DeviceLogs>();
    std::vector<Phase> phases;
    const auto add = [&](const DeviceLog& source, std::size_t device) {
        std::vector<Phase> more = phasesOfDevice(context, source, device);
        const auto middle =
            phases.insert(phases.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
        std::ranges::inplace_merge(phases, middle, {}, [](const Phase& phase) { return phase.range.start; });
    };

    const IoLog& requests = logs.block->log;
    std::vector<const DeviceLog*> buses = logs.buses;
    for (std::size_t disk = 0; disk < requests.devices.size(); ++disk) {
        const DeviceLog* bus = context.get<RequestLinks>().busOf(disk);
        if (bus && !requests.limits.recordEnds.empty() && bus->log.limits.recordEnds.empty())
            continue;
        add(*logs.block, disk);
        std::erase(buses, bus);
    }
    for (const DeviceLog* bus : buses) {
        for (std::size_t device = 0; device < bus->log.devices.size(); ++device)
            add(*bus, device);
    }
    return phases;
}

void addLoadColumns(RecordTable<Phase>& phases)
{
    addColumn(phases, "iops", "IOPS", Unit::PerSecond,
              [](const Phase& of) { return perSecond(of.work.count, of.range.duration()); })
        .help("Block requests per second on this disk, or commands if no requests were recorded. A UFS, eMMC or NVMe "
              "burst counts commands to all disks of its controller, so its IOPS can differ")
        .measure();
    addColumn(phases, "bytes_per_s", "Throughput", Unit::BytesPerSecond, [](const Phase& of) {
        return of.work.bytesPerSecond(of.range.duration());
    }).measure();
    addColumn(phases, "busy_pct", "Busy", Unit::Percent, &Phase::busyPercent)
        .help("The share of the phase in which the device had at least one request")
        .measure();
    addColumn(phases, "mean_depth", "Mean depth", Unit::Count,
              [](const Phase& of) { return of.perDuration(of.inFlight); })
        .help("The average queue depth during the phase")
        .measure();
    addLatencyColumns(phases.table,
                      phases.perRow([](const Phase& of) -> const Distribution& { return of.work.latency; }), false,
                      "paired");
    Column longest = std::move(phases.table.columns.back());
    phases.table.columns.pop_back();
    addColumn(phases, "limited_by", "Limited by", Unit::Text, limitOf)
        .help("device: it was busy at least 90% of the time. host: it was busy under 50%, and mostly waited for work. "
              "both: in between");
    phases.table.columns.push_back(std::move(longest));
}

Table makePhaseTable(Context& context)
{
    std::vector<Phase> found = findPhases(context);
    std::vector<const IoLog*> logs;
    for (const Phase& phase : found) {
        if (std::ranges::find(logs, phase.log) == logs.end())
            logs.push_back(phase.log);
    }
    const bool isFromBus =
        std::ranges::any_of(logs, [&](const IoLog* log) { return log != &context.get<DeviceLogs>().block->log; });

    RecordTable<Phase> phases(std::move(found));
    addDeviceColumn(phases.table, phases.perRow([](const Phase& of) {
        const std::uint64_t dev = of.log->devices[of.device].dev;
        return dev == 0 ? Value() : Value(dev);
    }))
        .partlyKnownUnless(!isFromBus, "block:block_rq_issue and block:block_rq_complete")
        .hidden();
    addColumn(phases, "start_ns", "Start", Unit::Time, [](const Phase& of) { return of.range.start; });
    addColumn(phases, "end_ns", "End", Unit::Time, [](const Phase& of) { return of.range.end; }).hidden();
    addColumn(phases, "label", "Workload", Unit::Text, [](const Phase& of) { return Bytes(of.work.label); })
        .help("The main kind of I/O in it, such as 4 KiB random read")
        .key();
    addLoadColumns(phases);
    addColumn(phases, "device", "Disk or host", Unit::Text,
              [](const Phase& of) { return Bytes(of.log->devices[of.device].name); })
        .help("The disk. If the recording has no block requests, the UFS, eMMC or NVMe controller")
        .role(ColumnRole::DeviceKey);
    addColumn(phases, "duration_ns", "Duration", Unit::Duration, [](const Phase& of) {
        return of.range.duration();
    }).measure();
    addColumn(phases, "count", "Count", Unit::Count, [](const Phase& of) { return of.work.count; }).measure();
    addColumn(phases, "read_bytes", "Read", Unit::Size, [](const Phase& of) { return of.work.readBytes; }).measure();
    addColumn(phases, "write_bytes", "Written", Unit::Size, [](const Phase& of) {
        return of.work.writeBytes;
    }).measure();
    addColumn(phases, "top_process", "Top process", Unit::Text, [](const Phase& of) {
        return of.work.topProcessName();
    }).help("The process that submitted most of the I/O");
    addPairedColumn(phases, [](const Phase& of) { return of.work.latency.count; });
    addSuspectCountColumn(phases, context.trace, [](const Phase& of) { return of.work.suspect; });
    for (const IoLog* log : logs)
        addLogHints(phases.table, 1, *log);

    phases.table.rowNoun = isFromBus ? "phase" : "block phase";
    phases.table.span = phases.perRow(&Phase::range);
    phases.table.sortedByStart = true;
    phases.table.events =
        phases.perRow([](const Phase& of) { return eventsOfStretch(*of.log, of.device, of.first, of.last); });
    return std::move(phases.table);
}

}  // namespace

void phases(Offers& offered)
{
    offered.tables.push_back(
        {.name = "phases",
         .title = "Phases",
         .help = "A row for each period of steady block I/O on one disk, and whether the device or the host limited it",
         .whyEmpty = "A phase is a burst or a part of one. Record block:block_rq_issue and block:block_rq_complete, or "
                     "UFS, eMMC or NVMe commands.",
         .make = makePhaseTable});
}

}  // namespace tracelane
