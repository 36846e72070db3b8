#include "core/analysis/block/block_events.h"
#include "core/analysis/common/cached.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/device/command_pairing.h"
#include "core/analysis/device/device_log.h"
#include "core/analysis/device/io_columns.h"
#include "core/analysis/nvme/nvme_events.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

std::string_view nvmeSetupType(const Trace& trace)
{
    constexpr std::string_view before419 = "nvme:nvme_setup_nvm_cmd";
    return recordedType(trace, before419) ? before419 : "nvme:nvme_setup_cmd";
}

// A device of the log is a controller, and a unit is a namespace.
struct NvmeCommands {
    static constexpr std::string_view tableName = "nvme-commands";
    static constexpr IoLayer layer = IoLayer::Bus;

    [[nodiscard]] static NvmeCommands compute(Context& context);

    [[nodiscard]] const NvmeFields& fieldsOf(const Io& io) const { return io.isSent() ? setups : completions; }
    [[nodiscard]] Row rowOf(EventIndex event) const
    {
        return isOfType(trace, event, setups.type) || isOfType(trace, event, completions.type) ? log.rowOf(event)
                                                                                               : noRow;
    }

    const Trace& trace;
    NvmeFields setups{recordedType(trace, nvmeSetupType(trace))};
    NvmeFields completions{recordedType(trace, "nvme:nvme_complete_rq")};
    IoLog log{.trace = &trace, .name = tableName, .noun = "command", .precedesIssue = true};
};

class NvmePairing {
public:
    explicit NvmePairing(NvmeCommands& result)
        : trace_(result.trace), log_(result.log), issues_(trace_, "block:block_rq_issue"), gaps_(trace_),
          pairing_(log_, nvmeSetupType(trace_), "nvme:nvme_complete_rq")
    {
    }

    void consume(const NvmeRecord& record)
    {
        if (!record.isWhole)
            pairing_.leaveOut();
        else if (record.isSetup)
            send(record);
        else
            complete(record);
    }

    void finish(Context& context)
    {
        log_.limits.recordRanges = notRecorded(trace_, {nvmeSetupType(trace_), "block:block_rq_issue"});
        sizes_.convert(log_, context, "nvme_block_size");
        pairing_.finish(context, "nvme", "NVMe", nvme::nameOf);
    }

private:
    // The top four bits of a command id count its uses, and some kernels leave them out of the completion.
    [[nodiscard]] static std::uint64_t idOf(std::uint32_t controller, std::uint32_t queue, std::uint32_t commandId)
    {
        return std::uint64_t{controller} << 32 | (queue & 0xffff) << 16 | (commandId & 0xfff);
    }

    [[nodiscard]] std::optional<std::uint16_t> unitOf(const NvmeRecord& record)
    {
        if (const auto place = std::pair(record.controller, record.space); !unit_ || place != unitPlace_) {
            unit_ = pairing_.unitOf(fmt::format("nvme{}", record.controller), record.space);
            unitPlace_ = place;
        }
        return unit_;
    }

    [[nodiscard]] TimeRange instant(const NvmeRecord& record) const
    {
        return {trace_.time(record.event), trace_.time(record.event)};
    }

    void send(const NvmeRecord& record)
    {
        const auto unit = unitOf(record);
        if (!unit)
            return;
        Io io{.offset = record.firstBlock,
              .start = record.event,
              .size = record.blocks,
              .unit = *unit,
              .category = record.code,
              .kind = nvme::kindOf(record.code)};
        takeFromRequest(io);

        // The driver sets a command up anew if it had no room for it the first time.
        const std::uint64_t id = idOf(record.controller, record.queue, record.commandId);
        if (Io* earlier = pairing_.find(id); earlier && log_.limits.hasEnds && io.hasRange() && !earlier->failed() &&
                                             earlier->offset == io.offset && earlier->category == io.category &&
                                             !gaps_.during({trace_.time(earlier->start), trace_.time(io.start)}))
            earlier->start = noEvent;
        pairing_.send(id, io);

        // The driver aborts a command only when it has timed out.
        if (!record.abortTarget)
            return;
        if (Io* target = pairing_.find(idOf(record.controller, *record.abortTarget, *record.abortTarget >> 16))) {
            target->conclude(IoOutcome::TimedOut);
            log_.addRecoveryStep(record.event, instant(record), "the driver asked the controller to abort it",
                                 target->start);
        }
    }

    // The request's issue follows on the same thread. It has the size of a block, and the range of a discard.
    void takeFromRequest(Io& io)
    {
        if (io.kind != IoKind::Discard && !(io.transfers() && sizes_.wantsRequest(io.unit)))
            return;
        const auto request = issues_.justAfter(trace_, io.start);
        if (request && io.transfers()) {
            sizes_.addRequest(io, request->offset(), request->size());
        } else if (request && request->kind() == IoKind::Discard) {
            io.offset = request->offset();
            io.size = request->size();
        }
    }

    void complete(const NvmeRecord& record)
    {
        Io* io = pairing_.close(idOf(record.controller, record.queue, record.commandId));
        if (!io) {
            if (const auto unit = unitOf(record))
                pairing_.addLoneEnd(
                    Io{.end = record.event, .unit = *unit, .category = nvme::unknownCode, .outcome = record.outcome});
            return;
        }
        io->end = record.event;
        io->conclude(record.outcome);
        if (record.outcome == IoOutcome::Reset)
            log_.addRecoveryStep(record.event, instant(record), "the controller was reset", io->start);
    }

    const Trace& trace_;
    IoLog& log_;
    BlockEventFields issues_;
    Gaps gaps_;
    CommandPairing pairing_;
    BlockSizes sizes_;
    std::optional<std::uint16_t> unit_;  // The latest, and its controller and namespace.
    std::pair<std::uint32_t, std::uint32_t> unitPlace_;
};

NvmeCommands NvmeCommands::compute(Context& context)
{
    const Trace& trace = context.trace;
    NvmeCommands result{trace};
    result.log.errorText = [&trace, fields = result.completions](const Io& io) {
        const std::uint16_t status = fields.statusOf(trace.payload(io.end)).value_or(0);
        const std::string name = nvme::statuses().nameOf(status);
        return " with status " + (name.empty() ? fmt::format("{:#x}", status) : name);
    };
    const auto pair = [&] {
        NvmePairing pairing(result);
        if (result.setups.type || result.completions.type) {
            decodeInOrder<NvmeRecord>(
                trace, {result.setups.type, result.completions.type}, context.job,
                [&](EventIndex event, NvmeRecord& record) {
                    record.event = event;
                    if (isOfType(trace, event, result.setups.type))
                        result.setups.decodeSetup(trace.payload(event), record);
                    else
                        result.completions.decodeCompletion(trace.payload(event), record);
                },
                [&](const NvmeRecord& record) { pairing.consume(record); });
        }
        pairing.finish(context);
    };
    cached(context, tableName, pair, result.log);
    return result;
}

Table makeNvmeCommandTable(Context& context)
{
    const auto& commands = context.get<NvmeCommands>();
    const Trace& trace = context.trace;
    IoTable made(context.get<DeviceLogOf<NvmeCommands>>().runs);
    made.addCommandColumns("The controller", "Where it starts in its namespace, in bytes");
    made.add("disk", "Disk", Unit::Text, [&](const Io& io) {
        const Bytes disk = commands.fieldsOf(io).disk(trace.payload(io.first()));
        return disk.empty() ? std::nullopt : std::optional(disk);
    });
    made.add("qid", "Queue", Unit::Number,
             [&](const Io& io) { return commands.fieldsOf(io).queue(trace.payload(io.first())); })
        .help("0 is the admin queue");
    made.add("cid", "Command id", Unit::Number,
             [&](const Io& io) { return commands.fieldsOf(io).commandId(trace.payload(io.first())); })
        .hidden();
    made.add("status", "Status", Unit::Hex,
             [&](const Io& io) {
                 return io.end == noEvent ? std::nullopt : commands.completions.statusOf(trace.payload(io.end));
             })
        .symbols(nvme::statuses())
        .needs(trace, {"nvme:nvme_complete_rq"})
        .hidden();
    made.add("retries", "Retries", Unit::Count,
             [&](const Io& io) {
                 return io.end == noEvent ? std::nullopt : commands.completions.retries(trace.payload(io.end));
             })
        .help("How often its request had been sent before")
        .needs(trace, {"nvme:nvme_complete_rq"})
        .hidden();
    return std::move(made.table);
}

}  // namespace

void nvmeBus(Offers& offered)
{
    offerDeviceLog<NvmeCommands>(
        offered,
        {.id = "nvme",
         .title = "NVMe",
         .noun = "command",
         .device = "NVMe controller",
         .record =
             "Record nvme:nvme_setup_cmd and nvme:nvme_complete_rq, and block:block_rq_issue for the size of a block.",
         .makeTable = makeNvmeCommandTable});
}

}  // namespace tracelane
