#pragma once

#include "core/analysis/device/byte_array_field.h"

// The driver's events, read the same way whichever kernel and container they come from.
namespace tracelane {

enum class UfsPhase : std::uint8_t {
    Send,
    Complete,
    DeviceComplete,  // Closes a Send that was no SCSI command.
    QuerySend,
    QueryComplete,
    QueryFailed,
    TaskSend,
    TaskComplete,
    TaskFailed,
    UicSend,  // Qualcomm's kernels log UIC commands as ufshcd_command.
    UicComplete,
    Unknown,
};

class UfsPhaseField {
public:
    explicit UfsPhaseField(const EventType* type) : number_(type, "str_t"), name_(type, "str_t"), text_(type, "str") {}

    [[nodiscard]] UfsPhase operator()(Bytes payload) const;

    // Whether the kernel is one of those that gave the phase as a string.
    [[nodiscard]] bool isOldStyle(Bytes payload) const;

private:
    NumberField number_;
    TextField name_;
    TextField text_;
};

// How an event names its device. Any part may be missing.
struct UfsDeviceId {
    std::uint64_t hba = 0;
    std::uint64_t sdev = 0;
    Bytes name;  // A host, a logical unit as "0:0:0:1", or a pointer as "0xffff...".

    auto operator<=>(const UfsDeviceId&) const = default;
};

class UfsDeviceFields {
public:
    explicit UfsDeviceFields(const EventType* type) : hba_(type, "hba"), sdev_(type, "sdev"), name_(type, "dev_name") {}

    [[nodiscard]] UfsDeviceId operator()(Bytes payload) const
    {
        return {hba_(payload).value_or(0), sdev_(payload).value_or(0), name_(payload)};
    }

private:
    NumberField hba_;
    NumberField sdev_;
    TextField name_;
};

struct UfsCommandFields {
    explicit UfsCommandFields(const Trace& trace) : type(recordedType(trace, "ufs:ufshcd_command")) {}

    const EventType* type;
    UfsPhaseField phase{type};
    UfsDeviceFields device{type};
    NumberField tag{type, "tag"};
    NumberField opcode{type, "opcode"};
    NumberField lba{type, "lba"};
    NumberField length{type, "transfer_len"};
    NumberField queue{type, "hwq_id"};
    NumberField group{type, "group_id"};
};

struct UpiuFields {
    // Bytes of the header.
    static constexpr std::size_t lunByte = 2;
    static constexpr std::size_t tagByte = 3;
    static constexpr std::size_t functionByte = 5;
    static constexpr std::size_t responseByte = 6;
    static constexpr std::size_t statusByte = 7;

    explicit UpiuFields(const Trace& trace)
        : type(recordedType(trace, "ufs:ufshcd_upiu")), header(trace, type, "hdr"), body(trace, type, "tsf")
    {
    }

    const EventType* type;
    UfsPhaseField phase{type};
    UfsDeviceFields device{type};
    ByteArrayField header;
    ByteArrayField body;
};

struct UicFields {
    explicit UicFields(const Trace& trace) : type(recordedType(trace, "ufs:ufshcd_uic_command")) {}

    [[nodiscard]] static bool hasAttribute(std::uint64_t code) { return code >= 1 && code <= 4; }  // The gets and sets.
    [[nodiscard]] std::string describe(Bytes payload) const;  // "DME_SET PA_TxGear"

    const EventType* type;
    UfsPhaseField phase{type};
    UfsDeviceFields device{type};
    NumberField command{type, "cmd"};
    NumberField attribute{type, "arg1"};
    NumberField result{type, "arg2"};
    NumberField value{type, "arg3"};
};

}  // namespace tracelane
