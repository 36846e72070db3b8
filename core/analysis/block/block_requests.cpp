#include "core/analysis/block/block_requests.h"

#include "core/analysis/common/recorded.h"
#include "core/analysis/device/io_columns.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {

const BlockEventFields& BlockRequests::fieldsOf(EventIndex event) const
{
    for (const BlockEventFields* fields : {&issues, &inserts, &requeues}) {
        if (isOfType(trace, event, fields->type))
            return *fields;
    }
    return completions;
}

Row BlockRequests::rowOf(EventIndex event) const
{
    if (!isOfType(trace, event, fieldsOf(event).type))
        return noRow;
    if (const Row row = log.rowOf(event); row != noRow)
        return row;

    // An insert or an earlier issue comes before its row, and the completion of a row with no issue after it.
    constexpr Row longestQueue = 1 << 16;
    const Row later = log.firstRowFrom(event);
    if (isOfType(trace, event, completions.type)) {
        for (Row row = later; row > later - std::min(later, longestQueue); --row) {
            if (log.rows[row - 1].end == event)
                return row - 1;
        }
        return noRow;
    }
    const BlockEvent request = fieldsOf(event)(trace.payload(event));
    for (Row row = later; row < std::min<std::size_t>(log.rows.size(), later + longestQueue); ++row) {
        const Io& io = log.rows[row];
        if (io.queued == event || (io.requeues > 0 && io.queued < event && devs[io.unit] == request.dev &&
                                   io.offset == request.offset() && io.kind == request.kind()))
            return row;
    }
    return noRow;
}

std::optional<Bytes> BlockRequests::submitterName(const Io& io) const
{
    const EventIndex event = io.submitted();
    if (event == noEvent)
        return std::nullopt;
    if (const auto& name = trace.thread(event).name)
        return *name;
    const Bytes comm = fieldsOf(event).comm(trace.payload(event));
    return comm.empty() ? std::nullopt : std::optional(comm);
}

Table makeBlockRequestTable(Context& context)
{
    const auto& requests = context.get<BlockRequests>();
    const Trace& trace = context.trace;
    const IoLimits& limits = requests.log.limits;
    const bool hasRequeues = wasRecorded(trace, "block:block_rq_requeue");
    const std::string missingSteps = notRecorded(trace, {"block:block_rq_insert", "block:block_rq_issue"});
    const std::string whyWaitIsBound =
        !missingSteps.empty() ? fmt::format("Without {}, the request may have begun earlier than shown.", missingSteps)
                              : limits.whyPartial;
    IoTable made(context.get<DeviceLogOf<BlockRequests>>().runs);

    addDeviceColumn(made.table, [&](Row row) {
        return requests.devs[requests.log.rows[row].unit];
    }).help("The whole disk");
    made.add("rwbs", "RWBS", Unit::Text,
             [&](const Io& io) { return requests.fieldsOf(io.first()).rwbs(trace.payload(io.first())); })
        .help("R read, W write, D discard, FF flush, N other; then F FUA, A read-ahead, S sync, M metadata")
        .estimateIf(!limits.hasStarts, "Without block:block_rq_issue the flags are those of its insert or completion.");
    made.addRange("Where it starts on the disk, in bytes");
    made.add("insert_ns", "Inserted", Unit::Time,
             [&](const Io& io) {
                 return timeOf(trace, io.queued != noEvent && isOfType(trace, io.queued, requests.inserts.type)
                                          ? io.queued
                                          : noEvent);
             })
        .help("When it entered the I/O scheduler. Empty if it bypassed the scheduler")
        .estimateIf(!limits.whyPartial.empty(), limits.whyPartial)
        .needs(trace, {"block:block_rq_insert"})
        .hidden(limits.hasStarts);
    made.add("issue_ns", "Issued", Unit::Time, [&](const Io& io) { return timeOf(trace, io.start); })
        .help("When it went to the driver. For a requeued request, the last time")
        .needs(trace, {"block:block_rq_issue"});
    made.add("complete_ns", "Completed", Unit::Time, [&](const Io& io) { return timeOf(trace, io.end); })
        .needs(trace, {"block:block_rq_complete"})
        .hidden();
    made.add("latency_ns", "Device time", Unit::Duration,
             [&](const Io& io) { return elapsed(trace, io.start, io.end); })
        .help("Time at the device: from the last issue to the completion")
        .nullUnless(limits.recordEnds.empty(), limits.recordEnds);
    made.addThread();
    made.table.columns.back().get = [&](Row row) { return requests.submitterName(requests.log.rows[row]); };
    made.table.columns.back().help = "The thread that inserted the request. Without an insert, the one that issued it";
    made.add("queue_ns", "Queue time", Unit::Duration,
             [&](const Io& io) { return elapsed(trace, io.queued, io.start); })
        .help("Time in the block layer's queue: from the insert, or else the first issue, to the last issue")
        .estimateIf(!whyWaitIsBound.empty(), whyWaitIsBound)
        .needs(trace, {"block:block_rq_issue"});
    made.addName("Operation");
    made.addDepth();
    made.add("requeues", "Requeues", Unit::Count,
             [](const Io& io) { return io.isSent() ? std::optional(io.requeues) : std::nullopt; })
        .help("How often the driver handed the request back to the block layer")
        .estimateIf(!limits.whyPartial.empty(), limits.whyPartial)
        .nullUnless(limits.hasStarts && (hasRequeues || limits.hasEnds),
                    "block:block_rq_issue and block:block_rq_requeue")
        .hidden(std::ranges::all_of(requests.log.rows, [](const Io& io) { return io.requeues == 0; }));
    made.add("error", "Error", Unit::Number,
             [&](const Io& io) {
                 return io.end == noEvent ? std::nullopt : requests.completions.errorOf(trace.payload(io.end));
             })
        .needs(trace, {"block:block_rq_complete"});
    made.addSuspect();
    made.addProcess();
    made.add("total_ns", "Total time", Unit::Duration,
             [&](const Io& io) { return elapsed(trace, io.submitted(), io.end); })
        .help("Queue time plus device time: from the insert, or else the first issue, to the completion")
        .estimateIf(!whyWaitIsBound.empty(), whyWaitIsBound)
        .needs(trace, {"block:block_rq_complete"});
    return std::move(made.table);
}

}  // namespace tracelane
