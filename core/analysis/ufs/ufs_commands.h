#pragma once

#include "core/analysis/device/device_log.h"
#include "core/analysis/ufs/ufs_events.h"

namespace tracelane {

// The SCSI commands, with sends and completions paired. A device of the log is a host controller.
struct UfsCommands {
    static constexpr std::string_view tableName = "ufs-commands";
    static constexpr IoLayer layer = IoLayer::Bus;

    [[nodiscard]] static UfsCommands compute(Context& context);

    [[nodiscard]] Row rowOf(EventIndex event) const;
    [[nodiscard]] std::optional<std::uint64_t> tagOf(const Io& io) const;

    // What a row starts and ends at: ufshcd_command, or ufshcd_upiu where only that was recorded.
    [[nodiscard]] const EventType* rowType() const { return fields.type ? fields.type : upiuFields.type; }

    // The ufshcd_upiu of a ufshcd_command, and the other way round. noEvent if there is none.
    [[nodiscard]] EventIndex upiuOf(EventIndex command) const;
    [[nodiscard]] EventIndex commandOf(EventIndex upiu) const;

    UfsCommandFields fields;
    UpiuFields upiuFields;
    IoLog log;
    std::vector<std::optional<std::uint8_t>> opcodes;  // By category.
    std::vector<std::optional<std::uint8_t>> luns;     // By unit.
    std::vector<EventIndex> managementEvents;  // The commands and UPIUs that are queries, tasks or UIC commands.
};

[[nodiscard]] Table makeUfsCommandTable(Context& context);

}  // namespace tracelane
