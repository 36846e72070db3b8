#include "core/analysis/device/device_log.h"

#include "core/analysis/common/pause.h"
#include "core/analysis/device/bursts.h"
#include "core/analysis/device/io_findings.h"
#include "core/analysis/device/io_lanes.h"
#include "core/analysis/device/io_summary.h"
#include "core/analysis/device/request_links.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

std::vector<Lane> makeBusLanes(Context& context, const DeviceLog& bus, const DeviceLogSpec& spec)
{
    const IoLog& log = bus.log;
    static_cast<void>(
        log.order(context.job));  // The window shows its columns next, and must not be the one to compute it.
    std::vector<Lane> lanes;
    for (std::size_t at = 0; !log.repeatsAnotherLog && at < std::min(log.devices.size(), deviceLaneLimit); ++at) {
        const std::string group = spec.title + (log.devices.size() == 1 ? "" : " " + printable(log.devices[at].name));
        const IoLaneStyle style{.id = fmt::format("{}/{}", spec.id, at),
                                .group = group,
                                .extraGroup = group + " rates and addresses",
                                .spansTitle = "Commands"};
        addIoLanes(lanes, log, at, context.table(bus.table), style, context.job);
    }
    return lanes;
}

// The busiest disk is open, unless a bus shows the same work.
std::vector<Lane> makeDiskLanes(Context& context, const DeviceLog& block, const DeviceLogSpec& spec)
{
    const IoLog& log = block.log;
    std::vector<std::uint16_t> busiestFirst;
    for (std::size_t disk = 0; disk < log.devices.size(); ++disk) {
        if (log.devices[disk].dev != 0)  // Else it has only commands for logical units that are no disks.
            busiestFirst.push_back(static_cast<std::uint16_t>(disk));
    }
    std::ranges::stable_sort(busiestFirst, std::greater(), [&](auto disk) { return log.devices[disk].rows.size(); });
    busiestFirst.resize(std::min(busiestFirst.size(), deviceLaneLimit));

    std::vector<Lane> lanes;
    for (const std::uint16_t disk : busiestFirst) {
        const std::string group = spec.title + " " + log.devices[disk].name;
        const bool isFolded = disk != busiestFirst.front() || context.get<RequestLinks>().busOf(disk);
        const IoLaneStyle style{.id = spec.id + "/" + log.devices[disk].name,
                                .group = group,
                                .extraGroup = isFolded ? group : group + " rates and addresses",
                                .spansTitle = "Requests",
                                .collapsed = isFolded};
        addIoLanes(lanes, log, disk, context.table(block.table), style, context.job);
    }
    return lanes;
}

void addRecoveryPauses(std::vector<Pause>& pauses, Context& context, const DeviceLog& source)
{
    if (source.log.repeatsAnotherLog)
        return;
    for (const IoRecovery& recovery : source.log.recoveries) {
        pauses.push_back({.kind = PauseKind::Recovery,
                          .range = recovery.range,
                          .begin = recovery.begin,
                          .end = recovery.end,
                          .log = source.table,
                          .label = "the driver's recovery from a failure",
                          .item = recovery.victims.empty()
                                      ? Item()
                                      : source.item(context, source.log.firstRowFrom(recovery.victims.front()))});
    }
}

bool hasBursts(const DeviceLog* log)
{
    return std::ranges::any_of(log->runs.byDevice(),
                               [](const auto& runs) { return std::ranges::any_of(runs, &IoRun::isBurst); });
}

}  // namespace

DeviceLogs DeviceLogs::compute(Context& context)
{
    // Pairing is serial within a log, so the logs are made side by side.
    parallelFor(offers().deviceLogs.size(), context.job, [&](std::size_t at) { offers().deviceLogs[at](context); });
    DeviceLogs logs;
    for (const auto& logOf : offers().deviceLogs) {
        const DeviceLog& log = logOf(context);
        if (log.layer == IoLayer::Block)
            logs.block = &log;
        else if (!log.log.repeatsAnotherLog)
            logs.buses.push_back(&log);
    }
    return logs;
}

const DeviceLog* DeviceLogs::find(std::string_view table) const
{
    const auto bus = std::ranges::find(buses, table, &DeviceLog::table);
    return bus != buses.end() ? *bus : table == block->table ? block : nullptr;
}

void offerDeviceLog(Offers& offered, const DeviceLogSpec& spec, std::string_view table,
                    const DeviceLog& (*logOf)(Context&), Row (*rowOf)(Context&, EventIndex))
{
    const std::string bursts = spec.id + "-bursts";
    const std::string layer = spec.id == "block" ? spec.id : spec.title;
    offered.deviceLogs.emplace_back(logOf);
    offered.tables.push_back(
        {.name = std::string(table),
         .title = fmt::format("{} {}s", spec.title, spec.noun),
         .help = fmt::format("A row for each {}, in the order in which they went to the device", spec.noun),
         .whyEmpty = spec.record,
         .make = spec.makeTable});
    offered.tables.push_back(
        {.name = bursts,
         .title = spec.title + " bursts",
         .help = fmt::format("A row for each period in which one {} got {}s without a pause", spec.device, spec.noun),
         .whyEmpty =
             fmt::format("A burst takes at least {} reads, writes or discards with no idle gap between them. {}",
                         IoRun::burstMinimum, spec.record),
         .make = [logOf, layer](Context& context) { return makeBurstTable(logOf(context).runs, layer, context.job); }});
    offered.tables.push_back({.name = spec.id + "-summary",
                              .title = spec.title + " summary",
                              .help = fmt::format("A row for each {} and kind of {}", spec.device, spec.noun),
                              .whyEmpty = spec.record,
                              .source = std::string(table),
                              .summarise = [logOf](Context& context, const RowSet& rows) {
                                  return summariseIo(logOf(context).runs, rows, context.pickedTime, context.job);
                              }});

    offered.lanes.emplace_back([logOf, spec](Context& context) {
        const DeviceLog& log = logOf(context);
        return log.layer == IoLayer::Bus ? makeBusLanes(context, log, spec) : makeDiskLanes(context, log, spec);
    });
    offered.marks.emplace_back([logOf, bursts, layer](Context& context) {
        // Beside a bus's bursts, the block layer's would be the same again.
        const bool areRepeats =
            logOf(context).log.repeatsAnotherLog ||
            (logOf(context).layer == IoLayer::Block && std::ranges::any_of(context.get<DeviceLogs>().buses, hasBursts));
        return areRepeats ? MarkSet{.noun = "burst"} : makeBurstMarks(*context.table(bursts), layer);
    });
    offered.owners.emplace_back([logOf, rowOf](Context& context, EventIndex event) {
        const Row row = rowOf(context, event);
        return row == noRow ? Item{} : logOf(context).item(context, row);
    });
    offered.pauses.emplace_back(
        [logOf](Context& context, std::vector<Pause>& pauses) { addRecoveryPauses(pauses, context, logOf(context)); });
    offered.findings.emplace_back([logOf](Context& context, std::vector<Finding>& findings) {
        if (logOf(context).log.repeatsAnotherLog)
            return;
        addFailedIo(findings, context, logOf(context));
        addLatencyOutliers(findings, context, logOf(context));
    });
}

}  // namespace tracelane
