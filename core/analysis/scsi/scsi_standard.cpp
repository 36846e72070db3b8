#include "core/analysis/scsi/scsi_standard.h"

#include <fmt/format.h>

namespace tracelane::scsi {

const SymbolTable& opcodes()
{
    static const SymbolTable table{{
        {0x00, "TEST_UNIT_READY"},
        {0x03, "REQUEST_SENSE"},
        {0x04, "FORMAT_UNIT"},
        {0x08, "READ_6"},
        {0x0a, "WRITE_6"},
        {0x12, "INQUIRY"},
        {0x1a, "MODE_SENSE_6"},
        {0x1b, "START_STOP_UNIT"},
        {0x1d, "SEND_DIAGNOSTIC"},
        {0x25, "READ_CAPACITY_10"},
        {0x28, "READ_10"},
        {0x2a, "WRITE_10"},
        {0x2f, "VERIFY_10"},
        {0x34, "PRE_FETCH_10"},
        {0x35, "SYNCHRONIZE_CACHE"},
        {0x3b, "WRITE_BUFFER"},
        {0x3c, "READ_BUFFER"},
        {0x42, "UNMAP"},
        {0x55, "MODE_SELECT_10"},
        {0x5a, "MODE_SENSE_10"},
        {0x88, "READ_16"},
        {0x8a, "WRITE_16"},
        {0x90, "PRE_FETCH_16"},
        {0x91, "SYNCHRONIZE_CACHE_16"},
        {0x94, "ZBC_OUT"},
        {0x95, "ZBC_IN"},
        {0x9e, "READ_CAPACITY_16"},
        {0xa0, "REPORT_LUNS"},
        {0xa2, "SECURITY_PROTOCOL_IN"},
        {0xb5, "SECURITY_PROTOCOL_OUT"},
        {hpbRead, "HPB_READ"},
        {0xf9, "HPB_READ_BUFFER"},
        {0xfa, "HPB_WRITE_BUFFER"},
    }};
    return table;
}

const SymbolTable& statuses()
{
    static const SymbolTable table{{
        {0x00, "GOOD"},
        {0x02, "CHECK_CONDITION"},
        {0x04, "CONDITION_MET"},
        {0x08, "BUSY"},
        {0x18, "RESERVATION_CONFLICT"},
        {0x28, "TASK_SET_FULL"},
        {0x40, "TASK_ABORTED"},
    }};
    return table;
}

std::string opcodeName(std::uint8_t opcode)
{
    std::string name = opcodes().nameOf(opcode);
    return name.empty() ? fmt::format("{:#04x}", opcode) : name;
}

bool isGood(std::uint8_t status)
{
    constexpr std::uint8_t conditionMet = 0x04;
    return status == 0 || status == conditionMet;
}

IoKind kindOf(std::uint8_t opcode)
{
    switch (opcode) {
    case 0x08:
    case read10:
    case 0x88:
    case hpbRead:
        return IoKind::Read;
    case 0x0a:
    case write10:
    case 0x8a:
        return IoKind::Write;
    case 0x35:
    case 0x91:
        return IoKind::Flush;
    case unmap:
        return IoKind::Discard;
    default:
        return IoKind::Other;
    }
}

std::optional<RangeLayout> rangeLayout(std::uint8_t opcode)
{
    switch (opcode) {
    case 0x08:
    case 0x0a:
        return RangeLayout{{1, 3}, {4, 1}};
    case read10:
    case write10:
    case 0x2f:
    case 0x34:
    case 0x35:
        return RangeLayout{{2, 4}, {7, 2}};
    case 0x88:
    case 0x8a:
    case 0x90:
    case 0x91:
        return RangeLayout{{2, 8}, {10, 4}};
    case hpbRead:
        return RangeLayout{{2, 4}, {14, 1}};
    default:
        return std::nullopt;
    }
}

std::optional<std::uint64_t> bigEndian(Bytes bytes, ByteRange where)
{
    if (where.offset + where.size > bytes.size())
        return std::nullopt;
    std::uint64_t value = 0;
    for (std::uint32_t at = where.offset; at < where.offset + where.size; ++at)
        value = value << 8 | static_cast<std::uint8_t>(bytes[at]);
    return value;
}

std::optional<BlockRange> rangeOf(Bytes cdb)
{
    const auto layout = cdb.empty() ? std::nullopt : rangeLayout(static_cast<std::uint8_t>(cdb[0]));
    const auto blocks = layout ? bigEndian(cdb, layout->blocks) : std::nullopt;
    if (!blocks)
        return std::nullopt;
    const BlockRange range{*bigEndian(cdb, layout->lba), static_cast<std::uint32_t>(*blocks)};
    const bool isSixBytes = layout->lba.size == 3;
    return isSixBytes ? BlockRange{range.lba & 0x1f'ffff, range.blocks == 0 ? 256 : range.blocks} : range;
}

}  // namespace tracelane::scsi
