#pragma once

#include "core/view/event_lanes.h"
#include "core/view/indexed_lane.h"

namespace tracelane::ui {

inline constexpr std::string_view pinnedGroupName = "Pinned";
inline constexpr std::string_view evidenceGroupId = "Evidence";

// A heading, a lane, or a thread or process whose lane is made when it is shown.
struct LaneNode {
    std::string_view id;  // A group's is its name.
    std::string_view title;
    std::string_view caption;  // Of a group, after its title.
    IndexedLanePtr lane;
    const Task* task = nullptr;
    LaneNode* parent = nullptr;
    std::vector<LaneNode*> children;
    int row = 0;

    [[nodiscard]] bool isGroup() const { return !lane && !task; }

    // A slim row that reads as part of its CPU's lane, such as the running threads.
    [[nodiscard]] bool isCpuDetail() const
    {
        return lane && lane->lane().cpu && lane->lane().kind == LaneKind::Spans && parent->id == cpuGroup;
    }
    [[nodiscard]] bool isThreadDetail() const { return lane && parent->task; }
    [[nodiscard]] bool hasCpuDetail() const
    {
        const auto next = static_cast<std::size_t>(row) + 1;
        return lane && next < parent->children.size() && parent->children[next]->isCpuDetail() &&
               parent->children[next]->lane->lane().cpu == lane->lane().cpu;
    }
    [[nodiscard]] bool isIdle() const { return lane && lane->lane().cpu && lane->items().size() == 0; }
    [[nodiscard]] const char* iconName() const;
    [[nodiscard]] std::optional<LaneItem> find(Item item) const;  // None unless its lane shows the item.

    // Of a group: the lanes whose items stand for it while it is closed.
    [[nodiscard]] std::vector<const LaneNode*> activityLanes() const;
};

// For a key to the colours of a summarised lane: the first category of each ink that occurs.
[[nodiscard]] std::vector<const Category*> categoriesInUse(const IndexedLane& lane);

}  // namespace tracelane::ui
