#include "core/analysis/device/io_summary.h"

#include "core/analysis/common/event_scan.h"
#include "core/analysis/device/io_columns.h"
#include "core/analysis/device/workload.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tracelane {
namespace {

struct IoGroup {
    std::uint16_t device = 0;
    std::uint16_t category = 0;
    bool transfers = false;
    std::uint64_t count = 0;
    std::uint64_t sized = 0;
    std::uint64_t suspect = 0;
    std::optional<std::uint64_t> failed;  // None if no outcome is known.
    std::uint64_t bytes = 0;
    std::uint64_t countInRuns = 0;  // What the rates are over, since the active time is that of runs.
    std::uint64_t bytesInRuns = 0;
    TimeNs active = 0;
    Distribution latency;

    [[nodiscard]] bool knowsBytes() const { return sized == count; }
};

struct IoTally {
    IoGroup group;
    BigVector<std::int64_t> latencies;
    std::vector<TimeRange> runs;
    const IoRun* latestRun = nullptr;
};

void tallyIo(IoTally& tally, Row row, const IoRuns& runs)
{
    const Io& io = runs.log().rows[row];
    IoGroup& group = tally.group;
    ++group.count;
    group.transfers = io.transfers();
    group.suspect += io.suspect ? 1 : 0;
    if (io.outcome != IoOutcome::Unknown)
        group.failed = group.failed.value_or(0) + (io.failed() ? 1 : 0);
    if (io.size != Io::noSize) {
        ++group.sized;
        group.bytes += io.size;
    }
    if (runs.log().isTimed(io))
        tally.latencies.push_back(runs.log().latency(io));

    const IoRun* run = runs.holding(row, tally.latestRun);
    if (!run)
        return;
    ++group.countInRuns;
    group.bytesInRuns += io.transferred();
    if (std::exchange(tally.latestRun, run) != run)
        tally.runs.push_back(run->range);
}

std::vector<IoGroup> groupIo(const IoRuns& runs, const RowSet& picked, const PickedTime& time, const Job& job)
{
    const IoLog& log = runs.log();
    std::map<std::pair<std::uint16_t, std::uint16_t>, IoTally> tallies;
    std::pair<const std::pair<std::uint16_t, std::uint16_t>, IoTally>* latest = nullptr;
    std::size_t step = 0;
    picked.forEach([&](Row row) {
        checkStopAt(job, step++);
        const Io& io = log.rows[row];
        if (!log.counts(io))
            return;
        if (const std::pair key(log.deviceOf(io), io.category); !latest || latest->first != key)
            latest = &*tallies.try_emplace(key).first;
        tallyIo(latest->second, row, runs);
    });

    std::vector<IoGroup> groups;
    for (auto& [key, tally] : tallies) {
        job.checkStop();
        std::tie(tally.group.device, tally.group.category) = key;
        tally.group.latency = distributionOf(tally.latencies);
        tally.group.active = Coverage(std::move(tally.runs)).within(time);
        groups.push_back(tally.group);
    }
    return groups;
}

}  // namespace

Table summariseIo(const IoRuns& runs, const RowSet& picked, const PickedTime& time, const Job& job)
{
    const IoLog& log = runs.log();
    std::vector<IoGroup> found = groupIo(runs, picked, time, job);
    const bool anyFailed = std::ranges::any_of(found, [](const IoGroup& group) { return group.failed > 0U; });
    RecordTable<IoGroup> groups(std::move(found));
    addColumn(groups, "device", "Device", Unit::Text, [&log](const IoGroup& group) {
        return Bytes(log.devices[group.device].name);
    }).role(ColumnRole::DeviceKey);
    addColumn(groups, "name", "Name", Unit::Text, [&log](const IoGroup& group) {
        return Bytes(log.categories[group.category].label);
    }).key();
    addColumn(groups, "count", "Count", Unit::Count, &IoGroup::count)
        .help("How many were sent, with or without a recorded completion")
        .measure();
    addColumn(groups, "bytes", "Bytes", Unit::Size,
              [](const IoGroup& group) { return group.knowsBytes() ? std::optional(group.bytes) : std::nullopt; })
        .help("Their total size. Empty if any size is unknown")
        .measure();
    addColumn(groups, "active_ns", "Active", Unit::Duration,
              [](const IoGroup& group) { return group.active > 0 ? Value(group.active) : Value(); })
        .help("How long the device was working on these, leaving out idle gaps")
        .measure();
    addColumn(groups, "iops", "IOPS", Unit::PerSecond,
              [](const IoGroup& group) { return perSecond(group.countInRuns, group.active); })
        .help("Count divided by active time, so idle gaps do not lower it")
        .measure();
    addColumn(groups, "bytes_per_s", "Throughput", Unit::BytesPerSecond,
              [](const IoGroup& group) {
                  return group.transfers && group.knowsBytes() ? perSecond(group.bytesInRuns, group.active)
                                                               : std::nullopt;
              })
        .help("Bytes divided by active time. Discards do not count")
        .measure();
    addLatencyColumns(groups.table, groups.perRow(&IoGroup::latency), true, "paired");
    addColumn(groups, "latency_mean_ns", "Mean", Unit::Duration,
              [](const IoGroup& group) {
                  return group.latency.count > 0 ? Value(std::llround(group.latency.mean)) : Value();
              })
        .help("The mean latency")
        .measure()
        .hidden();
    addPairedColumn(groups, [](const IoGroup& group) { return group.latency.count; });
    addColumn(groups, "failed", "Failed", Unit::Count, &IoGroup::failed)
        .help("How many failed. Empty if the recording has no status for them")
        .partlyKnownUnless(log.limits.recordOutcomes.empty(), log.limits.recordOutcomes)
        .estimateIf(!log.limits.whyOutcomesInferred.empty(), log.limits.whyOutcomesInferred)
        .hidden(!anyFailed);
    addSuspectCountColumn(groups, *log.trace, &IoGroup::suspect);
    addLogHints(groups.table, 2, log);
    return std::move(groups.table);
}

}  // namespace tracelane
