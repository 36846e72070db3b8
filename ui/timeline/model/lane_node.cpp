#include "ui/timeline/model/lane_node.h"

#include "ui/session/made_lanes.h"

#include <map>
#include <ranges>
#include <utility>

namespace tracelane::ui {

std::vector<const Category*> categoriesInUse(const IndexedLane& lane)
{
    const auto root = lane.series().root();
    std::vector<const Category*> used;
    if (!root || !root->shares || lane.lane().categories.size() < 2)
        return used;
    std::array<bool, inkCount> isNamed{};
    for (const Category& category : lane.lane().categories | std::views::take(4 * inkCount)) {
        const Ink ink = inkOf(category.color);
        if ((*root->shares)[ink] > 0 && !std::exchange(isNamed[ink], true))
            used.push_back(&category);
    }
    return used;
}

std::optional<LaneItem> LaneNode::find(Item item) const
{
    if (!item || !lane || lane->lane().table.get() != item.table)
        return std::nullopt;
    if (!lane->lane().cpu || !lane->showsEvents())
        return lane->find(item.row);
    // Looking in a CPU's lane would have its events listed, which is too slow for the UI thread.
    const Trace& trace = *item.table->eventsOf;
    const LaneItem event{.start = trace.time(item.row), .end = trace.time(item.row), .row = item.row};
    return trace.cpu(item.row) == lane->lane().cpu ? std::optional(event) : std::nullopt;
}

const char* LaneNode::iconName() const
{
    static constexpr std::array byKind{"instants", "spans", "counter", "scatter", "rate", "heat-map", "chart"};
    static const std::map<std::string_view, const char*> byGroup{{pinnedGroupName, "pin"},
                                                                 {evidenceGroupId, "search"},
                                                                 {MadeLanes::group, "table"},
                                                                 {cpuGroup, "cpu"},
                                                                 {threadGroup, "thread"}};
    if (!isGroup())
        return lane ? byKind.at(static_cast<std::size_t>(lane->lane().kind)) : "thread";
    if (const auto known = byGroup.find(id); known != byGroup.end())
        return known->second;
    const char* name = children.empty() ? "chart" : children.front()->iconName();
    for (const LaneNode* child : children) {
        const Lane& own = child->lane->lane();
        if (own.kind == LaneKind::HeatMap)
            return "disk";
        if (own.kind == LaneKind::Spans && own.table && own.table->operation)
            name = "file";
    }
    return name;
}

std::vector<const LaneNode*> LaneNode::activityLanes() const
{
    constexpr std::size_t most = 64;
    std::vector<const LaneNode*> found;
    if (!isGroup() || children.size() > most)
        return found;
    for (const LaneNode* child : children) {
        const LaneKind kind = child->lane ? child->lane->lane().kind : LaneKind::Chart;
        if (kind == LaneKind::Instants || (kind == LaneKind::Spans && !child->isCpuDetail()))
            found.push_back(child);
    }
    return found;
}

}  // namespace tracelane::ui
