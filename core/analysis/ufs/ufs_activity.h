#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/ufs/ufs_events.h"

// What the UFS driver does besides SCSI commands.
namespace tracelane {

// A state, a transition or a request.
struct UfsActivity {
    TimeRange range;
    EventIndex begin = noEvent;  // Either may be missing.
    EventIndex end = noEvent;
    std::uint16_t track = 0;
    std::uint16_t name = 0;
    bool isTimed = true;  // Else one end is unknown, and the range is only what was seen.
    bool failed = false;
    bool wakes = false;  // It ungates the clocks, leaves hibern8 or resumes.

    [[nodiscard]] EventIndex firstEvent() const { return std::min(begin, end); }
};

struct UfsActivities {
    static constexpr std::size_t nameLimit = 4096;
    static constexpr std::size_t hostLimit = 8;

    // What goes on one lane.
    struct Track {
        std::string kind;  // "clock-gating"
        std::string title;
        std::uint16_t host = 0;
    };

    [[nodiscard]] std::uint16_t hostOf(const UfsDeviceId& device);
    [[nodiscard]] std::uint16_t trackOf(std::string_view kind, std::string_view title, std::uint16_t host);
    [[nodiscard]] std::uint16_t nameOf(std::string_view name, std::uint16_t color);
    void finish();  // Sorts the rows.

    [[nodiscard]] Row rowOf(EventIndex event) const;  // The row that it begins, else the one that it ends, or noRow.
    [[nodiscard]] Table makeTable(std::string rowNoun) const;
    void addLanes(std::vector<Lane>& lanes, const TablePtr& table, const std::string& group) const;

    std::vector<UfsActivity> rows;
    std::vector<UfsDeviceId> hosts;
    std::vector<Track> tracks;
    std::vector<Category> names;
    std::map<std::string, std::uint16_t, std::less<>> placeOfName;
    std::vector<std::pair<EventIndex, Row>> rowsByEvent;
};

// Clock gating and scaling, hibern8, suspend and resume, background operations and exception events.
struct UfsPower : UfsActivities {
    static constexpr std::string_view tableName = "ufs-power";
    [[nodiscard]] static UfsPower compute(Context& context);
};

// Queries, task management and UIC commands.
struct UfsManagement : UfsActivities {
    static constexpr std::string_view tableName = "ufs-management";
    [[nodiscard]] static UfsManagement compute(Context& context);
};

[[nodiscard]] std::vector<Lane> makeUfsPowerLanes(Context& context);

[[nodiscard]] std::string queryName(Bytes fields);  // "read attribute: background operations status"

}  // namespace tracelane
