#pragma once

#include "core/analysis/device/byte_array_field.h"
#include "core/analysis/scsi/scsi_standard.h"

namespace tracelane {

struct ScsiResult {
    std::uint8_t host = 0;  // The driver's verdict: DID_OK is 0.
    std::uint8_t status = 0;

    [[nodiscard]] IoOutcome outcome() const;
    [[nodiscard]] std::string errorText() const;  // " with status BUSY"
};

// The SCSI layer's start, done, error and timeout events have these fields.
struct ScsiFields {
    ScsiFields(const Trace& trace, std::string_view name) : type(recordedType(trace, name)), cdb(trace, type, "cmnd") {}

    [[nodiscard]] std::optional<std::uint32_t> tagOf(Bytes payload) const;  // The host's own, on newer kernels.
    [[nodiscard]] std::optional<ScsiResult> resultOf(Bytes payload) const;

    const EventType* type;
    ByteArrayField cdb;
    NumberField host{type, "host_no"};
    NumberField channel{type, "channel"};
    NumberField target{type, "id"};
    NumberField lun{type, "lun"};
    NumberField tag{type, "driver_tag"};
    NumberField result{type, "result"};
    TextField resultText{type, "result_text"};  // A text trace has names in place of the number.
};

}  // namespace tracelane
