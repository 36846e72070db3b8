#include "core/analysis/block/block_requests.h"

#include "core/analysis/common/columns.h"

#include <algorithm>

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
    constexpr std::ptrdiff_t longestQueue = 1 << 16;
    const auto later = std::ranges::lower_bound(log.rows, event, {}, &Io::first);
    const auto last = later + std::min(longestQueue, log.rows.end() - later);
    const auto found = std::ranges::find(later, last, event, &Io::queued);
    return found == last ? noRow : static_cast<Row>(found - log.rows.begin());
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
    const BigVector<Io>& rows = requests.log.rows;
    const EventOfRow submitter = [&rows](Row row) { return rows[row].submitted(); };
    Table table{.rowNoun = "request"};
    describeOperations(table, context.get<DeviceLogOf<BlockRequests>>().runs);
    table.events = [&rows](Row row) { return presentEvents({rows[row].queued, rows[row].start, rows[row].end}); };

    addDeviceColumn(table, [&](Row row) { return requests.devs[rows[row].unit]; }).help("The whole disk");
    addColumn(table, "rwbs", "RWBS", Unit::Text, [&](Row row) {
        return requests.fieldsOf(rows[row].first()).rwbs(trace.payload(rows[row].first()));
    }).help("R read, W write, D discard, FF flush, N other; then F FUA, A read-ahead, S sync, M metadata");
    addColumn(table, "offset_bytes", "Offset", Unit::Offset, [&](Row row) { return rows[row].offsetValue(); });
    addColumn(table, "size_bytes", "Size", Unit::Size, [&](Row row) { return rows[row].sizeValue(); });
    addColumn(table, "insert_ns", "Inserted", Unit::Time,
              [&](Row row) {
                  const EventIndex queued = rows[row].queued;
                  return queued != noEvent && isOfType(trace, queued, requests.inserts.type) ? timeOf(trace, queued)
                                                                                             : Value();
              })
        .help("Empty for a request that bypassed the scheduler")
        .hidden();
    addColumn(table, "issue_ns", "Issued", Unit::Time, [&](Row row) {
        return timeOf(trace, rows[row].start);
    }).help("Its last issue, if it was requeued");
    addColumn(table, "complete_ns", "Completed", Unit::Time, [&](Row row) {
        return timeOf(trace, rows[row].end);
    }).hidden();
    addColumn(table, "latency_ns", "Device time", Unit::Duration, [&](Row row) {
        return timeBetween(trace, rows[row].start, rows[row].end);
    }).help("From its last issue to its completion");
    addThreadColumns(table, trace, submitter);
    table.columns.back().get = [&](Row row) { return requests.submitterName(rows[row]); };
    table.columns.back().help = "The thread that inserted it, else the one that issued it";
    addColumn(table, "queue_ns", "Queue time", Unit::Duration, [&](Row row) {
        return timeBetween(trace, rows[row].queued, rows[row].start);
    }).help("From its insert, or its first issue if it was requeued, to its last issue");
    addColumn(table, "name", "Operation", Unit::Text,
              [&](Row row) { return Bytes(requests.log.categories[rows[row].category].label); });
    addColumn(table, "depth", "Depth", Unit::Count, [&](Row row) {
        return rows[row].isPaired() ? Value(requests.log.queue().depths[row].atStart) : Value();
    }).help("Paired requests in flight on the disk just after the issue, itself among them");
    addColumn(table, "requeues", "Requeues", Unit::Count, [&](Row row) {
        return rows[row].requeues;
    }).hidden(!requests.requeues.type);
    addColumn(table, "error", "Error", Unit::Number, [&](Row row) {
        return rows[row].end == noEvent ? Value() : Value(requests.completions.errorOf(trace.payload(rows[row].end)));
    });
    addColumn(table, "suspect", "Suspect", Unit::Number, [&](Row row) { return rows[row].suspect ? 1 : 0; })
        .help("1 if records were lost while it was in flight, so that its ends may belong to two requests")
        .hidden(trace.losses().empty());
    addProcessColumns(table, trace, submitter);
    return table;
}

}  // namespace tracelane
