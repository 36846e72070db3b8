#pragma once

#include "core/analysis/common/coverage.h"
#include "core/analysis/scsi/scsi_events.h"
#include "core/analysis/ufs/ufs_events.h"

#include <array>

namespace tracelane {

// What a ufshcd_upiu or a scsi_dispatch_cmd_start adds to the command that follows it, or a scsi_dispatch_cmd_done
// to the one before.
struct UfsCompanion {
    EventIndex event = noEvent;
    std::optional<std::uint8_t> tag;  // Its low byte.
    std::optional<std::uint8_t> opcode;
    std::optional<std::uint8_t> lun;
    std::optional<std::uint8_t> status;
    IoOutcome outcome = IoOutcome::Unknown;
    std::optional<scsi::BlockRange> range;
};

// One event, with all that pairing needs from its payload.
struct UfsRecord {
    enum class Kind : std::uint8_t {
        Command,
        Upiu,
        UpiuAlone,
        Dispatch,
        Done
    };  // Alone: it stands for the command too.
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

    [[nodiscard]] const EventType* dispatchType() const { return dispatch_.type; }
    [[nodiscard]] const EventType* doneType() const { return done_.type; }
    void decode(EventIndex event, UfsRecord& record) const;

private:
    void decodeCommand(Bytes payload, UfsRecord& record) const;
    void decodeDone(Bytes payload, UfsRecord& record) const;
    void decodeUpiu(Bytes payload, UfsRecord& record) const;

    const Trace& trace_;
    UfsCommandFields command_;
    UpiuFields upiu_;
    ScsiFields dispatch_;
    ScsiFields done_;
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
