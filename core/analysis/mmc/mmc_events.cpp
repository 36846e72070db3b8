#include "core/analysis/mmc/mmc_events.h"

#include "core/analysis/device/command_pairing.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr MmcCode switchCommand = 6;
constexpr std::uint32_t mmcSectorBytes = 512;

// Bytes of the card's extended CSD register, which a SWITCH writes.
constexpr std::uint64_t flushCacheByte = 32;
constexpr std::uint64_t sanitizeByte = 165;

}  // namespace

std::string mmc::nameOf(MmcCode code)
{
    static const SymbolTable names{{
        {0, "GO_IDLE_STATE"},
        {1, "SEND_OP_COND"},
        {2, "ALL_SEND_CID"},
        {3, "SET_RELATIVE_ADDR"},
        {5, "SLEEP_AWAKE"},
        {switchCommand, "SWITCH"},
        {7, "SELECT_CARD"},
        {8, "SEND_EXT_CSD"},
        {9, "SEND_CSD"},
        {10, "SEND_CID"},
        {12, "STOP_TRANSMISSION"},
        {13, "SEND_STATUS"},
        {16, "SET_BLOCKLEN"},
        {17, "READ_SINGLE_BLOCK"},
        {18, "READ_MULTIPLE_BLOCK"},
        {19, "SEND_TUNING_BLOCK"},
        {21, "SEND_TUNING_BLOCK_HS200"},
        {23, "SET_BLOCK_COUNT"},
        {24, "WRITE_BLOCK"},
        {25, "WRITE_MULTIPLE_BLOCK"},
        {eraseStartSd, "ERASE_BLOCK_START"},
        {eraseEndSd, "ERASE_BLOCK_END"},
        {eraseStart, "ERASE_GROUP_START"},
        {eraseEnd, "ERASE_GROUP_END"},
        {erase, "ERASE"},
        {44, "QUEUED_TASK_PARAMS"},
        {45, "QUEUED_TASK_ADDRESS"},
        {46, "EXECUTE_READ_TASK"},
        {47, "EXECUTE_WRITE_TASK"},
        {48, "CMDQ_TASK_MGMT"},
        {52, "IO_RW_DIRECT"},
        {53, "IO_RW_EXTENDED"},
        {55, "APP_CMD"},
        {flushCache, "FLUSH_CACHE"},
        {sanitize, "SANITIZE"},
        {queuedRead, "QUEUED_READ"},
        {queuedWrite, "QUEUED_WRITE"},
        {queuedTask, "QUEUED_TASK"},
    }};
    const std::string name = names.nameOf(code);
    return name.empty() ? fmt::format("CMD{}", code) : name;
}

IoKind mmc::kindOf(MmcCode code)
{
    switch (code) {
    case 17:
    case 18:
    case 46:
    case queuedRead:
        return IoKind::Read;
    case 24:
    case 25:
    case 47:
    case queuedWrite:
        return IoKind::Write;
    case flushCache:
        return IoKind::Flush;
    case erase:
        return IoKind::Discard;
    default:
        return IoKind::Other;
    }
}

MmcDecoder::MmcDecoder(const Trace& trace)
    : trace_(trace), start_{recordedType(trace, "mmc:mmc_request_start")},
      done_{recordedType(trace, "mmc:mmc_request_done")},
      old_{{{recordedType(trace, "mmc:mmc_blk_rw_start"), true, false},
            {recordedType(trace, "mmc:mmc_blk_rw_end"), false, false},
            {recordedType(trace, "mmc:mmc_blk_erase_start"), true, true},
            {recordedType(trace, "mmc:mmc_blk_erase_end"), false, true}}}
{
}

std::array<const EventType*, 6> MmcDecoder::types() const
{
    // A kernel with both kinds traces each command twice.
    if (start_.type || done_.type)
        return {start_.type, done_.type};
    return {nullptr, nullptr, old_[0].type, old_[1].type, old_[2].type, old_[3].type};
}

bool MmcDecoder::reads(EventIndex event) const
{
    return std::ranges::any_of(types(), [&](const EventType* type) { return isOfType(trace_, event, type); });
}

void MmcDecoder::decode(EventIndex event, MmcRecord& record) const
{
    const Bytes payload = trace_.payload(event);
    record.event = event;
    record.isStart = isOfType(trace_, event, start_.type);
    if (!record.isStart && !isOfType(trace_, event, done_.type)) {
        const auto isIts = [&](const OldFields& fields) { return isOfType(trace_, event, fields.type); };
        return decodeOld(*std::ranges::find_if(old_, isIts), payload, record);
    }

    // Text can hide the pointer, and then the tag tells queued tasks apart.
    const RequestFields& fields = record.isStart ? start_ : done_;
    const auto opcode = fields.opcode(payload);
    record.isWhole = opcode.has_value();
    record.code = static_cast<std::uint8_t>(opcode.value_or(0));
    record.host = fields.host(payload);
    record.id = mixedId(mixedId(std::hash<Bytes>()(record.host), fields.request(payload).value_or(0)),
                        fields.tag(payload).value_or(0) << 8 | record.code);
    if (record.isStart)
        decodeStart(payload, record);
    else
        decodeDone(event, record);
}

void MmcDecoder::decodeStart(Bytes payload, MmcRecord& record) const
{
    constexpr std::uint64_t readFlag = 0x200;
    const std::uint64_t bytes =
        (start_.blocks(payload).value_or(0) & UINT32_MAX) * (start_.blockBytes(payload).value_or(0) & UINT32_MAX);
    const auto argument = static_cast<std::uint32_t>(start_.argument(payload).value_or(0));
    const bool isQueued = record.code == 0 && bytes > 0;
    record.argument = argument;
    record.bytes = bytes > 0 && bytes < Io::noSize ? static_cast<std::uint32_t>(bytes) : Io::noSize;

    // Older kernels lack blk_addr, and commands that are passed through leave it 0.
    if (const auto sector = start_.sector(payload); sector && (*sector != 0 || isQueued))
        record.sector = static_cast<std::uint32_t>(*sector);
    if (isQueued)
        record.code = (start_.dataFlags(payload).value_or(0) & readFlag) != 0 ? mmc::queuedRead : mmc::queuedWrite;
    else if (const std::uint32_t byte = argument >> 16 & 0xff; record.code == switchCommand && bytes == 0)
        record.code = byte == flushCacheByte ? mmc::flushCache : byte == sanitizeByte ? mmc::sanitize : switchCommand;
}

void MmcDecoder::decodeDone(EventIndex event, MmcRecord& record) const
{
    constexpr std::int64_t timedOut = -110;
    const auto error = errorOf(event);
    if (error)
        record.outcome = *error == 0 ? IoOutcome::Ok : *error == timedOut ? IoOutcome::TimedOut : IoOutcome::Error;
    if (const auto bytes = done_.transferred(trace_.payload(event)).value_or(0); bytes > 0 && error == 0) {
        record.bytes = static_cast<std::uint32_t>(bytes);
        record.code = record.code == 0 ? mmc::queuedTask : record.code;
    }
}

// For an erase, `cmd` is its kind and the address always counts sectors. A sanitize comes as an erase of nothing.
void MmcDecoder::decodeOld(const OldFields& fields, Bytes payload, MmcRecord& record)
{
    const auto opcode = fields.opcode(payload);
    const auto address = fields.address(payload);
    const auto sectors = static_cast<std::uint32_t>(fields.sectors(payload).value_or(0));
    record.isStart = fields.isStart;
    record.isWhole = opcode && address;
    record.code = !fields.isErase                          ? static_cast<std::uint8_t>(opcode.value_or(0))
                  : sectors == 0 && opcode == sanitizeByte ? mmc::sanitize
                                                           : mmc::erase;
    record.id = mixedId(address.value_or(0), std::uint64_t{record.code} << 32);
    record.bytes = sectors > 0 ? blocksToBytes(sectors, mmcSectorBytes) : Io::noSize;
    (fields.isErase ? record.sector : record.argument) = static_cast<std::uint32_t>(address.value_or(0));
}

std::optional<std::int64_t> MmcDecoder::errorOf(EventIndex end) const
{
    if (end == noEvent || !isOfType(trace_, end, done_.type))
        return std::nullopt;
    std::optional<std::int64_t> found;
    for (const NumberField& field : done_.errors) {
        if (const auto error = field.withSign(trace_.payload(end)); error && found.value_or(0) == 0)
            found = error;
    }
    return found;
}

std::optional<std::int64_t> MmcDecoder::tagOf(EventIndex event) const
{
    if (isOld())
        return std::nullopt;
    return (isOfType(trace_, event, start_.type) ? start_ : done_).tag.withSign(trace_.payload(event));
}

}  // namespace tracelane
