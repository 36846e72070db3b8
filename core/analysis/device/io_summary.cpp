#include "core/analysis/device/io_summary.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/common/scan.h"

#include <cmath>
#include <map>

namespace tracelane {
namespace {

struct IoGroup {
    std::uint16_t device = 0;
    std::uint16_t category = 0;
    bool transfers = false;
    std::uint64_t count = 0;
    std::uint64_t failed = 0;
    std::optional<std::uint64_t> bytes;
    TimeNs active = 0;
    Distribution latency;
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
    group.failed += io.failed() ? 1 : 0;
    group.transfers = io.transfers();
    if (io.size != Io::noSize)
        group.bytes = group.bytes.value_or(0) + io.size;
    if (io.isPaired())
        tally.latencies.push_back(runs.log().latency(io));
    if (const IoRun* run = runs.holding(row, tally.latestRun); run && run != tally.latestRun) {
        tally.runs.push_back(run->range);
        tally.latestRun = run;
    }
}

std::vector<IoGroup> groupIo(const IoRuns& runs, const RowSet& picked, const PickedTime& time, const Job& job)
{
    const IoLog& log = runs.log();
    std::map<std::pair<std::uint16_t, std::uint16_t>, IoTally> tallies;
    std::size_t step = 0;
    picked.forEach([&](Row row) {
        checkStopAt(job, step++);
        const Io& io = log.rows[row];
        if (io.isSent())
            tallyIo(tallies[{log.deviceOf(io), io.category}], row, runs);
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
    RecordTable<IoGroup> groups(groupIo(runs, picked, time, job));
    addColumn(groups, "device", "Device", Unit::Text, [&log](const IoGroup& group) {
        return Bytes(log.devices[group.device].name);
    }).role(ColumnRole::DeviceKey);
    addColumn(groups, "name", "Name", Unit::Text, [&log](const IoGroup& group) {
        return Bytes(log.categories[group.category].label);
    }).key();
    addColumn(groups, "count", "Count", Unit::Count, &IoGroup::count).help("All that were sent").measure();
    addColumn(groups, "bytes", "Bytes", Unit::Size, &IoGroup::bytes).help("Of all that were sent").measure();
    addColumn(groups, "active_ns", "Active", Unit::Duration,
              [](const IoGroup& group) { return group.active > 0 ? Value(group.active) : Value(); })
        .help("The time of the runs that hold them, so without idle time")
        .measure();
    addColumn(groups, "iops", "IOPS", Unit::PerSecond,
              [](const IoGroup& group) { return perSecond(group.count, group.active); })
        .help("Count over active time")
        .measure();
    addColumn(groups, "bytes_per_s", "Throughput", Unit::BytesPerSecond,
              [](const IoGroup& group) {
                  return group.transfers && group.bytes ? perSecond(*group.bytes, group.active) : std::nullopt;
              })
        .help("Bytes over active time. Discarded bytes are not throughput")
        .measure();
    addLatencyColumns(groups.table, groups.perRow(&IoGroup::latency), true, "paired");
    addColumn(groups, "latency_mean_ns", "Mean", Unit::Duration,
              [](const IoGroup& group) {
                  return group.latency.count > 0 ? Value(std::llround(group.latency.mean)) : Value();
              })
        .help("The mean latency")
        .measure()
        .hidden();
    addColumn(groups, "paired", "Paired", Unit::Count, [](const IoGroup& group) { return group.latency.count; })
        .help("Those with both ends, which the latencies are over")
        .hidden();
    addColumn(groups, "failed", "Failed", Unit::Count, &IoGroup::failed)
        .help("Those whose completion is known to report an error")
        .hidden();
    return std::move(groups.table);
}

}  // namespace tracelane
