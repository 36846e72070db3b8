#include "core/analysis/ufs/ufs_commands.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/common/scan.h"
#include "core/analysis/ufs/scsi.h"

#include <algorithm>

namespace tracelane {
namespace {

// Counts the marked positions below a given one in logarithmic time (a Fenwick tree).
class PrefixCounter {
public:
    explicit PrefixCounter(std::size_t size) : sums_(size + 1, 0) {}

    void mark(std::size_t position)
    {
        for (std::size_t at = position + 1; at < sums_.size(); at += at & (~at + 1))
            ++sums_[at];
    }

    [[nodiscard]] std::uint32_t below(std::size_t position) const
    {
        std::uint32_t count = 0;
        for (std::size_t at = position; at > 0; at &= at - 1)
            count += sums_[at];
        return count;
    }

private:
    BigVector<std::uint32_t> sums_;
};

void countOvertakers(const IoSteps& steps, BigVector<std::uint32_t>& overtakenBy, const Job& job)
{
    PrefixCounter completed(steps.rows.size() / 2);
    std::uint32_t sends = 0;
    std::uint32_t completions = 0;
    for (std::size_t at = 0; at < steps.rows.size(); ++at) {
        checkStopAt(job, at);
        std::uint32_t& cell = overtakenBy[steps.rows[at]];  // Holds the command's place among the sends meanwhile.
        if (!steps.isEnd[at]) {
            cell = sends++;
            continue;
        }
        const std::uint32_t place = cell;
        cell = completions++ - completed.below(place);
        completed.mark(place);
    }
}

void findIntervals(const IoLog& log, std::size_t device, UfsTimings& timings, const Job& job)
{
    // A completion whose send was not seen is still the previous completion for the next command.
    std::vector<EventIndex> loneEnds;
    const SortedRows& rows = log.devices[device].rows;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        if (!log.rows[rows[at]].isSent())
            loneEnds.push_back(log.rows[rows[at]].end);
    }
    auto loneEnd = loneEnds.begin();

    const IoQueue& queue = log.queue();
    const IoSteps& steps = queue.steps[device];
    EventIndex countFrom = noEvent;
    for (std::size_t at = 0; at < steps.rows.size(); ++at) {
        checkStopAt(job, at);
        const Row row = steps.rows[at];
        const EventIndex event = log.eventOf(steps, at);
        for (; loneEnd != loneEnds.end() && *loneEnd < event; ++loneEnd)
            countFrom = *loneEnd;
        if (steps.isEnd[at])
            timings.ctocFrom[row] = std::exchange(countFrom, event);
        else if (queue.depths[row].atStart == 1)
            countFrom = event;
    }
}

// For a send into an empty queue, the completion that emptied it.
EventIndex emptiedBefore(const IoLog& log, Row row)
{
    if (log.queue().depths[row].atStart != 1)
        return noEvent;
    const IoSteps& steps = log.queue().steps[log.deviceOf(log.rows[row])];
    const std::size_t at = log.firstStepFrom(steps, log.rows[row].start);
    return at == 0 ? noEvent : log.eventOf(steps, at - 1);
}

// Optional for a command, which may lack its send or its completion.
template <typename Get>
std::function<Value(Row)> ofCommand(const IoLog& log, bool (Io::*has)() const, Get get)
{
    return [&log, has, get](Row row) { return (log.rows[row].*has)() ? Value(get(row, log.rows[row])) : Value(); };
}

void addIdentityColumns(Table& table, const UfsCommands& commands)
{
    const IoLog& log = commands.log;
    addColumn(table, "device", "Device", Unit::Text,
              [&log](Row row) { return Bytes(log.devices[log.deviceOf(log.rows[row])].name); })
        .help("The host controller")
        .hidden(log.devices.size() == 1);
    addColumn(table, "tag", "Tag", Unit::Number, [&](Row row) {
        const Bytes payload = log.trace->payload(log.rows[row].first());
        return commands.fields.type ? Value(commands.fields.tag(payload))
                                    : Value(commands.upiuFields.header(payload)[UpiuFields::tagByte]);
    });
    addColumn(table, "opcode", "Opcode", Unit::Hex, [&](Row row) { return commands.opcodes[log.rows[row].category]; })
        .symbols(scsi::opcodes())
        .hidden();
    addColumn(table, "name", "Command", Unit::Text,
              [&log](Row row) { return Bytes(log.categories[log.rows[row].category].label); });
    addColumn(table, "lun", "LUN", Unit::Number, [&](Row row) { return commands.luns[log.rows[row].unit]; })
        .help("The logical unit, as the UPIU numbers it: 208 is the device's well-known one")
        .hidden(std::ranges::none_of(commands.luns, [](const auto& lun) { return lun.has_value(); }));
    addColumn(table, "offset_bytes", "Offset", Unit::Offset, [&log](Row row) {
        return log.rows[row].offsetValue();
    }).help("Where it starts on its logical unit, in bytes");
    addColumn(table, "size_bytes", "Size", Unit::Size, [&log](Row row) { return log.rows[row].sizeValue(); });
}

void addTimingColumns(Table& table, const UfsCommands& commands)
{
    const IoLog& log = commands.log;
    const Trace& trace = *log.trace;
    addColumn(table, "send_ns", "Sent", Unit::Time, [&](Row row) { return timeOf(trace, log.rows[row].start); });
    addColumn(table, "complete_ns", "Completed", Unit::Time, [&](Row row) {
        return timeOf(trace, log.rows[row].end);
    }).hidden();
    addColumn(table, "latency_ns", "Latency", Unit::Duration, [&](Row row) {
        return timeBetween(trace, log.rows[row].start, log.rows[row].end);
    }).help("From send to completion (DtoC). An unpaired command has none");
    addColumn(table, "ctoc_ns", "CtoC", Unit::Duration, [&](Row row) {
        return timeBetween(trace, commands.timings().ctocFrom[row], log.rows[row].end);
    }).help("Since the host's previous completion, or since the send that ended its idle time");
    addColumn(table, "ctod_ns", "CtoD", Unit::Duration, [&](Row row) {
        return timeBetween(trace, emptiedBefore(log, row), log.rows[row].start);
    }).help("For a send into an empty queue: how long it had been empty");
    addColumn(table, "depth", "Depth", Unit::Count,
              ofCommand(log, &Io::isPaired, [&log](Row row, const Io&) { return log.queue().depths[row].atStart; }))
        .help("Paired commands in flight on the host just after the send, itself among them");
    addColumn(table, "continuous", "Continuous", Unit::Number,
              ofCommand(log, &Io::isSent, [](Row, const Io& io) { return io.continuous ? 1 : 0; }))
        .help("1 if it has the opcode of the previous send on its logical unit, and starts where that one ended")
        .hidden();
}

void addOutcomeColumns(Table& table, const UfsCommands& commands)
{
    const IoLog& log = commands.log;
    const Trace& trace = *log.trace;
    const EventOfRow send = [&log](Row row) { return log.rows[row].start; };
    addColumn(table, "status", "Status", Unit::Number,
              [&log](Row row) { return log.rows[row].hasStatus ? Value(log.rows[row].status) : Value(); })
        .help("The SCSI status, where the kernel traces the response UPIU")
        .symbols(scsi::statuses())
        .hidden(!commands.upiuFields.type);
    addColumn(table, "cpu", "CPU", Unit::Number,
              ofCommand(log, &Io::isSent,
                        [&trace](Row, const Io& io) {
                            return trace.cpu(io.start) == noCpu ? Value() : Value(trace.cpu(io.start));
                        }))
        .help("Where it was sent from")
        .hidden();
    addThreadColumns(table, trace, send);
    addColumn(table, "overtaken_by", "Overtaken by", Unit::Count,
              ofCommand(log, &Io::isPaired, [&](Row row, const Io&) { return commands.timings().overtakenBy[row]; }))
        .help("Commands that were sent later and completed earlier");
    addColumn(table, "suspect", "Suspect", Unit::Number, [&log](Row row) { return log.rows[row].suspect ? 1 : 0; })
        .help("1 if records were lost while it was in flight, so that its ends may belong to two commands")
        .hidden(trace.losses().empty());
    addProcessColumns(table, trace, send);
    addColumn(table, "hwq_id", "Queue", Unit::Number,
              [&](Row row) {
                  const auto queue = commands.fields.queue(trace.payload(log.rows[row].first()));
                  return queue && static_cast<std::uint32_t>(*queue) != UINT32_MAX ? Value(*queue) : Value();
              })
        .help("The hardware queue, with multi-circular queues")
        .hidden();
}

bool upiuBelongsTo(const UfsCommands& commands, EventIndex upiu, EventIndex command)
{
    const Trace& trace = *commands.log.trace;
    if (!isOfType(trace, upiu, commands.upiuFields.type) || trace.cpu(upiu) != trace.cpu(command))
        return false;
    const auto tag = commands.upiuFields.header(trace.payload(upiu))[UpiuFields::tagByte];
    return commands.upiuFields.phase(trace.payload(upiu)) == commands.fields.phase(trace.payload(command)) &&
           (!tag || *tag == static_cast<std::uint8_t>(commands.fields.tag(trace.payload(command)).value_or(0)));
}

}  // namespace

const UfsTimings& UfsCommands::timings(const Job& job) const
{
    return lazyTimings.get([&] {
        UfsTimings made;
        made.ctocFrom.assign(log.rows.size(), noEvent);
        made.overtakenBy.resize(log.rows.size());
        for (std::size_t device = 0; device < log.devices.size(); ++device) {
            countOvertakers(log.queue(job).steps[device], made.overtakenBy, job);
            findIntervals(log, device, made, job);
        }
        return made;
    });
}

Row UfsCommands::rowOf(EventIndex event) const
{
    if (fields.type && isOfType(*log.trace, event, upiuFields.type))
        event = commandOf(event);
    return event != noEvent && isOfType(*log.trace, event, rowType()) ? log.rowOf(event) : noRow;
}

EventIndex UfsCommands::upiuOf(EventIndex command) const
{
    if (command == noEvent || !upiuFields.type || !fields.type)
        return noEvent;
    return findJustBefore(command, [&](EventIndex event) { return upiuBelongsTo(*this, event, command); });
}

EventIndex UfsCommands::commandOf(EventIndex upiu) const
{
    const Trace& trace = *log.trace;
    for (EventIndex event = upiu + 1; event < trace.size() && event - upiu <= neighbourhood; ++event) {
        if (isOfType(trace, event, fields.type) && upiuBelongsTo(*this, upiu, event))
            return event;
    }
    return noEvent;
}

Table makeUfsCommandTable(Context& context)
{
    const auto& commands = context.get<UfsCommands>();
    Table table{.rowNoun = "command"};
    describeOperations(table, context.get<DeviceLogOf<UfsCommands>>().runs);
    addIdentityColumns(table, commands);
    addTimingColumns(table, commands);
    addOutcomeColumns(table, commands);
    table.events = [&commands](Row row) {
        const Io& io = commands.log.rows[row];
        return presentEvents({commands.upiuOf(io.start), io.start, commands.upiuOf(io.end), io.end});
    };
    return table;
}

}  // namespace tracelane
