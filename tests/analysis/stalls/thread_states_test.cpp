#include "core/view/indexed_lane.h"
#include "tests/analysis/stalls/written_trace.h"

namespace tracelane::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view idleTask = WrittenTrace::idle;

TEST(ThreadStates, FollowOneAnotherWithTheirWakersAndWhereTheyBlocked)
{
    WrittenTrace trace;
    trace.change(1, 1, idleTask, "R", "other-9");
    trace.run(10, 20, 0, "app-5", "D");
    trace.wake(30, "other-9", 1, "app-5", WrittenTrace::inInterrupt);
    trace.reason(30, "app-5", true, "folio_wait_bit_common");
    trace.run(32, 40, 0, "app-5", "D|K");
    trace.reason(40, "app-5", false, "do_page_fault");
    trace.wake(50, "other-9", 1, "app-5");
    trace.run(55, 60, 0, "app-5", "R+");
    trace.run(70, 80, 0, "app-5", "S");
    EXPECT_THAT(
        cells(trace.open(), "thread-states", "state,duration_ns,cpu,waker_comm,woken_by,blocked_in", "tid == 5"),
        ElementsAre("running,10000,0,,,", "io_wait,10000,,,interrupt,folio_wait_bit_common",
                    "runnable,2000,0,,interrupt,", "running,8000,0,,,", "blocked,10000,,other,thread,do_page_fault",
                    "runnable,5000,0,other,thread,", "running,5000,0,,,", "runnable,10000,0,,,", "running,10000,0,,,",
                    "sleeping,,,,,"));
}

TEST(ThreadStates, TellInterruptsByTheirEventsWhereThereAreNoFlags)
{
    WrittenTrace trace;
    trace.run(10, 20, 0, "app-5", "S");
    trace.add(29, "other-9", 1, "irq_handler_entry: irq=3 name=ufshcd", "");
    trace.wake(30, "other-9", 1, "app-5", "");
    trace.add(31, "other-9", 1, "irq_handler_exit: irq=3 ret=handled", "");
    trace.run(32, 40, 0, "app-5", "S");
    trace.wake(50, "other-9", 1, "app-5", "");
    EXPECT_THAT(cells(trace.open(), "thread-states", "waker_comm", "state == sleeping"), ElementsAre("", "other"));
}

TEST(ThreadStates, AThreadThatIsWokenAsItLeavesNeverSleepsAndAnIdleWorkerIsNotBlocked)
{
    WrittenTrace trace;
    trace.run(10, 20, 0, "app-5", "D");
    trace.wake(19, "other-9", 1, "app-5");
    trace.run(50'000, 50'010, 0, "app-5", "x");
    trace.run(100, 110, 1, "kworker/1:0-7", "I");
    trace.run(200, 210, 1, "kworker/1:0-7", "D|N");
    EXPECT_THAT(cells(trace.open(), "thread-states", "tid,state", "state != running"),
                ElementsAre("5,runnable", "7,sleeping", "7,sleeping"));
}

TEST(ThreadStates, AFilterOnAThreadKeepsItsOwnSlicesOfACpu)
{
    WrittenTrace trace;
    trace.change(10, 0, idleTask, "R", "first-5");
    trace.change(20, 0, "first-5", "S", "second-6");
    trace.change(30, 0, "second-6", "S", idleTask);
    const DocumentPtr document = trace.open();
    const std::vector<Lane> lanes = document->lanes();
    const Lane& lane = *std::ranges::find(lanes, "sched/0", &Lane::id);
    const Lane kept = keepRows(lane, document->query(lane.table->name, {Filter::parse("comm == second")}).rows);
    ASSERT_EQ(kept.series[0].items.size(), 1U);
    EXPECT_EQ(kept.series[0].items[0].start, 20'000);
    EXPECT_EQ(kept.label(kept.series[0].items[0]), "second 6");
}

TEST(ThreadStates, AThreadHasALaneAndASleepAnArrowFromItsWaker)
{
    WrittenTrace trace;
    trace.run(10, 20, 0, "app-5", "S");
    trace.run(25, 35, 1, "other-9", "S");
    trace.wake(30, "other-9", 1, "app-5");
    const DocumentPtr document = trace.open();
    const std::vector<Lane> lanes = document->threadLanes(std::vector{document->trace().threadId(1)});
    const Lane& lane = *std::ranges::find(lanes, document->table("thread-states"), &Lane::table);
    const LaneItem sleep = lane.series[0].items[1];
    EXPECT_EQ(lane.categories[sleep.category].color, palette::sleeping);
    const Item waker = document->links({lane.table.get(), sleep.row}).at(0).from;
    EXPECT_EQ(waker.table->span(waker.row), (TimeRange{25'000, 35'000}));
}

// Numbers from each machine's unistd.h, for futex, read and fsync.
TEST(Syscalls, AreNamedOnEachMachineThoughTextDoesNotSayWhich)
{
    for (const std::vector<int>& numbers : {std::vector{98, 63, 82}, {240, 3, 118}, {202, 0, 74}}) {
        WrittenTrace trace;
        for (int time = 1; const int number : numbers) {
            trace.add(time++, "app-5", 0, fmt::format("sys_enter: NR {} (3, 0, 0, 0, 0, 0)", number));
            trace.add(time++, "app-5", 0, fmt::format("sys_exit: NR {} = -4", number));
        }
        EXPECT_THAT(cells(trace.open(), "syscalls", "name,duration_ns,result"),
                    ElementsAre("futex,1000,-4", "read,1000,-4", "fsync,1000,-4"));
    }
}

TEST(Syscalls, A32BitAppKeepsItsOwnNumbersAmong64BitOnes)
{
    WrittenTrace trace;
    for (int time = 1; time <= 80; ++time) {
        const bool isOld = time % 4 == 0;
        trace.add(time, isOld ? "old-6" : "new-5", 0,
                  fmt::format("sys_enter: NR {} (0, 0, 0, 0, 0, 0)", isOld ? 240 : 98));
    }
    EXPECT_THAT(cells(trace.open(), "syscalls", "name"), testing::AllOf(testing::SizeIs(80), testing::Each("futex")));
}

}  // namespace
}  // namespace tracelane::test
