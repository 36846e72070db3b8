#include "core/tracepoint/print/scsi_cdb.h"

#include "core/base/digits.h"
#include "core/tracepoint/print/expression.h"

#include <algorithm>

namespace tracelane::print {

namespace {

// Writes "label=value" parts from a command's big-endian fields.
class CdbText {
public:
    CdbText(std::string& out, Bytes cdb) : out_(out), cdb_(cdb) {}

    std::uint64_t at(std::size_t offset, std::size_t size = 1)
    {
        isWhole_ = isWhole_ && offset + size <= cdb_.size();
        return isWhole_ ? loadUnsigned(cdb_.substr(offset, size), ByteOrder::Big) : 0;
    }

    void word(std::string_view text) { out_ += text; }

    void part(std::string_view label, std::uint64_t value)
    {
        out_ += label;
        appendDigits(out_, value);
    }

    void transfer(std::uint64_t lba, std::uint64_t length, std::uint64_t flags)
    {
        part("lba=", lba);
        part(" txlen=", length);
        part(" protect=", flags >> 5);
    }

    // Names the service action in byte 1, and says whether it has a name.
    bool action(std::initializer_list<std::pair<std::uint64_t, std::string_view>> names)
    {
        const auto* found = std::ranges::find(names, at(1) & 0x1f, &std::pair<std::uint64_t, std::string_view>::first);
        word(found == names.end() ? "UNKNOWN" : found->second);
        return found != names.end();
    }

    [[nodiscard]] bool isWhole() const { return isWhole_; }

private:
    std::string& out_;
    Bytes cdb_;
    bool isWhole_ = true;
};

void describeLongCommand(CdbText& cdb)
{
    constexpr std::array<std::string_view, 5> names{"READ_32 ", "VERIFY_32 ", "WRITE_32 ", "", "WRITE_SAME_32 "};
    const std::uint64_t index = cdb.at(8, 2) - 9;
    if (index >= names.size() || names[index].empty()) {
        cdb.word("-");
        return;
    }
    cdb.word(names[index]);
    cdb.transfer(cdb.at(12, 8), cdb.at(28, 4), cdb.at(10));
    cdb.part(" ei_lbrt=", cdb.at(20, 4));
    if (index == 4)
        cdb.part(" unmap=", cdb.at(10) >> 3 & 1);
}

void describeServiceAction(CdbText& cdb, std::uint64_t opcode)
{
    if (opcode == 0x9e && cdb.action({{0x10, "READ_CAPACITY_16"}, {0x12, "GET_LBA_STATUS"}})) {
        cdb.part(" lba=", cdb.at(2, 8));
        cdb.part(" alloc_len=", cdb.at(10, 4));
    } else if (opcode == 0x95 && cdb.action({{0, "REPORT_ZONES"}})) {
        cdb.part(" zone=", cdb.at(2, 8));
        cdb.part(" alloc_len=", cdb.at(10, 4));
        cdb.part(" options=", cdb.at(14) & 0x3f);
        cdb.part(" partial=", cdb.at(14) >> 7);
    } else if (opcode == 0x94 &&
               cdb.action({{1, "CLOSE_ZONE"}, {2, "FINISH_ZONE"}, {3, "OPEN_ZONE"}, {4, "RESET_WRITE_POINTER"}})) {
        cdb.part(" zone=", cdb.at(2, 8));
        cdb.part(" all=", cdb.at(14) & 1);
    } else if ((opcode == 0xa3 && cdb.action({{0x05, "REPORT_IDENTIFYING_INFORMATION"},
                                              {0x0a, "REPORT_TARGET_PORT_GROUPS"},
                                              {0x0b, "REPORT_ALIASES"},
                                              {0x0c, "REPORT_SUPPORTED_OPERATION_CODES"},
                                              {0x0d, "REPORT_SUPPORTED_TASK_MANAGEMENT_FUNCTIONS"},
                                              {0x0e, "REPORT_PRIORITY"},
                                              {0x0f, "REPORT_TIMESTAMP"},
                                              {0x10, "MANAGEMENT_PROTOCOL_IN"}})) ||
               (opcode == 0xa4 && cdb.action({{0x06, "SET_IDENTIFYING_INFORMATION"},
                                              {0x0a, "SET_TARGET_PORT_GROUPS"},
                                              {0x0b, "CHANGE_ALIASES"},
                                              {0x0e, "SET_PRIORITY"},
                                              {0x0f, "SET_TIMESTAMP"},
                                              {0x10, "MANAGEMENT_PROTOCOL_OUT"}}))) {
        cdb.part(" alloc_len=", cdb.at(6, 4));
    }
}

void describeCommand(CdbText& cdb, std::uint64_t opcode)
{
    switch (opcode) {
    case 0x08:  // READ_6, WRITE_6
    case 0x0a:
        cdb.part("lba=", cdb.at(1, 3) & 0x1fffff);
        cdb.part(" txlen=", cdb.at(4) == 0 ? 256 : cdb.at(4));
        break;
    case 0x28:  // READ, WRITE, VERIFY and WRITE_SAME, in 10 bytes
    case 0x2a:
    case 0x2f:
    case 0x41:
        cdb.transfer(cdb.at(2, 4), cdb.at(7, 2), cdb.at(1));
        break;
    case 0xa8:  // in 12
    case 0xaa:
    case 0xaf:
        cdb.transfer(cdb.at(2, 4), cdb.at(6, 4), cdb.at(1));
        break;
    case 0x88:  // in 16
    case 0x8a:
    case 0x8f:
    case 0x93:
        cdb.transfer(cdb.at(2, 8), cdb.at(10, 4), cdb.at(1));
        break;
    case 0x7f:  // in 32
        describeLongCommand(cdb);
        break;
    case 0x42:  // UNMAP
        cdb.part("regions=", static_cast<std::uint32_t>(cdb.at(7, 2) - 8) / 16);
        break;
    case 0x9c:  // WRITE_ATOMIC_16
        cdb.part("lba=", cdb.at(2, 8));
        cdb.part(" txlen=", cdb.at(12, 2));
        cdb.part(" boundary_size=", cdb.at(10, 2));
        break;
    case 0x94:  // ZBC_OUT, ZBC_IN, SERVICE_ACTION_IN_16, MAINTENANCE_IN, MAINTENANCE_OUT
    case 0x95:
    case 0x9e:
    case 0xa3:
    case 0xa4:
        describeServiceAction(cdb, opcode);
        break;
    default:
        cdb.word("-");
    }
    if (opcode == 0x41 || opcode == 0x93)
        cdb.part(" unmap=", cdb.at(1) >> 3 & 1);
}

}  // namespace

bool appendScsiCommand(std::string& out, Bytes cdb)
{
    const std::size_t start = out.size();
    CdbText text(out, cdb);
    describeCommand(text, text.at(0));
    if (!text.isWhole())
        out.resize(start);
    return text.isWhole();
}

}  // namespace tracelane::print
