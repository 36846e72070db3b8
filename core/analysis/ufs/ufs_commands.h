#pragma once

#include "core/analysis/device/device_log.h"
#include "core/analysis/ufs/ufs_events.h"

namespace tracelane {

// How each command stands among the others on its host.
struct UfsTimings {
    BigVector<EventIndex> ctocFrom;  // noEvent where a command has none.
    BigVector<std::uint32_t> overtakenBy;
};

// The SCSI commands, with sends and completions paired. A device of the log is a host controller.
struct UfsCommands {
    static constexpr std::string_view tableName = "ufs-commands";
    static constexpr IoLayer layer = IoLayer::Bus;

    [[nodiscard]] static UfsCommands compute(Context& context);

    [[nodiscard]] Row rowOf(EventIndex event) const;
    [[nodiscard]] const UfsTimings& timings(const Job& job = {}) const;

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
    Lazy<UfsTimings> lazyTimings;
};

[[nodiscard]] Table makeUfsCommandTable(Context& context);

}  // namespace tracelane
