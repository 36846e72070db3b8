#include "core/analysis/nvme/nvme_events.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <fmt/format.h>

namespace tracelane {
namespace {

struct NvmeOpcode {
    NvmeCode code;
    std::string_view kernelName;  // After "nvme_cmd_" or "nvme_admin_".
    IoKind kind = IoKind::Other;
};

constexpr auto nvmeOpcodes = std::to_array<NvmeOpcode>({
    {0x02, "read", IoKind::Read},
    {0x01, "write", IoKind::Write},
    {0x00, "flush", IoKind::Flush},
    {0x09, "dsm", IoKind::Discard},
    {0x7d, "zone_append", IoKind::Write},
    {0x04, "write_uncor"},
    {0x05, "compare"},
    {0x08, "write_zeroes"},
    {0x0c, "verify"},
    {0x0d, "resv_register"},
    {0x0e, "resv_report"},
    {0x11, "resv_acquire"},
    {0x15, "resv_release"},
    {0x79, "zone_mgmt_send"},
    {0x7a, "zone_mgmt_recv"},
    {0x100, "delete_sq"},
    {0x101, "create_sq"},
    {0x102, "get_log_page"},
    {0x104, "delete_cq"},
    {0x105, "create_cq"},
    {0x106, "identify"},
    {nvme::abortCommand, "abort_cmd"},
    {0x109, "set_features"},
    {0x10a, "get_features"},
    {0x10c, "async_event"},
    {0x10d, "ns_mgmt"},
    {0x110, "activate_fw"},
    {0x111, "download_fw"},
    {0x114, "dev_self_test"},
    {0x115, "ns_attach"},
    {0x118, "keep_alive"},
    {0x119, "directive_send"},
    {0x11a, "directive_recv"},
    {0x17c, "dbbuf"},
    {0x180, "format_nvm"},
    {0x181, "security_send"},
    {0x182, "security_recv"},
    {0x184, "sanitize_nvm"},
    {0x186, "get_lba_status"},
});

constexpr std::uint16_t abortRequested = 0x007;
constexpr std::uint16_t queueDeleted = 0x008;
constexpr std::uint16_t cancelledByHost = 0x371;

const NvmeOpcode* findNvmeOpcode(NvmeCode code)
{
    const auto found = std::ranges::find(nvmeOpcodes, code, &NvmeOpcode::code);
    return found == nvmeOpcodes.end() ? nullptr : &*found;
}

// The kernel prints an opcode that has no name in hex.
NvmeCode codeOfText(Bytes text, NvmeCode base)
{
    if (std::uint8_t opcode = 0; text.starts_with("0x"))
        return std::from_chars(text.data() + 2, text.data() + text.size(), opcode, 16).ec == std::errc()
                   ? static_cast<NvmeCode>(base + opcode)
                   : nvme::unknownCode;
    const std::string_view prefix = base == nvme::adminCode ? "nvme_admin_" : "nvme_cmd_";
    const auto found = std::ranges::find(nvmeOpcodes, text.starts_with(prefix) ? text.substr(prefix.size()) : Bytes(),
                                         &NvmeOpcode::kernelName);
    return found == nvmeOpcodes.end() ? nvme::unknownCode : found->code;
}

}  // namespace

std::string nvme::nameOf(NvmeCode code)
{
    const NvmeOpcode* known = findNvmeOpcode(code);
    if (!known)
        return code == unknownCode ? "UNKNOWN"
                                   : fmt::format("{}{:#04x}", code >= adminCode ? "admin " : "", code % adminCode);
    std::string name(known->kernelName);
    std::ranges::transform(name, name.begin(),
                           [](char letter) { return letter == '_' ? letter : static_cast<char>(letter - 'a' + 'A'); });
    return name;
}

IoKind nvme::kindOf(NvmeCode code)
{
    const NvmeOpcode* known = findNvmeOpcode(code);
    return known ? known->kind : IoKind::Other;
}

const SymbolTable& nvme::statuses()
{
    static const SymbolTable table{{
        {0x000, "SUCCESS"},
        {0x001, "INVALID_OPCODE"},
        {0x002, "INVALID_FIELD"},
        {0x004, "DATA_TRANSFER_ERROR"},
        {0x005, "POWER_LOSS"},
        {0x006, "INTERNAL_ERROR"},
        {abortRequested, "ABORT_REQUESTED"},
        {queueDeleted, "QUEUE_DELETED"},
        {0x00b, "INVALID_NAMESPACE"},
        {0x080, "LBA_OUT_OF_RANGE"},
        {0x081, "CAPACITY_EXCEEDED"},
        {0x082, "NAMESPACE_NOT_READY"},
        {0x109, "INVALID_LOG_PAGE"},
        {0x280, "WRITE_FAULT"},
        {0x281, "UNRECOVERED_READ_ERROR"},
        {0x285, "COMPARE_FAILED"},
        {0x286, "ACCESS_DENIED"},
        {0x370, "HOST_PATH_ERROR"},
        {cancelledByHost, "CANCELLED_BY_HOST"},
    }};
    return table;
}

void NvmeFields::decodeAddress(Bytes payload, NvmeRecord& record) const
{
    const auto queueId = queue(payload);
    const auto id = commandId(payload);
    record.isWhole = queueId && id;
    record.controller = static_cast<std::uint32_t>(controller(payload).value_or(0));
    record.queue = static_cast<std::uint32_t>(queueId.value_or(0));
    record.commandId = static_cast<std::uint32_t>(id.value_or(0));
}

void NvmeFields::decodeSetup(Bytes payload, NvmeRecord& record) const
{
    decodeAddress(payload, record);
    record.isSetup = true;
    record.space = static_cast<std::uint32_t>(space(payload).value_or(0));

    // Before 4.19 admin commands had an event of their own, and no controller was named.
    const NvmeCode base = record.queue == 0 && controller(payload) ? nvme::adminCode : 0;
    const auto number = opcode(payload);
    record.code = number ? static_cast<NvmeCode>(base + (*number & 0xff)) : codeOfText(opcodeText(payload), base);

    const Bytes bytes = words ? words->data(payload).value_or(Bytes()) : Bytes();
    constexpr std::size_t rangeBytes = 10;
    const IoKind kind = nvme::kindOf(record.code);
    if (record.code == nvme::abortCommand && bytes.size() >= rangeBytes) {
        record.abortTarget = ByteReader(bytes).u32();
    } else if (kind != IoKind::Read && kind != IoKind::Write) {
        return;
    } else if (bytes.size() >= rangeBytes) {
        ByteReader reader(bytes);
        record.firstBlock = reader.u64();
        record.blocks = reader.u16() + 1U;
    } else if (const auto last = lastBlockIndex(payload)) {
        record.firstBlock = firstBlock(payload).value_or(Io::noOffset);
        record.blocks = static_cast<std::uint16_t>(*last) + 1U;
    }
}

std::optional<std::uint16_t> NvmeFields::statusOf(Bytes payload) const
{
    const auto value = status(payload);
    return value ? std::optional(static_cast<std::uint16_t>(*value & 0x7ff)) : std::nullopt;
}

void NvmeFields::decodeCompletion(Bytes payload, NvmeRecord& record) const
{
    decodeAddress(payload, record);
    if (const auto code = statusOf(payload)) {
        record.outcome = *code == 0                                          ? IoOutcome::Ok
                         : *code == abortRequested                           ? IoOutcome::Aborted
                         : *code == cancelledByHost || *code == queueDeleted ? IoOutcome::Reset
                                                                             : IoOutcome::Error;
    }
}

}  // namespace tracelane
