#include "core/analysis/ufs/ufs_details.h"

#include "core/analysis/scsi/scsi_standard.h"
#include "core/analysis/ufs/standard_names.h"
#include "core/analysis/ufs/ufs_activity.h"
#include "core/analysis/ufs/ufs_commands.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

std::string namedValue(const SymbolTable& names, std::uint64_t value)
{
    const std::string name = names.nameOf(value);
    return name.empty() ? fmt::format("{:#04x}", value) : fmt::format("{} ({:#04x})", name, value);
}

// Builds the node of one byte array. Parts that the recording cut off are left out.
class ArrayNode {
public:
    ArrayNode(std::string name, const ByteArrayField& field, Bytes payload) : bytes_(field(payload).bytes)
    {
        node.name = std::move(name);
        node.bytes = field.field() ? field.field()->range(payload) : std::nullopt;
    }

    [[nodiscard]] Bytes bytes() const { return bytes_; }
    [[nodiscard]] std::optional<std::uint64_t> at(ByteRange where) const { return scsi::bigEndian(bytes_, where); }

    template <typename Show>
    void add(std::string name, ByteRange where, Show show)
    {
        if (const auto value = at(where))
            node.children.push_back(
                {std::move(name), show(*value), ByteRange{node.bytes->offset + where.offset, where.size}});
    }

    void number(std::string name, ByteRange where)
    {
        add(std::move(name), where, [](std::uint64_t value) { return std::to_string(value); });
    }

    void named(std::string name, ByteRange where, const SymbolTable& names, std::uint64_t mask = UINT64_MAX)
    {
        add(std::move(name), where, [&](std::uint64_t value) { return namedValue(names, value & mask); });
    }

    Detail node;

private:
    Bytes bytes_;
};

enum class UpiuKind : std::uint8_t { Command, Query, Task, Other };

UpiuKind upiuKindOf(std::optional<std::uint64_t> transaction, UfsPhase phase)
{
    if (phase >= UfsPhase::QuerySend && phase <= UfsPhase::QueryFailed)
        return UpiuKind::Query;
    if (phase >= UfsPhase::TaskSend && phase <= UfsPhase::TaskFailed)
        return UpiuKind::Task;
    return (transaction.value_or(1) & 0x1f) == 1 ? UpiuKind::Command : UpiuKind::Other;
}

std::string upiuFlagsText(std::uint64_t flags, bool isResponse)
{
    static const SymbolTable ofRequest{.entries = {{0x40, "read"},
                                                   {0x20, "write"},
                                                   {0x04, "high priority"},
                                                   {0x01, "ordered"},
                                                   {0x02, "head of queue"}},
                                       .isFlags = true,
                                       .separator = ", "};
    static const SymbolTable ofResponse{
        .entries = {{0x40, "overflow"}, {0x20, "underflow"}}, .isFlags = true, .separator = ", "};
    return flags == 0 ? "none" : namedValue(isResponse ? ofResponse : ofRequest, flags);
}

void decodeUpiuHeader(ArrayNode& header, UpiuKind kind, bool isResponse)
{
    static const SymbolTable queryFunctions{{{0x01, "read"}, {0x81, "write"}}};
    header.named("Type", {0, 1}, ufs_names::transactions(), 0x3f);
    header.add("Flags", {1, 1}, [&](std::uint64_t flags) { return upiuFlagsText(flags, isResponse); });
    if (kind != UpiuKind::Query) {
        header.add("LUN", {UpiuFields::lunByte, 1}, [](std::uint64_t lun) {
            return lun < 0x80 ? std::to_string(lun) : namedValue(ufs_names::wellKnownLuns(), lun);
        });
    }
    header.number("Tag", {UpiuFields::tagByte, 1});
    if (kind == UpiuKind::Query || (kind == UpiuKind::Task && !isResponse))
        header.named("Function", {5, 1}, kind == UpiuKind::Query ? queryFunctions : ufs_names::taskFunctions());
    if (isResponse) {
        header.named("Response", {UpiuFields::responseByte, 1}, ufs_names::responses());
        if (kind == UpiuKind::Command)
            header.named("Status", {UpiuFields::statusByte, 1}, scsi::statuses());
        header.add("Exception event", {9, 1}, [](std::uint64_t bits) { return (bits & 1) != 0 ? "pending" : "none"; });
    }
    header.number("Data segment length", {10, 2});
}

void decodeCdb(ArrayNode& cdb)
{
    static const SymbolTable flags{.entries = {{0x08, "FUA"}, {0x10, "DPO"}}, .isFlags = true, .separator = ", "};
    static const SymbolTable conditions{
        {{0x10, "active"}, {0x20, "sleep"}, {0x30, "power down"}, {0x40, "deep sleep"}}};
    static const SymbolTable protocols{{{0xec, "RPMB"}}};
    if (!cdb.at({0, 1}))
        return;
    const auto opcode = static_cast<std::uint8_t>(*cdb.at({0, 1}));
    cdb.node.value = scsi::opcodeName(opcode);
    cdb.named("Opcode", {0, 1}, scsi::opcodes());

    if (const auto range = scsi::rangeOf(cdb.bytes())) {
        const scsi::RangeLayout layout = *scsi::rangeLayout(opcode);
        const IoKind kind = scsi::kindOf(opcode);
        const bool hasFlags = (kind == IoKind::Read || kind == IoKind::Write) && layout.blocks.size > 1;
        if (hasFlags)
            cdb.add("Flags", {1, 1}, [](std::uint64_t bits) { return bits == 0 ? "none" : namedValue(flags, bits); });
        cdb.add("LBA", layout.lba, [&](std::uint64_t) { return std::to_string(range->lba); });
        cdb.add("Blocks", layout.blocks, [&](std::uint64_t) {
            return range->blocks == 0 && kind == IoKind::Flush ? "0 (to the end)" : std::to_string(range->blocks);
        });
        if (hasFlags)
            cdb.number("Group", {layout.blocks.size == 2 ? 6U : 14U, 1});
    } else if (opcode == scsi::unmap) {
        cdb.number("Parameter list length", {7, 2});
    } else if (opcode == 0x1b) {
        cdb.named("Power condition", {4, 1}, conditions, 0xf0);
    } else if (opcode == 0xa2 || opcode == 0xb5) {
        cdb.named("Protocol", {1, 1}, protocols);
        cdb.number("Length", {6, 4});
    } else if (opcode == 0x3b || opcode == 0x3c) {
        cdb.number("Mode", {1, 1});
        cdb.number("Buffer", {2, 1});
        cdb.number("Offset", {3, 3});
        cdb.number("Length", {6, 3});
    }
}

void decodeQuery(ArrayNode& query, bool isResponse)
{
    constexpr std::uint8_t readAttribute = 3;
    constexpr std::uint8_t writeAttribute = 4;
    constexpr std::uint8_t timestampIdn = 0x30;
    const auto opcode = static_cast<std::uint8_t>(query.at({0, 1}).value_or(0));
    const auto idn = static_cast<std::uint8_t>(query.at({1, 1}).value_or(0));
    query.node.value = queryName(query.bytes());
    query.named("Opcode", {0, 1}, ufs_names::queryOpcodes());
    query.named("IDN", {1, 1}, ufs_names::idns(opcode));
    query.number("Index", {2, 1});
    query.number("Selector", {3, 1});
    if (opcode < readAttribute) {
        query.number("Length", {6, 2});
    } else if (opcode > writeAttribute) {
        if (isResponse)
            query.add("Value", {11, 1}, [](std::uint64_t bits) { return (bits & 1) != 0 ? "set" : "clear"; });
    } else if (isResponse || opcode == writeAttribute) {
        const SymbolTable& names = ufs_names::attributeValues(idn);
        if (names.empty())
            query.number("Value", idn == timestampIdn ? ByteRange{4, 8} : ByteRange{8, 4});
        else
            query.named("Value", {8, 4}, names);
    }
}

Detail decodeUpiu(const UpiuFields& fields, Bytes payload)
{
    ArrayNode header("Header", fields.header, payload);
    const auto transaction = header.at({0, 1});
    const UpiuKind kind = upiuKindOf(transaction, fields.phase(payload));
    // Older kernels repeat the request on completion, so only the header tells.
    const bool isResponse = (transaction.value_or(0) & 0x20) != 0;
    decodeUpiuHeader(header, kind, isResponse);

    ArrayNode body(kind == UpiuKind::Query ? "Query" : kind == UpiuKind::Task ? "Task" : "CDB", fields.body, payload);
    if (kind == UpiuKind::Command) {
        decodeCdb(body);
    } else if (kind == UpiuKind::Query) {
        decodeQuery(body, isResponse);
    } else if (kind == UpiuKind::Task && isResponse) {
        body.named("Service response", {3, 1}, ufs_names::taskResponses());
    } else if (kind == UpiuKind::Task) {
        body.number("LUN", {0, 4});
        body.number("Target tag", {4, 4});
    }

    Detail upiu{"UPIU", transaction ? ufs_names::nameOrHex(ufs_names::transactions(), *transaction & 0x3f) : ""};
    for (ArrayNode* part : {&header, &body}) {
        if (!part->node.children.empty())
            upiu.children.push_back(std::move(part->node));
    }
    return upiu;
}

// A completion's command is read back from a register, and may be 0: `request` has the real one.
Detail decodeUic(const UicFields& fields, Bytes payload, Bytes request)
{
    constexpr std::uint64_t powerModeAttribute = 0x1571;
    const bool isCompletion = fields.phase(payload) != UfsPhase::Send;
    const std::uint64_t command = fields.command(request).value_or(0);
    const std::uint64_t attribute = fields.attribute(request).value_or(0);
    Detail uic{"UIC command", fields.describe(request)};
    const auto add = [&](const char* name, const NumberField& field, std::string value) {
        if (field(payload))
            uic.children.push_back({name, std::move(value), field.field()->range(payload)});
    };

    add("Command", fields.command, namedValue(ufs_names::uicCommands(), command));
    if (UicFields::hasAttribute(command)) {
        const std::uint64_t value = fields.value(payload).value_or(0);
        add("Attribute", fields.attribute, namedValue(ufs_names::uicAttributes(), attribute >> 16));
        add("Selector", fields.attribute, std::to_string(attribute & 0xffff));
        if (isCompletion || command % 2 == 0) {
            add("Value", fields.value,
                attribute >> 16 != powerModeAttribute
                    ? std::to_string(value)
                    : fmt::format("RX {}, TX {}", ufs_names::nameOrHex(ufs_names::powerModes(), value >> 4 & 0xf),
                                  ufs_names::nameOrHex(ufs_names::powerModes(), value & 0xf)));
        }
    }
    if (isCompletion) {
        const std::uint64_t result = fields.result(payload).value_or(0) & 0xff;
        add("Result", fields.result, result == 0 ? "success" : fmt::format("error {:#04x}", result));
    }
    return uic;
}

std::optional<Detail> decodeUfsEvent(Context& context, EventIndex event)
{
    const Trace& trace = context.trace;
    const Bytes payload = trace.payload(event);
    if (const UpiuFields upiu(trace); isOfType(trace, event, upiu.type))
        return decodeUpiu(upiu, payload);
    const UicFields uic(trace);
    if (!isOfType(trace, event, uic.type))
        return std::nullopt;
    const auto& management = context.get<UfsManagement>();
    const Row row = management.rowOf(event);
    return decodeUic(uic, payload, trace.payload(row == noRow ? event : management.rows[row].firstEvent()));
}

// Recursive: three levels.
void forgetByteRanges(Detail& detail)
{
    detail.bytes.reset();
    for (Detail& child : detail.children)
        forgetByteRanges(child);
}

}  // namespace

std::vector<Detail> describeUfsItem(Context& context, Item item)
{
    const bool isEvent = item.table->eventsOf != nullptr;
    if (!isEvent && item.table->name != UfsCommands::tableName && item.table->name != UfsManagement::tableName)
        return {};
    std::vector<Detail> details;
    for (const EventIndex event : isEvent ? std::vector{item.row} : item.table->events(item.row)) {
        if (auto detail = decodeUfsEvent(context, event)) {
            if (!isEvent)
                forgetByteRanges(*detail);
            details.push_back(std::move(*detail));
        }
    }
    return details;
}

}  // namespace tracelane
