#pragma once

#include "core/analysis/ufs/ufs_events.h"

#include <map>

namespace tracelane {

// Works out which host controller and logical unit stand behind the device ids that commands carry.
class UfsHosts {
public:
    using SourceIndex = std::uint16_t;
    using UnitIndex = std::uint16_t;

    struct Source {
        UfsDeviceId id;
        std::uint16_t tagSpace = 0;  // Sources whose commands pair with each other share one.
        bool isUnit = false;         // Else it is a whole host.
        std::optional<UfsDeviceId> upiuHost;
        std::map<std::optional<std::uint8_t>, UnitIndex> units;
    };

    struct LogicalUnit {
        SourceIndex source = 0;
        std::optional<std::uint8_t> lun;
    };

    struct Resolved {
        std::vector<std::string> names;
        std::vector<std::uint16_t> hostOfUnit;
        bool assumedOneHost = false;
        bool inventedNames = false;
    };

    // Both give nothing once there are IoLog::unitLimit of them.
    [[nodiscard]] std::optional<SourceIndex> sourceOf(const UfsDeviceId& id);
    [[nodiscard]] std::optional<UnitIndex> unitOf(SourceIndex index, std::optional<std::uint8_t> lun);

    [[nodiscard]] Source& source(SourceIndex index) { return sources_[index]; }
    [[nodiscard]] const std::vector<LogicalUnit>& units() const { return units_; }
    [[nodiscard]] Resolved resolve() const;

private:
    std::vector<Source> sources_;
    std::vector<LogicalUnit> units_;
    std::map<UfsDeviceId, SourceIndex> sourceIndexes_;
    std::map<UfsDeviceId, std::uint16_t> tagSpaces_;
    SourceIndex latest_ = 0;
};

// Whether a device name is a host controller's, and not a logical unit's address or a pointer.
[[nodiscard]] bool isUfsHostName(Bytes name);

}  // namespace tracelane
