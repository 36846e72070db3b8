#include "core/analysis/block/block_events.h"
#include "core/analysis/common/cached.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/device/command_pairing.h"
#include "core/analysis/device/device_log.h"
#include "core/analysis/device/io_columns.h"
#include "core/analysis/scsi/scsi_events.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

// Commands as the SCSI layer hands them to any driver: UFS, SATA or USB. A device of the log is a host.
struct ScsiCommands {
    static constexpr std::string_view tableName = "scsi-commands";
    static constexpr IoLayer layer = IoLayer::Bus;

    [[nodiscard]] static ScsiCommands compute(Context& context);

    [[nodiscard]] const ScsiFields* fieldsOf(EventIndex event) const
    {
        for (const ScsiFields* fields : {&starts, &ends, &timeouts, &refusals}) {
            if (isOfType(trace, event, fields->type))
                return fields;
        }
        return nullptr;
    }
    [[nodiscard]] Row rowOf(EventIndex event) const { return fieldsOf(event) ? log.rowOf(event) : noRow; }

    const Trace& trace;
    ScsiFields starts{trace, "scsi:scsi_dispatch_cmd_start"};
    ScsiFields ends{trace, "scsi:scsi_dispatch_cmd_done"};
    ScsiFields timeouts{trace, "scsi:scsi_dispatch_cmd_timeout"};
    ScsiFields refusals{trace, "scsi:scsi_dispatch_cmd_error"};
    IoLog log{.trace = &trace, .name = tableName, .noun = "command"};
};

class ScsiPairing {
public:
    explicit ScsiPairing(ScsiCommands& result)
        : trace_(result.trace), result_(result), issues_(trace_, "block:block_rq_issue"),
          pairing_(result.log, "scsi:scsi_dispatch_cmd_start", "scsi:scsi_dispatch_cmd_done")
    {
    }

    void consume(EventIndex event)
    {
        const ScsiFields& fields = *result_.fieldsOf(event);
        const Bytes payload = trace_.payload(event);
        const Bytes cdb = fields.cdb(payload).bytes;
        const auto host = fields.host(payload);
        if (!host || !fields.cdb(payload)[0])
            return pairing_.leaveOut();
        const std::uint64_t address =
            mixedId(mixedId(fields.lun(payload).value_or(0), fields.target(payload).value_or(0) << 32),
                    fields.channel(payload).value_or(0));
        if (*host != host_.first || host_.second.empty())
            host_ = {*host, fmt::format("host{}", *host)};
        const auto unit = pairing_.unitOf(host_.second, address);
        if (!unit)
            return;
        const std::uint64_t id =
            mixedId(std::hash<Bytes>()(cdb), std::uint64_t{*unit} << 32 | fields.tagOf(payload).value_or(0));

        if (&fields == &result_.starts) {
            send(id, describe(*unit, fields.cdb(payload)), event);
        } else if (&fields == &result_.refusals) {
            if (Io* io = pairing_.close(id))
                io->start = noEvent;  // The driver was busy, so it never reached the device.
        } else if (Io* open = pairing_.find(id); open && &fields == &result_.timeouts) {
            open->conclude(IoOutcome::TimedOut);
            result_.log.addRecoveryStep(event, {trace_.time(event), trace_.time(event)}, "", open->start);
        } else {
            Io lone = describe(*unit, fields.cdb(payload));
            Io& io = open ? *pairing_.close(id) : lone;
            io.end = event;
            if (&fields == &result_.timeouts)
                io.conclude(IoOutcome::TimedOut);
            else if (const auto result = fields.resultOf(payload))
                io.conclude(result->outcome());
            if (!open)
                pairing_.addLoneEnd(lone);
        }
    }

    void finish(Context& context)
    {
        IoLimits& limits = result_.log.limits;
        limits.recordRanges = notRecorded(trace_, {"block:block_rq_issue"});
        if (!wasRecorded(trace_, "scsi:scsi_dispatch_cmd_timeout"))
            limits.whyOutcomesInferred = "Timeouts show only with scsi:scsi_dispatch_cmd_timeout.";
        sizes_.convert(result_.log, context, "scsi_block_size");
        pairing_.finish(context, "scsi", "SCSI",
                        [](std::uint16_t code) { return scsi::opcodeName(static_cast<std::uint8_t>(code)); });
    }

private:
    [[nodiscard]] static Io describe(std::uint16_t unit, const ByteArrayField::Known& cdb)
    {
        Io io{.unit = unit, .category = *cdb[0], .kind = scsi::kindOf(*cdb[0])};
        if (const auto range = io.transfers() ? scsi::rangeOf(cdb.bytes) : std::nullopt) {
            io.offset = range->lba;
            io.size = range->blocks;
        }
        return io;
    }

    // The range of a discard is not in its CDB.
    void send(std::uint64_t id, Io io, EventIndex event)
    {
        io.start = event;
        if (io.kind == IoKind::Discard || (io.transfers() && sizes_.wantsRequest(io.unit))) {
            const auto request = issues_.justBefore(trace_, event);
            if (request && request->kind() == io.kind && io.transfers()) {
                sizes_.addRequest(io, request->offset(), request->size());
            } else if (request && request->kind() == io.kind) {
                io.offset = request->offset();
                io.size = request->size();
            }
        }
        pairing_.send(id, io);
    }

    const Trace& trace_;
    ScsiCommands& result_;
    BlockEventFields issues_;
    CommandPairing pairing_;
    BlockSizes sizes_;
    std::pair<std::uint64_t, std::string> host_;  // The latest, and its name.
};

ScsiCommands ScsiCommands::compute(Context& context)
{
    const Trace& trace = context.trace;
    ScsiCommands result{trace};
    result.log.repeatsAnotherLog = recordedType(trace, "ufs:ufshcd_command") || recordedType(trace, "ufs:ufshcd_upiu");
    result.log.errorText = [&trace, ends = result.ends](const Io& io) {
        return ends.resultOf(trace.payload(io.end)).value_or(ScsiResult()).errorText();
    };
    const auto pair = [&] {
        ScsiPairing pairing(result);
        if (result.starts.type || result.ends.type || result.timeouts.type) {
            trace.forEach({result.starts.type, result.ends.type, result.timeouts.type, result.refusals.type},
                          context.job, [&](EventIndex event) { pairing.consume(event); });
        }
        pairing.finish(context);
    };
    cached(context, tableName, pair, result.log);
    return result;
}

Table makeScsiCommandTable(Context& context)
{
    const auto& commands = context.get<ScsiCommands>();
    const Trace& trace = context.trace;
    IoTable made(context.get<DeviceLogOf<ScsiCommands>>().runs);
    made.addCommandColumns("The SCSI host", "Where it starts on its logical unit, in bytes");
    made.add("lun", "LUN", Unit::Number,
             [&](const Io& io) { return commands.fieldsOf(io.first())->lun(trace.payload(io.first())); });
    made.add("status", "Status", Unit::Number,
             [&](const Io& io) {
                 const bool isDone = io.end != noEvent && isOfType(trace, io.end, commands.ends.type);
                 const auto result = isDone ? commands.ends.resultOf(trace.payload(io.end)) : std::nullopt;
                 return result ? std::optional(result->status) : std::nullopt;
             })
        .symbols(scsi::statuses())
        .needs(trace, {"scsi:scsi_dispatch_cmd_done"})
        .hidden();
    return std::move(made.table);
}

}  // namespace

void scsiLayer(Offers& offered)
{
    offerDeviceLog<ScsiCommands>(offered, {.id = "scsi",
                                           .title = "SCSI",
                                           .noun = "command",
                                           .device = "SCSI host",
                                           .record = "Record scsi:scsi_dispatch_cmd_*.",
                                           .makeTable = makeScsiCommandTable});
}

}  // namespace tracelane
