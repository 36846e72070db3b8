#include "core/document/lane_order.h"

#include <gmock/gmock.h>

namespace tracelane {
namespace {

std::vector<std::string> arrangedIds(std::vector<Lane> lanes)
{
    arrangeLanes(lanes);
    std::vector<std::string> ids;
    ids.reserve(lanes.size());
    for (const Lane& lane : lanes)
        ids.push_back(lane.collapsedByDefault ? "(" + lane.id + ")" : lane.id);
    return ids;
}

TEST(LaneOrder, StorageLeadsAndOnlyItsBusiestGroupsAreOpen)
{
    std::vector<Lane> lanes{{.id = "cpu1", .cpu = 1}, {.id = "cpu0", .cpu = 0}};
    const auto add = [&](const std::string& group, LaneKind kind, std::size_t items) {
        lanes.push_back({.id = group + "-plot", .group = group, .kind = kind});
        lanes.push_back({.id = group,
                         .group = group,
                         .kind = LaneKind::Spans,
                         .series = {{.items = LaneItems(std::vector<LaneItem>(items))}},
                         .categories = {{"read", palette::read}}});
    };
    add("mmc", LaneKind::HeatMap, 5);
    add("ufs", LaneKind::HeatMap, 50);
    add("f2fs", LaneKind::Chart, 9);
    add("ext4", LaneKind::Chart, 2);
    lanes.push_back({.id = "rule", .group = "Rules"});
    EXPECT_THAT(arrangedIds(lanes), testing::ElementsAre("(mmc-plot)", "(mmc)", "ufs-plot", "ufs", "f2fs", "f2fs-plot",
                                                         "(ext4)", "(ext4-plot)", "cpu0", "cpu1", "rule"));
    EXPECT_THAT(arrangedIds({lanes.back(), lanes.front()}), testing::ElementsAre("cpu1", "rule"));
}

}  // namespace
}  // namespace tracelane
