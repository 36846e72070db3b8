#pragma once

#include "core/analysis/common/coverage.h"
#include "core/analysis/ufs/scsi.h"
#include "core/analysis/ufs/ufs_events.h"

#include <array>

namespace tracelane {

// What a ufshcd_upiu or a scsi_dispatch_cmd_start adds to the command that follows it.
struct UfsCompanion {
    EventIndex event = noEvent;
    std::optional<std::uint8_t> tag;  // Its low byte.
    std::optional<std::uint8_t> opcode;
    std::optional<std::uint8_t> lun;
    std::optional<std::uint8_t> status;
    bool failed = false;
    std::optional<scsi::BlockRange> range;
};

// One event, with all that pairing needs from its payload.
struct UfsRecord {
    enum class Kind : std::uint8_t { Command, Upiu, UpiuAlone, Dispatch };  // Alone: it stands for the command too.
    static constexpr std::uint16_t noOpcode = 256;
    static constexpr std::uint64_t noLba = UINT64_MAX;

    EventIndex event = noEvent;
    Kind kind = Kind::Command;
    UfsPhase phase = UfsPhase::Unknown;
    std::uint16_t opcode = noOpcode;
    std::uint32_t tag = 0;
    std::uint32_t bytes = 0;  // 0 where the event does not tell.
    std::uint64_t lba = noLba;
    UfsDeviceId device;
    UfsCompanion companion;  // For the other kinds.
};

class UfsDecoder {
public:
    explicit UfsDecoder(const Trace& trace);

    [[nodiscard]] const EventType* dispatchType() const { return dispatch_; }
    void decode(EventIndex event, UfsRecord& record) const;

private:
    void decodeCommand(Bytes payload, UfsRecord& record) const;
    void decodeUpiu(Bytes payload, UfsRecord& record) const;

    const Trace& trace_;
    UfsCommandFields command_;
    UpiuFields upiu_;
    const EventType* dispatch_;
    NumberField dispatchLun_{dispatch_, "lun"};
    ByteArrayField dispatchCdb_{trace_, dispatch_, "cmnd"};
};

// Holds UPIUs and dispatches until their commands come.
class UfsCompanions {
public:
    explicit UfsCompanions(const Trace& trace) : trace_(trace), gaps_(trace) {}

    void add(const UfsRecord& record);

    // Each is given out once.
    [[nodiscard]] std::optional<UfsCompanion> take(const UfsRecord& command);

private:
    struct OnCpu {
        std::array<UfsCompanion, 2> upius;  // Send, completion: an interrupt can come between a send's two events.
        UfsCompanion dispatch;
    };

    [[nodiscard]] OnCpu& onCpuOf(EventIndex event);
    [[nodiscard]] bool fits(const UfsCompanion& companion, const UfsRecord& command) const;

    const Trace& trace_;
    Gaps gaps_;
    std::vector<OnCpu> cpus_;
    std::array<UfsCompanion, 256> sendsByTag_;  // For a sender that was preempted or moved between its two events.
};

}  // namespace tracelane
