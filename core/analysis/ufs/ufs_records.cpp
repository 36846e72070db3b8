#include "core/analysis/ufs/ufs_records.h"

#include <utility>

namespace tracelane {
namespace {

void readCdb(const ByteArrayField::Known& cdb, UfsCompanion& companion)
{
    companion.opcode = cdb[0];
    companion.range = scsi::rangeOf(cdb.bytes);
}

}  // namespace

UfsDecoder::UfsDecoder(const Trace& trace)
    : trace_(trace), command_(trace), upiu_(trace), dispatch_(trace, "scsi:scsi_dispatch_cmd_start"),
      done_(trace, "scsi:scsi_dispatch_cmd_done")
{
}

[[gnu::flatten]] void UfsDecoder::decode(EventIndex event, UfsRecord& record) const
{
    const Bytes payload = trace_.payload(event);
    record.event = record.companion.event = event;
    if (isOfType(trace_, event, command_.type)) {
        decodeCommand(payload, record);
    } else if (isOfType(trace_, event, upiu_.type)) {
        decodeUpiu(payload, record);
    } else if (isOfType(trace_, event, done_.type)) {
        decodeDone(payload, record);
    } else {
        record.kind = UfsRecord::Kind::Dispatch;
        if (const auto lun = dispatch_.lun(payload))
            record.companion.lun = scsi::upiuLun(*lun);
        readCdb(dispatch_.cdb(payload), record.companion);
    }
}

void UfsDecoder::decodeCommand(Bytes payload, UfsRecord& record) const
{
    const auto tag = command_.tag(payload);
    record.phase = tag ? command_.phase(payload) : UfsPhase::Unknown;
    record.tag = static_cast<std::uint32_t>(tag.value_or(0));
    record.device = command_.device(payload);
    record.lba = command_.lba(payload).value_or(UfsRecord::noLba);
    if (const auto opcode = command_.opcode(payload))
        record.opcode = static_cast<std::uint8_t>(*opcode);

    // The field is signed in most kernels and holds -1 for "none", but a discard of 2 GiB or more is negative too.
    const auto bytes = static_cast<std::uint32_t>(command_.length(payload).value_or(0));
    const bool isLength = bytes <= INT32_MAX || (record.opcode == scsi::unmap && bytes != UINT32_MAX);
    record.bytes = isLength ? bytes : 0;
}

void UfsDecoder::decodeDone(Bytes payload, UfsRecord& record) const
{
    record.kind = UfsRecord::Kind::Done;
    record.companion.opcode = done_.cdb(payload)[0];
    if (const auto tag = done_.tagOf(payload))
        record.companion.tag = static_cast<std::uint8_t>(*tag);
    if (const auto result = done_.resultOf(payload)) {
        record.companion.status = result->status;
        record.companion.outcome = result->outcome();
    }
}

void UfsDecoder::decodeUpiu(Bytes payload, UfsRecord& record) const
{
    constexpr std::uint8_t responseUpiu = 0x21;
    const ByteArrayField::Known header = upiu_.header(payload);
    UfsCompanion& upiu = record.companion;
    record.kind = UfsRecord::Kind::Upiu;
    record.phase = upiu_.phase(payload);
    upiu.tag = header[UpiuFields::tagByte];
    upiu.lun = header[UpiuFields::lunByte];
    readCdb(upiu_.body(payload), upiu);

    if (!command_.type && record.phase <= UfsPhase::Complete) {
        const bool isScsi = (header[0].value_or(0) & 0x1f) == 1 && upiu.tag;
        record.kind = isScsi ? UfsRecord::Kind::UpiuAlone : UfsRecord::Kind::Upiu;
        record.tag = upiu.tag.value_or(0);
        record.opcode = upiu.opcode ? *upiu.opcode : UfsRecord::noOpcode;
        record.lba = upiu.range ? upiu.range->lba : UfsRecord::noLba;
        record.device = upiu_.device(payload);
    }

    // Older kernels repeat the request's header on completion.
    if ((header[0].value_or(0) & 0x3f) == responseUpiu) {
        upiu.status = header[UpiuFields::statusByte];
        if (header[UpiuFields::responseByte].value_or(0) != 0)
            upiu.outcome = IoOutcome::Error;
        else if (upiu.status)
            upiu.outcome = scsi::isGood(*upiu.status) ? IoOutcome::Ok : IoOutcome::Error;
    }
}

UfsCompanions::OnCpu& UfsCompanions::onCpuOf(EventIndex event)
{
    const std::size_t slot = trace_.cpu(event) == noCpu ? 0 : trace_.cpu(event) + std::size_t{1};
    if (slot >= cpus_.size())
        cpus_.resize(slot + 1);
    return cpus_[slot];
}

void UfsCompanions::add(const UfsRecord& record)
{
    OnCpu& cpu = onCpuOf(record.event);
    if (record.kind == UfsRecord::Kind::Dispatch) {
        cpu.dispatch = record.companion;
    } else if (record.phase == UfsPhase::Complete) {
        cpu.upius[1] = record.companion;
    } else if (record.phase == UfsPhase::Send) {
        cpu.upius[0] = record.companion;
        if (record.companion.tag)
            sendsByTag_[*record.companion.tag] = record.companion;
    }
}

bool UfsCompanions::fits(const UfsCompanion& companion, const UfsRecord& command) const
{
    const auto tag = static_cast<std::uint8_t>(command.tag);
    if (companion.event == noEvent || companion.tag.value_or(tag) != tag)
        return false;
    if (companion.opcode && command.opcode != UfsRecord::noOpcode && *companion.opcode != command.opcode)
        return false;
    return trace_.losses().empty() ||
           !gaps_.firstOn(trace_.cpu(companion.event), {trace_.time(companion.event), trace_.time(command.event)});
}

std::optional<UfsCompanion> UfsCompanions::take(const UfsRecord& command)
{
    OnCpu& cpu = onCpuOf(command.event);
    const auto claim = [](UfsCompanion& held) {
        const UfsCompanion taken = held;
        held.event = noEvent;
        return std::optional(taken);
    };
    if (command.phase == UfsPhase::Complete)
        return fits(cpu.upius[1], command) ? claim(cpu.upius[1]) : std::nullopt;

    const auto isSenders = [&](const UfsCompanion& held) {
        return fits(held, command) && trace_.threadId(held.event) == trace_.threadId(command.event);
    };
    UfsCompanion& byTag = sendsByTag_[static_cast<std::uint8_t>(command.tag)];
    std::optional<UfsCompanion> found;
    if (fits(cpu.upius[0], command))
        found = claim(cpu.upius[0]);
    else if (isSenders(byTag))
        found = byTag;
    if (found && found->event == byTag.event)
        byTag.event = noEvent;

    if (isSenders(cpu.dispatch)) {
        const auto dispatch = claim(cpu.dispatch);
        if (!found)
            return dispatch;
        found->range = found->range ? found->range : dispatch->range;
        found->lun = found->lun ? found->lun : dispatch->lun;
    }
    return found;
}

}  // namespace tracelane
