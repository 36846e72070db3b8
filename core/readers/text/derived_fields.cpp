#include "core/readers/text/derived_fields.h"

#include "core/readers/text/notation.h"
#include "core/tracepoint/print/kernel_constants.h"

#include <cstring>

namespace tracelane {
namespace {

// The constants that go with this one, as a `print fmt` would use them.
print::KernelConstants constantsAround(std::string_view names)
{
    return print::KernelConstants(EventFormat{.source = std::string(names)});
}

// "driver=DRIVER_OK host=DID_OK message=COMMAND_COMPLETE status=SAM_STAT_GOOD", from the highest byte down.
std::optional<std::uint64_t> toScsiResult(Bytes text)
{
    static const auto constants = constantsAround("DRIVER_OK DID_OK SAM_STAT_");
    std::uint64_t result = 0;
    for (int part = 0; part < 4; ++part) {
        scan::takeUntil(text, '=');
        const Bytes word = scan::takeToken(text);
        const auto number = toInteger(word);
        const auto value = number ? std::optional(number->bits) : constants.find(word);
        if (!value)
            return std::nullopt;
        result = result << 8 | (*value & 0xff);
    }
    return result;
}

Derivation deriveScsiFields(PayloadLayout& layout)
{
    const PackedSlot command = layout.find("cmnd").value();
    const PackedSlot resultText = layout.find("result_text").value();
    const PackedSlot opcode = layout.add({.name = "opcode", .size = 4, .symbols = valueNames("scsi_opcode")});
    const PackedSlot length = layout.add({.name = "cmd_len", .size = 4});
    const PackedSlot result = layout.add({.name = "result", .size = 4, .isSigned = true});
    return [=](LineValues& line) {
        if (const PackedValue* printed = line.values.find(command); printed && !printed->bytes.empty()) {
            const Bytes bytes = printed->bytes;
            line.values.set(opcode, loadUnchecked<std::uint8_t>(bytes.data()));
            line.values.set(length, bytes.size());
        }
        if (const PackedValue* printed = line.values.find(resultText)) {
            if (const auto value = toScsiResult(printed->bytes))
                line.values.set(result, *value);
        }
    };
}

Derivation deriveNvmeFields(PayloadLayout& layout)
{
    constexpr std::size_t commandBytes = 24;
    static const auto constants = constantsAround("nvme_cmd_");
    // By where each lies in the command's words 10 to 15.
    std::vector<std::pair<std::size_t, PackedSlot>> pieces;
    for (const auto& [offset, name] :
         {std::pair(0, "slba"), {8, "len"}, {10, "ctrl"}, {12, "dsmgmt"}, {16, "reftag"}, {0, "nr"}, {4, "attributes"}})
        pieces.emplace_back(offset, layout.find(name).value());
    const PackedSlot words = layout.find("cdw10").value();
    const PackedSlot opcodeText = layout.find("opcode_text").value();
    const PackedSlot opcode = layout.add({.name = "opcode", .size = 1});
    return [=](LineValues& line) {
        const Bytes name = line.values.find(opcodeText)->bytes;
        const auto number = toInteger(name);
        if (const auto value = number ? std::optional(number->bits) : constants.find(name))
            line.values.set(opcode, *value);

        const std::span<char> bytes = line.room.first(commandBytes);
        std::ranges::fill(bytes, '\0');
        bool hasPieces = false;
        for (const auto& [offset, slot] : pieces) {
            if (const PackedValue* piece = line.values.find(slot)) {
                std::memcpy(bytes.data() + offset, &piece->number, slot.numberSize);
                hasPieces = true;
            }
        }
        line.room = line.room.subspan(commandBytes);
        if (hasPieces)
            line.values.set(words, 0, {bytes.data(), bytes.size()});
    };
}

// The text does not say how large a page is. With larger ones, index times 4096 is still the offset.
Derivation derivePageIndex(PayloadLayout& layout)
{
    constexpr int pageBits = 12;
    const PackedSlot offset = layout.find("ofs").value();
    const PackedSlot index = layout.add({.name = "index", .size = 8});
    return [=](LineValues& line) { line.values.set(index, line.values.find(offset)->number >> pageBits); };
}

}  // namespace

Derivation makeDerivation(PayloadLayout& layout)
{
    const std::string name = layout.format().name;
    if (name.starts_with("scsi_dispatch_cmd_") && layout.find("cmnd"))
        return deriveScsiFields(layout);
    if (name == "nvme_setup_cmd" || name == "nvme_setup_nvm_cmd")
        return deriveNvmeFields(layout);
    if (name.starts_with("mm_filemap_") && layout.find("ofs"))
        return derivePageIndex(layout);
    return nullptr;
}

}  // namespace tracelane
