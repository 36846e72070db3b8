#include "core/analysis/ufs/ufs_commands.h"

#include "core/analysis/common/event_scan.h"
#include "core/analysis/device/io_columns.h"
#include "core/analysis/scsi/scsi_standard.h"

#include <algorithm>

namespace tracelane {
namespace {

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

std::optional<std::uint64_t> UfsCommands::tagOf(const Io& io) const
{
    const Bytes payload = log.trace->payload(io.first());
    if (fields.type)
        return fields.tag(payload);
    return upiuFields.header(payload)[UpiuFields::tagByte];
}

Table makeUfsCommandTable(Context& context)
{
    const auto& commands = context.get<UfsCommands>();
    const Trace& trace = context.trace;
    const bool knowsLuns = std::ranges::all_of(commands.luns, [](const auto& lun) { return lun.has_value(); });
    IoTable made(context.get<DeviceLogOf<UfsCommands>>().runs);
    made.addDevice("The host controller");
    made.add("tag", "Tag", Unit::Number, [&commands](const Io& io) { return commands.tagOf(io); });
    made.add("opcode", "Opcode", Unit::Hex, [&commands](const Io& io) { return commands.opcodes[io.category]; })
        .symbols(scsi::opcodes())
        .hidden();
    made.addName("Command");
    made.add("lun", "LUN", Unit::Number, [&commands](const Io& io) { return commands.luns[io.unit]; })
        .help("The logical unit, as the UPIU numbers it: 208 is the device's well-known one")
        .partlyKnownUnless(knowsLuns, "ufs:ufshcd_upiu")
        .hidden(std::ranges::none_of(commands.luns, [](const auto& lun) { return lun.has_value(); }));
    made.addRange("Where it starts on its logical unit, in bytes");
    const std::size_t firstTime = made.table.columns.size();
    made.addTimes();
    markEstimates(made.table, firstTime, commands.fields.type ? "" : commands.log.limits.whyPartial);
    made.addIntervals();
    made.addDepth();
    made.addContinuous(knowsLuns ? "" : "Without ufs:ufshcd_upiu, logical units may not be told apart.");
    made.add("status", "Status", Unit::Number,
             [](const Io& io) { return io.hasStatus ? std::optional(io.status) : std::nullopt; })
        .help("The SCSI status, from the response UPIU or from scsi_dispatch_cmd_done")
        .symbols(scsi::statuses())
        .partlyKnownUnless(commands.log.limits.recordOutcomes.empty(), commands.log.limits.recordOutcomes)
        .hidden();
    made.add("cpu", "CPU", Unit::Number,
             [&trace](const Io& io) {
                 return io.isSent() && trace.cpu(io.start) != noCpu ? std::optional(trace.cpu(io.start)) : std::nullopt;
             })
        .help("The CPU that sent it")
        .hidden();
    made.addThread();
    made.addOvertakers();
    made.addSuspect();
    made.addProcess();
    made.add("hwq_id", "Queue", Unit::Number,
             [&](const Io& io) {
                 const auto queue = commands.fields.queue(trace.payload(io.first()));
                 return queue && static_cast<std::uint32_t>(*queue) != UINT32_MAX ? queue : std::nullopt;
             })
        .help("The hardware queue, with multi-circular queues")
        .hidden();
    made.addOutcome();
    made.table.events = [&commands](Row row) {
        const Io& io = commands.log.rows[row];
        return presentEvents({commands.upiuOf(io.start), io.start, commands.upiuOf(io.end), io.end});
    };
    return std::move(made.table);
}

}  // namespace tracelane
