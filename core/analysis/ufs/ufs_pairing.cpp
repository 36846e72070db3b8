#include "core/analysis/block/block_events.h"
#include "core/analysis/common/cached.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/ufs/lba_unit.h"
#include "core/analysis/ufs/ufs_commands.h"
#include "core/analysis/ufs/ufs_hosts.h"
#include "core/analysis/ufs/ufs_records.h"
#include "core/analysis/ufs/ufs_recovery.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace tracelane {
namespace {

// The command in flight on each tag of one device.
class OpenTags {
public:
    struct Open {
        Row row = noRow;
        std::uint64_t lba = 0;  // As the event has it.
    };

    Open& operator[](std::uint32_t tag)
    {
        if (tag >= usualTags)
            return unusual_[tag];
        if (tag >= usual_.size())
            usual_.resize(tag + 1);
        return usual_[tag];
    }

private:
    static constexpr std::uint32_t usualTags = 512;

    std::vector<Open> usual_;
    std::map<std::uint32_t, Open> unusual_;
};

// What a row's offset and size count in until the units are known.
struct RawUnits {
    enum class Offset : std::uint8_t { Byte, Lba, Block };

    Offset offset = Offset::Byte;
    bool sizeInBlocks = false;
};

// Kernels fill the lba of a command that has none with 0, -1, or -1 divided by the sectors in a block.
bool isRealLba(std::uint64_t lba)
{
    return lba != 0 && lba < std::uint64_t{1} << 52;
}

class UfsPairing {
public:
    UfsPairing(const Trace& trace, UfsCommands& result)
        : trace_(trace), result_(result), rows_(result.log.rows), companions_(trace), gaps_(trace),
          issues_(trace, "block:block_rq_issue")
    {
        rows_.reserve(result.rowType()->count);
        rawUnits_.reserve(result.rowType()->count);
    }

    void consume(const UfsRecord& record)
    {
        if (record.phase > UfsPhase::DeviceComplete && record.phase != UfsPhase::Unknown)
            result_.managementEvents.push_back(record.event);
        else if (record.kind == UfsRecord::Kind::Upiu || record.kind == UfsRecord::Kind::Dispatch)
            companions_.add(record);
        else if (record.kind == UfsRecord::Kind::Done)
            addResult(record.companion);
        else if (record.phase == UfsPhase::Unknown)
            ++skipped_;
        else
            pair(record);
    }

    void finish(Context& context)
    {
        const UfsHosts::Resolved hosts = hosts_.resolve();
        IoLog& log = result_.log;
        for (const std::string& name : hosts.names)
            log.devices.push_back({.name = name});
        log.deviceOfUnit = hosts.hostOfUnit;
        for (const UfsHosts::LogicalUnit& unit : hosts_.units())
            result_.luns.push_back(unit.lun);

        convertRows(decideUnits(context), context.job);
        addUfsRecoveries(result_, context);
        setLimits(hosts);
        log.finish(context.job);
        reportProblems(context, hosts.assumedOneHost);
    }

private:
    struct Completion {
        Row row = noRow;
        std::uint8_t tag = 0;
    };

    void pair(const UfsRecord& command)
    {
        const auto source = hosts_.sourceOf(command.device);
        if (!source) {
            ++skipped_;
            return;
        }
        const std::uint16_t space = hosts_.source(*source).tagSpace;
        if (space >= open_.size())
            open_.resize(space + 1);
        OpenTags::Open& open = open_[space][command.tag];
        const OpenTags::Open before = std::exchange(open, {});

        if (command.phase == UfsPhase::DeviceComplete) {
            if (before.row != noRow && rows_[before.row].category == 0)
                rows_[before.row].start = noEvent;  // It was a query or a NOP, not TEST UNIT READY.
            return;
        }
        const auto companion =
            command.kind == UfsRecord::Kind::UpiuAlone ? command.companion : companions_.take(command);
        const bool closes = command.phase == UfsPhase::Complete && before.row != noRow && before.lba == command.lba &&
                            rows_[before.row].category == command.opcode;
        const Row row = closes ? before.row : addRow(command, *source, companion);
        if (row == noRow)
            ++skipped_;
        else if (command.phase == UfsPhase::Send)
            open = {row, command.lba};
        else
            complete(row, command, *source, companion);
    }

    Row addRow(const UfsRecord& command, UfsHosts::SourceIndex source, const std::optional<UfsCompanion>& companion)
    {
        const auto unit = unitOf(source, companion);
        if (!unit)
            return noRow;
        if (rows_.empty())
            layout_ = layoutOf(command);

        Io& io = rows_.emplace_back();
        RawUnits& units = rawUnits_.emplace_back();
        io.start = command.phase == UfsPhase::Send ? command.event : noEvent;
        io.unit = *unit;
        io.category = command.opcode;
        seenOpcodes_[command.opcode] = true;
        if (command.opcode != UfsRecord::noOpcode)
            io.kind = scsi::kindOf(static_cast<std::uint8_t>(command.opcode));
        if (io.isData()) {
            locate(io, units, command, companion);
            gatherEvidence(io, command, companion);
        }
        return static_cast<Row>(rows_.size() - 1);
    }

    void complete(Row row, const UfsRecord& command, UfsHosts::SourceIndex source,
                  const std::optional<UfsCompanion>& upiu)
    {
        Io& io = rows_[row];
        io.end = command.event;
        latestOn(command.event) = {row, static_cast<std::uint8_t>(command.tag)};
        if (!upiu)
            return;
        io.hasStatus = upiu->status.has_value();
        io.status = upiu->status.value_or(0);
        io.outcome = upiu->outcome;

        // The send's own UPIU may have been lost.
        if (!hosts_.units()[io.unit].lun)
            io.unit = unitOf(source, upiu).value_or(io.unit);
        if (io.transfers() && io.offset == Io::noOffset)
            locate(io, rawUnits_[row], command, upiu);
    }

    Completion& latestOn(EventIndex event)
    {
        const std::size_t slot = trace_.cpu(event) == noCpu ? 0 : trace_.cpu(event) + std::size_t{1};
        latestByCpu_.resize(std::max(latestByCpu_.size(), slot + 1));
        return latestByCpu_[slot];
    }

    // The driver hands a command to the SCSI layer right after its completion, and knows more than the UPIU: that
    // the controller failed it, or that it was aborted.
    void addResult(const UfsCompanion& done)
    {
        constexpr TimeNs rightAfter = 10'000'000;
        const Completion latest = std::exchange(latestOn(done.event), {});
        if (latest.row == noRow || !done.status || done.tag.value_or(latest.tag) != latest.tag)
            return;
        Io& io = rows_[latest.row];
        const TimeRange between{trace_.time(io.end), trace_.time(done.event)};
        if (done.opcode != io.category || between.duration() > rightAfter || gaps_.firstOn(trace_.cpu(io.end), between))
            return;
        io.status = io.hasStatus ? io.status : *done.status;
        io.hasStatus = true;
        io.outcome = done.outcome == IoOutcome::Ok && io.failed() ? io.outcome : done.outcome;
    }

    void setLimits(const UfsHosts::Resolved& hosts)
    {
        IoLimits& limits = result_.log.limits;
        if (lacksRanges_)
            limits.recordRanges = "ufs:ufshcd_upiu and block:block_rq_issue";
        if (lacksOutcomes_)
            limits.recordOutcomes = "scsi:scsi_dispatch_cmd_done, or ufs:ufshcd_upiu on a kernel from 5.12";
        const std::string missing = notRecorded(trace_, {"scsi:scsi_dispatch_cmd_timeout", "ufs:ufshcd_upiu"});
        if (!missing.empty() && (!result_.log.recoveries.empty() || !result_.upiuFields.type))
            limits.whyOutcomesInferred = fmt::format("Without {}, a timeout or an abort can go unseen.", missing);
        if (hosts.inventedNames)
            limits.whyNamesInvented = "The recording does not name the host controllers, so they are numbered.";
        if (!result_.fields.type)
            limits.whyPartial = "Without ufs:ufshcd_command, times are those of the UPIUs, a few microseconds earlier.";
    }

    std::optional<std::uint16_t> unitOf(UfsHosts::SourceIndex source, const std::optional<UfsCompanion>& companion)
    {
        std::optional<UfsDeviceId>& host = hosts_.source(source).upiuHost;
        if (!host && companion && isOfType(trace_, companion->event, result_.upiuFields.type))
            host = result_.upiuFields.device(trace_.payload(companion->event));
        const auto unit = hosts_.unitOf(source, companion ? companion->lun : std::nullopt);
        evidence_.resize(hosts_.units().size());
        return unit;
    }

    [[nodiscard]] LbaLayout layoutOf(const UfsRecord& command) const
    {
        const Bytes payload = trace_.payload(command.event);
        if (result_.fields.phase.isOldStyle(payload))
            return LbaLayout::Sectors;
        const bool isRecent = result_.fields.queue(payload) || command.device.hba != 0 || command.device.sdev != 0 ||
                              !isUfsHostName(command.device.name);
        return isRecent ? LbaLayout::Blocks : LbaLayout::Either;
    }

    // The block request that the same thread issued just before the send.
    [[nodiscard]] std::optional<BlockEvent> requestOf(const Io& io) const
    {
        if (!issues_.type || !io.isSent())
            return std::nullopt;
        const auto isSendersRequestOrCommand = [&](EventIndex event) {
            return trace_.threadId(event) == trace_.threadId(io.start) &&
                   (isOfType(trace_, event, issues_.type) ||
                    (isOfType(trace_, event, result_.fields.type) &&
                     result_.fields.phase(trace_.payload(event)) == UfsPhase::Send));
        };
        const EventIndex event = findJustBefore(io.start, isSendersRequestOrCommand);
        if (event == noEvent || !isOfType(trace_, event, issues_.type))
            return std::nullopt;
        const BlockEvent request = issues_(trace_.payload(event));
        return request.kind() == io.kind ? std::optional(request) : std::nullopt;
    }

    // Takes the range from the CDB, else from the event, else from the block request.
    void locate(Io& io, RawUnits& units, const UfsRecord& command, const std::optional<UfsCompanion>& companion) const
    {
        if (command.bytes > 0)
            io.size = command.bytes;
        if (io.transfers() && companion && companion->range) {
            io.offset = companion->range->lba;
            units = {RawUnits::Offset::Block, command.bytes == 0};
            if (units.sizeInBlocks)
                io.size = companion->range->blocks;
            return;
        }
        const bool hasRange = command.bytes > 0 && (isRealLba(command.lba) || command.lba == 0);
        if (const auto request = hasRange ? std::nullopt : requestOf(io)) {
            io.offset = request->offset();
            io.size = request->size();
        } else if (hasRange || (io.transfers() && isRealLba(command.lba))) {
            io.offset = command.lba;
            units.offset = RawUnits::Offset::Lba;
        }
    }

    void gatherEvidence(const Io& io, const UfsRecord& command, const std::optional<UfsCompanion>& companion)
    {
        LbaEvidence& evidence = evidence_[io.unit];
        const bool isPlain = command.opcode == scsi::read10 || command.opcode == scsi::write10;
        if (!isPlain || command.bytes == 0 || !evidence.wantsCdb())
            return;
        if (companion && companion->range)
            evidence.addCdb(command.lba, command.bytes, companion->range->lba, companion->range->blocks);
        if (!isRealLba(command.lba) || !evidence.wantsRequest())
            return;
        if (io.isSent())
            evidence.addCommand(command.lba, command.bytes);
        if (const auto request = requestOf(io); request && request->size() == command.bytes)
            evidence.addRequest(command.lba, request->sector);
    }

    std::vector<LbaEvidence::Verdict> decideUnits(Context& context)
    {
        IoLog& log = result_.log;
        std::vector<LbaEvidence> ofHost(log.devices.size());
        for (std::size_t unit = 0; unit < evidence_.size(); ++unit)
            ofHost[log.deviceOfUnit[unit]].merge(evidence_[unit]);

        std::vector<bool> hasRanges(evidence_.size());
        for (const Io& io : rows_) {
            if (io.offset != Io::noOffset)
                hasRanges[io.unit] = true;
        }

        std::vector<LbaEvidence::Verdict> verdicts;
        std::set<std::pair<std::uint16_t, LbaEvidence::Verdict>> reported;
        for (std::size_t unit = 0; unit < evidence_.size(); ++unit) {
            const std::uint16_t host = log.deviceOfUnit[unit];
            verdicts.push_back(evidence_[unit].decide(ofHost[host], layout_, trace_.info().kernel));
            if (result_.fields.type && hasRanges[unit] && verdicts.back().isDoubtful())
                log.limits.whyRangesInferred = "The unit of lba is uncertain: record ufs:ufshcd_upiu.";
            if (result_.fields.type && hasRanges[unit] && reported.emplace(host, verdicts.back()).second)
                context.addProblem(verdicts.back().problem(log.devices[host].name));
        }
        return verdicts;
    }

    // Turns ranges into bytes, and opcodes into categories.
    void convertRows(const std::vector<LbaEvidence::Verdict>& verdicts, const Job& job)
    {
        std::array<std::uint16_t, UfsRecord::noOpcode + 1> categoryOf{};
        for (std::uint16_t code = 0; code <= UfsRecord::noOpcode; ++code) {
            if (!seenOpcodes_[code])
                continue;
            const auto opcode =
                code < UfsRecord::noOpcode ? std::optional(static_cast<std::uint8_t>(code)) : std::nullopt;
            categoryOf[code] = static_cast<std::uint16_t>(result_.opcodes.size());
            result_.opcodes.push_back(opcode);
            result_.log.categories.push_back(opcode
                                                 ? Category{scsi::opcodeName(*opcode), colorOf(scsi::kindOf(*opcode))}
                                                 : Category{"UNKNOWN", palette::other});
        }
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            checkStopAt(job, row);
            Io& io = rows_[row];
            const RawUnits units = rawUnits_[row];
            const LbaEvidence::Verdict& verdict = verdicts[io.unit];
            io.category = categoryOf[io.category];
            if (units.offset != RawUnits::Offset::Byte) {
                const bool isLba = units.offset == RawUnits::Offset::Lba;
                io.offset = blocksToBytes(io.offset, isLba ? verdict.lbaBytes : verdict.blockBytes);
            }
            if (units.sizeInBlocks)
                io.size = blocksToBytes(io.size, verdict.blockBytes);
            lacksRanges_ = lacksRanges_ || (io.isData() && !io.hasRange());
            lacksOutcomes_ = lacksOutcomes_ || (io.end != noEvent && io.outcome == IoOutcome::Unknown);
        }
    }

    void reportProblems(Context& context, bool assumedOneHost) const
    {
        if (auto problem = result_.log.unpairedProblem("ufs_unpaired", "UFS command"))
            context.addProblem(std::move(*problem));
        if (!result_.fields.type && !rows_.empty()) {
            context.addProblem(
                {.kind = "ufs_from_upius",
                 .severity = Severity::Note,
                 .message = fmt::format("The recording has no ufshcd_command, so commands come from their "
                                        "UPIUs. Blocks are assumed to be {} bytes.",
                                        assumedBlockBytes)});
        }
        if (assumedOneHost) {
            context.addProblem({.kind = "ufs_host_assumed",
                                .severity = Severity::Note,
                                .message = "UFS commands do not name their host controller here, so they are taken to "
                                           "share one, as on a phone. Record ufs:ufshcd_upiu too and it is known."});
        }
        if (skipped_ > 0) {
            context.addProblem(
                {.kind = "ufs_not_understood",
                 .count = skipped_,
                 .message = fmt::format("The UFS tables and lanes leave out {} with no tag, an unknown "
                                        "phase, or a device past the first {}. The event table has them.",
                                        counted(skipped_, "ufshcd_command event"), IoLog::unitLimit)});
        }
    }

    const Trace& trace_;
    UfsCommands& result_;
    BigVector<Io>& rows_;  // Until convertRows, a category is the opcode.
    BigVector<RawUnits> rawUnits_;
    UfsCompanions companions_;
    Gaps gaps_;
    std::vector<Completion> latestByCpu_;
    BlockEventFields issues_;
    UfsHosts hosts_;
    std::vector<OpenTags> open_;         // By tag space.
    std::vector<LbaEvidence> evidence_;  // By unit.
    std::array<bool, UfsRecord::noOpcode + 1> seenOpcodes_{};
    LbaLayout layout_ = LbaLayout::Either;
    bool lacksRanges_ = false;
    bool lacksOutcomes_ = false;
    std::uint64_t skipped_ = 0;
};

}  // namespace

UfsCommands UfsCommands::compute(Context& context)
{
    const Trace& trace = context.trace;
    UfsCommands result{
        UfsCommandFields(trace), UpiuFields(trace), {.trace = &trace, .name = tableName, .noun = "command"}};
    if (!result.rowType())
        return result;

    result.log.errorText = [](const Io& io) {
        return io.status == 0 ? " in the host controller or the device" : ScsiResult{.status = io.status}.errorText();
    };
    const auto pair = [&] {
        const UfsDecoder decoder(trace);
        UfsPairing pairing(trace, result);
        decodeInOrder<UfsRecord>(
            trace, {result.fields.type, result.upiuFields.type, decoder.dispatchType(), decoder.doneType()},
            context.job,
            [&decoder, latestName = Bytes()](EventIndex event, UfsRecord& record) mutable {
                decoder.decode(event, record);
                shareName(record.device.name, latestName);
            },
            [&](const UfsRecord& record) { pairing.consume(record); });
        pairing.finish(context);
    };
    cached(context, tableName, pair, result.log, result.opcodes, result.luns, result.managementEvents);
    return result;
}

}  // namespace tracelane
