#pragma once

#include "core/analysis/device/io_log.h"

namespace tracelane::scsi {

inline constexpr std::uint8_t read10 = 0x28;
inline constexpr std::uint8_t write10 = 0x2a;
inline constexpr std::uint8_t unmap = 0x42;
inline constexpr std::uint8_t hpbRead = 0xf8;  // UFS's Host Performance Booster sends the map entry with the read.

[[nodiscard]] const SymbolTable& opcodes();
[[nodiscard]] const SymbolTable& statuses();
[[nodiscard]] std::string opcodeName(std::uint8_t opcode);  // "READ_10", or "0xc0" for one with no name.
[[nodiscard]] bool isGood(std::uint8_t status);
[[nodiscard]] IoKind kindOf(std::uint8_t opcode);

// Where a CDB holds its range.
struct RangeLayout {
    ByteRange lba;
    ByteRange blocks;
};
[[nodiscard]] std::optional<RangeLayout> rangeLayout(std::uint8_t opcode);

struct BlockRange {
    std::uint64_t lba = 0;
    std::uint32_t blocks = 0;
};

// None if the command has no range, or if `cdb` stops short of it.
[[nodiscard]] std::optional<BlockRange> rangeOf(Bytes cdb);

[[nodiscard]] std::optional<std::uint64_t> bigEndian(Bytes bytes, ByteRange where);

// The kernel numbers the well-known logical units from 0xc100, and a UPIU from 0x80.
[[nodiscard]] constexpr std::uint8_t upiuLun(std::uint64_t kernelLun)
{
    return static_cast<std::uint8_t>((kernelLun & 0x7f) | ((kernelLun & 0xff00) == 0xc100 ? 0x80 : 0));
}

}  // namespace tracelane::scsi
