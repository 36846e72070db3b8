#include "core/analysis/device/bursts.h"

#include "core/analysis/device/io_columns.h"
#include "core/analysis/device/workload.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

struct Burst {
    const IoRun* run = nullptr;
    Workload work;
    std::optional<std::uint16_t> peakDepth;
};

void measureBurst(Burst& burst, const IoRuns& runs)
{
    const IoLog& log = runs.log();
    const IoRun& run = *burst.run;
    burst.work = Workload::of(log, run.device, run.first, run.last);
    const IoQueue& queue = log.queue();
    std::uint16_t peak = 0;
    for (std::size_t at = run.first; at < run.last; ++at)
        peak = std::max(peak, queue.depths[log.devices[run.device].rows[at]].atStart);
    burst.peakDepth = peak > 0 ? std::optional(peak) : std::nullopt;
}

std::vector<Burst> findBursts(const IoRuns& runs, const Job& job)
{
    std::vector<Burst> bursts;
    for (const BigVector<IoRun>& ofDevice : runs.byDevice()) {
        for (const IoRun& run : ofDevice) {
            if (run.isBurst())
                bursts.push_back({.run = &run});
        }
    }
    std::ranges::stable_sort(bursts, {}, [](const Burst& burst) { return burst.run->range.start; });
    static_cast<void>(runs.log().queue(job));
    parallelFor(bursts.size(), job, [&](std::size_t at) { measureBurst(bursts[at], runs); });
    return bursts;
}

}  // namespace

Table makeBurstTable(const IoRuns& runs, const std::string& layer, const Job& job)
{
    const IoLog& log = runs.log();
    RecordTable<Burst> bursts(findBursts(runs, job));
    const auto range = [](const Burst& burst) { return burst.run->range; };

    addColumn(bursts, "device", "Device", Unit::Text,
              [&log](const Burst& burst) { return Bytes(log.devices[burst.run->device].name); })
        .role(ColumnRole::DeviceKey)
        .hidden(log.devices.size() == 1);
    addColumn(bursts, "start_ns", "Start", Unit::Time, [=](const Burst& burst) { return range(burst).start; });
    addColumn(bursts, "end_ns", "End", Unit::Time, [=](const Burst& burst) { return range(burst).end; }).hidden();
    addColumn(bursts, "label", "Workload", Unit::Text, [](const Burst& burst) { return Bytes(burst.work.label); })
        .help("The main kind of I/O in it, such as 4 KiB random read")
        .key();
    addColumn(bursts, "commands", "Commands", Unit::Count, [](const Burst& burst) { return burst.work.count; })
        .help(fmt::format("How many {} {}s were sent during the burst", layer, log.noun))
        .measure();
    addColumn(bursts, "read_bytes", "Read", Unit::Size, [](const Burst& burst) {
        return burst.work.readBytes;
    }).measure();
    addColumn(bursts, "write_bytes", "Written", Unit::Size, [](const Burst& burst) {
        return burst.work.writeBytes;
    }).measure();
    addColumn(bursts, "iops", "IOPS", Unit::PerSecond,
              [=](const Burst& burst) { return perSecond(burst.work.count, range(burst).duration()); })
        .help(fmt::format("How many {} {}s were sent per second of the burst", layer, log.noun))
        .measure();
    addColumn(bursts, "bytes_per_s", "Throughput", Unit::BytesPerSecond,
              [=](const Burst& burst) { return burst.work.bytesPerSecond(range(burst).duration()); })
        .help("Bytes read and written per second of the burst")
        .measure();
    addColumn(bursts, "peak_depth", "Peak depth", Unit::Count, &Burst::peakDepth).measure();
    addLatencyColumns(bursts.table,
                      bursts.perRow([](const Burst& burst) -> const Distribution& { return burst.work.latency; }),
                      false, "paired");
    addColumn(bursts, "top_process", "Top process", Unit::Text, [](const Burst& burst) {
        return burst.work.topProcessName();
    }).help("The process that submitted most of the I/O");
    addColumn(bursts, "duration_ns", "Duration", Unit::Duration, [=](const Burst& burst) {
        return range(burst).duration();
    }).measure();
    addPairedColumn(bursts, [](const Burst& burst) { return burst.work.latency.count; });
    addSuspectCountColumn(bursts, *log.trace, [](const Burst& burst) { return burst.work.suspect; });
    addLogHints(bursts.table, 1, log);

    bursts.table.rowNoun = layer + " burst";
    bursts.table.span = bursts.perRow(range);
    bursts.table.sortedByStart = true;
    bursts.table.events = bursts.perRow([&log](const Burst& burst) {
        return eventsOfStretch(log, burst.run->device, burst.run->first, burst.run->last);
    });
    return std::move(bursts.table);
}

MarkSet makeBurstMarks(const Table& bursts, const std::string& layer)
{
    MarkSet set{.noun = "burst", .isPrimary = true, .color = palette::other};
    const Column label = *bursts.findColumn("label");
    for (Row row = 0; row < bursts.rowCount; ++row)
        set.marks.push_back({bursts.span(row), fmt::format("{} ({})", label.get(row).text(), layer), {&bursts, row}});
    return set;
}

}  // namespace tracelane
