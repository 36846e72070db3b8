#pragma once

#include "core/analysis/common/fields.h"
#include "core/analysis/device/io_log.h"

// The driver's two events, read the same way from a binary recording and from text.
namespace tracelane {

// An opcode of an I/O queue, or adminCode plus one of the admin queue.
using NvmeCode = std::uint16_t;

namespace nvme {

inline constexpr NvmeCode adminCode = 0x100;
inline constexpr NvmeCode abortCommand = adminCode + 0x08;
inline constexpr NvmeCode unknownCode = 0x200;

[[nodiscard]] std::string nameOf(NvmeCode code);  // "READ"
[[nodiscard]] IoKind kindOf(NvmeCode code);
[[nodiscard]] const SymbolTable& statuses();

}  // namespace nvme

struct NvmeRecord {
    EventIndex event = noEvent;
    bool isSetup = false;
    bool isWhole = false;  // It has the fields that pair it.
    NvmeCode code = nvme::unknownCode;
    IoOutcome outcome = IoOutcome::Unknown;
    std::uint32_t controller = 0;
    std::uint32_t queue = 0;
    std::uint32_t commandId = 0;
    std::uint32_t space = 0;  // The namespace's id.
    std::uint32_t blocks = Io::noSize;
    std::uint64_t firstBlock = Io::noOffset;
    std::optional<std::uint32_t> abortTarget;  // Its command id in the high half, and its queue in the low.
};

struct NvmeFields {
    explicit NvmeFields(const EventType* of) : type(of) {}

    void decodeSetup(Bytes payload, NvmeRecord& record) const;
    void decodeCompletion(Bytes payload, NvmeRecord& record) const;
    [[nodiscard]] std::optional<std::uint16_t> statusOf(Bytes payload) const;  // Without its retry flags.

    const EventType* type;
    NumberField controller{type, "ctrl_id"};
    NumberField queue{type, "qid"};
    NumberField commandId{type, "cid"};
    NumberField space{type, "nsid"};
    TextField disk{type, "disk"};
    NumberField opcode{type, "opcode"};
    const Field* words = type ? type->format.field("cdw10") : nullptr;
    NumberField status{type, "status"};
    NumberField retries{type, "retries"};

    // What text has in place of the opcode and the words.
    TextField opcodeText{type, "opcode_text"};
    NumberField firstBlock{type, "slba"};
    NumberField lastBlockIndex{type, "len"};

private:
    void decodeAddress(Bytes payload, NvmeRecord& record) const;
};

}  // namespace tracelane
