#pragma once

#include "core/analysis/common/fields.h"
#include "core/analysis/device/io_log.h"

namespace tracelane {

// What insert, issue, requeue and complete have in common.
struct BlockEvent {
    static constexpr std::uint64_t noSector = UINT64_MAX;

    std::uint64_t dev = 0;
    std::uint64_t sector = noSector;
    std::uint32_t sectors = 0;
    char operation = 'N';   // Its letter in rwbs; Z also stands for WZ.
    bool hadRange = false;  // It is empty, but names a sector: the last step of a write that needed flushes.

    [[nodiscard]] IoKind kind() const;
    [[nodiscard]] std::uint64_t offset() const;  // Io::noOffset for a request with no range, and likewise the size.
    [[nodiscard]] std::uint32_t size() const;
};

struct BlockEventFields {
    BlockEventFields(const Trace& trace, std::string_view name) : type(recordedType(trace, name)) {}

    [[nodiscard]] BlockEvent operator()(Bytes payload) const;

    // The nearest such event on the thread of a bus's command, with no other command's start in between.
    [[nodiscard]] std::optional<BlockEvent> justBefore(const Trace& trace, EventIndex command) const;
    [[nodiscard]] std::optional<BlockEvent> justAfter(const Trace& trace, EventIndex command) const;

    [[nodiscard]] std::optional<std::int64_t> errorOf(Bytes payload) const;

    const EventType* type;
    NumberField dev{type, "dev"};
    NumberField sector{type, "sector"};
    NumberField sectors{type, "nr_sector"};
    NumberField error{type, "error"};
    NumberField oldError{type, "errors"};
    TextField rwbs{type, "rwbs"};
    TextField comm{type, "comm"};
};

}  // namespace tracelane
