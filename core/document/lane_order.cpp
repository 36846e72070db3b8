#include "core/document/lane_order.h"

#include "core/view/event_lanes.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tracelane {
namespace {

struct LaneGroup {
    std::string name;
    std::vector<Lane> lanes;
    std::size_t itemCount = 0;
    bool isStorage = false;
    bool isDevice = false;
    bool hasCharts = false;
    bool isOpen = false;
};

// By its colour, which nothing else has.
bool isKindOfIo(const Category& category)
{
    return category.color >= palette::read && category.color <= palette::discard;
}

// In order of their first lanes.
std::vector<LaneGroup> groupLanes(std::vector<Lane> lanes)
{
    std::vector<LaneGroup> groups;
    for (Lane& lane : lanes) {
        if (lane.cpu)
            lane.group = cpuGroup;
        const auto known = std::ranges::find(groups, lane.group, &LaneGroup::name);
        LaneGroup& group = known == groups.end() ? groups.emplace_back(LaneGroup{lane.group}) : *known;
        for (const Series& series : lane.series)
            group.itemCount += series.items.size();
        group.isStorage |= std::ranges::any_of(lane.categories, isKindOfIo);
        group.isDevice |= lane.kind == LaneKind::HeatMap;
        group.hasCharts |= lane.kind == LaneKind::Chart;
        group.isOpen |= !lane.collapsedByDefault;
        group.lanes.push_back(std::move(lane));
    }
    return groups;
}

// A group of one lane takes hardly more room open than closed.
void closeAllButBusiest(std::span<LaneGroup> groups, bool ofDevices)
{
    std::vector<LaneGroup*> rivals;
    for (LaneGroup& group : groups) {
        if ((group.isStorage || group.hasCharts) && group.isOpen && group.isDevice == ofDevices &&
            group.lanes.size() > 1)
            rivals.push_back(&group);
    }
    std::ranges::stable_sort(rivals, std::greater(), &LaneGroup::itemCount);
    for (std::size_t rank = 1; rank < rivals.size(); ++rank) {
        for (Lane& lane : rivals[rank]->lanes)
            lane.collapsedByDefault = true;
    }
}

}  // namespace

void arrangeLanes(std::vector<Lane>& lanes)
{
    std::vector<LaneGroup> groups = groupLanes(std::exchange(lanes, {}));
    const auto others =
        std::ranges::stable_partition(groups, [](const LaneGroup& group) { return group.name == cpuGroup; }).begin();
    const auto afterStorage =
        std::find_if(groups.rbegin(), std::make_reverse_iterator(others), [](const LaneGroup& group) {
            return group.isStorage;
        }).base();
    closeAllButBusiest({others, afterStorage}, true);
    closeAllButBusiest({others, afterStorage}, false);
    std::rotate(groups.begin(), others, afterStorage);
    for (LaneGroup& group : groups) {
        std::ranges::stable_sort(group.lanes, {}, [](const Lane& lane) {
            return std::pair(lane.cpu.value_or(noCpu), lane.kind == LaneKind::Chart);
        });
        std::ranges::move(group.lanes, std::back_inserter(lanes));
    }
}

}  // namespace tracelane
