#include "core/document/matches.h"
#include "core/document/selection.h"
#include "core/view/indexed_lane.h"
#include "tests/support/steady_recording.h"

#include "core/view/column_lanes.h"
#include <gmock/gmock.h>

namespace tracelane {
namespace {

using test::steadyTime;
using testing::ElementsAre;

std::vector<Row> listedRows(const RowSet& rows)
{
    std::vector<Row> list;
    rows.forEach([&](Row row) { list.push_back(row); });
    return list;
}

std::vector<Row> rowsOfLane(const Lane& lane)
{
    std::vector<Row> rows;
    forEachItem(lane.series[0].items, 0, lane.series[0].items.size(), {},
                [&](const LaneItem& item) { rows.push_back(item.row); });
    return rows;
}

std::vector<Row> steadyEvents(bool (*isWanted)(Row))
{
    std::vector<Row> rows;
    for (Row row = 0; row < 1000; ++row) {
        if (isWanted(row))
            rows.push_back(row);
    }
    return rows;
}

class Presented : public testing::Test {
protected:
    PresentationPtr shown = test::presentWithJobs();
    TablePtr events = shown->document->events();
    TablePtr jobs = shown->tables.at("jobs");
};

TEST_F(Presented, EachCpuHasItsEvents)
{
    EXPECT_EQ(shown->lanes[1]->lane().title, "CPU 1");
    EXPECT_EQ(rowsOfLane(shown->lanes[1]->lane()), steadyEvents([](Row row) { return row % 4 == 1; }));
    EXPECT_EQ(shown->lanes[1]->find(405)->start, steadyTime(405));
    EXPECT_FALSE(shown->lanes[1]->find(406));
}

TEST_F(Presented, ProcessesComeBusiestFirstWithTheirThreads)
{
    ASSERT_EQ(shown->processes.size(), 2U);
    const Task& process = shown->processes[0];
    EXPECT_EQ(process.title, "main 10");
    EXPECT_EQ(rowsOfLane(makeTaskLane(events, process)), steadyEvents([](Row row) { return row % 3 != 2; }));
    EXPECT_EQ(process.children.at(1).title, "worker 11");
    EXPECT_EQ(rowsOfLane(makeTaskLane(events, process.children[1])),
              steadyEvents([](Row row) { return row % 3 == 1; }));
    EXPECT_THAT(shown->processes[1].children, testing::IsEmpty());
}

TEST_F(Presented, EventsAreColouredByAField)
{
    const ValueColors colors(*events, *events->findColumn("tid"));
    const IndexedLane lane(colors.recolor(shown->lanes[0]->lane()));
    EXPECT_EQ(lane.label(*lane.find(4)), "11");
    EXPECT_EQ(lane.label(*lane.find(8)), "12");
    EXPECT_NE(lane.series().ink(*lane.find(4)), lane.series().ink(*lane.find(8)));
}

TEST_F(Presented, AnAreaSelectsTheEventsOfItsLanes)
{
    const auto eventsOn = [&](std::vector<std::string> lanes) {
        return listedRows(
            selectedRows(*shown, {.areas = {{{steadyTime(8), steadyTime(13)}, std::move(lanes)}}}, *events));
    };
    EXPECT_THAT(eventsOn({}), ElementsAre(8, 9, 10, 11, 12, 13));
    EXPECT_THAT(eventsOn({"cpu/0", "cpu/1"}), ElementsAre(8, 9, 12, 13));
    EXPECT_THAT(eventsOn({"thread/10/11", "cpu/3"}), ElementsAre(10, 11, 13));
    EXPECT_THAT(eventsOn({"jobs/spans"}), ElementsAre(10, 15)) << "a span brings both its ends";
    EXPECT_THAT(eventsOn({"gone"}), ElementsAre());
}

TEST_F(Presented, SelectionsCarryOverBetweenTables)
{
    const Selection twoAreas{.areas = {{{steadyTime(5), steadyTime(20)}}, {{steadyTime(90), steadyTime(91)}}}};
    EXPECT_THAT(listedRows(selectedRows(*shown, twoAreas, *jobs)), ElementsAre(1, 2, 9));
    EXPECT_THAT(listedRows(selectedRows(*shown, {.table = jobs, .rows = RowSet::range(3, 5)}, *events)),
                ElementsAre(30, 35, 40, 45));
    EXPECT_THAT(listedRows(selectedRows(*shown, {.table = events, .rows = RowSet::range(34, 41)}, *jobs)),
                ElementsAre(3, 4));
}

TEST_F(Presented, AFilterReachesEveryTable)
{
    const Matches bySize = findMatches(*shown, Filter::parse("size_bytes == 8K"), {});
    EXPECT_EQ(bySize.rows.at(jobs.get()).size(), 50U);
    EXPECT_EQ(listedRows(bySize.rows.at(events.get())),
              steadyEvents([](Row row) { return row % 20 == 10 || row % 20 == 15; }));

    const Matches byCpu = findMatches(*shown, Filter::parse("cpu == 0"), {"test:mark"});
    EXPECT_EQ(listedRows(byCpu.rows.at(events.get())),
              steadyEvents([](Row row) { return row % 4 == 0 && row % 5 != 0; }));
    EXPECT_EQ(byCpu.rows.at(jobs.get()).size(), 50U) << "a job is kept whole if one of its events matches";
    EXPECT_EQ(byCpu.shownEvents->size(), 800U);

    EXPECT_THAT(findMatches(*shown, Filter::parse("nothing == 1"), {}).error, testing::HasSubstr("nothing"));
}

TEST(Presentation, TheFirstViewLeavesOutAStrayTimestamp)
{
    test::PerfFile file = test::steadyFile();
    file.sample("test:tick", {.time = latestTime});
    EXPECT_EQ(present(test::documentOf(file))->mainRange, (TimeRange{steadyTime(0), steadyTime(999)}));

    file = test::steadyFile();
    file.sample("test:tick", {.time = steadyTime(5000)});
    EXPECT_EQ(presentPreview(test::documentOf(file))->mainRange, (TimeRange{steadyTime(0), steadyTime(5000)}));
}

}  // namespace
}  // namespace tracelane
