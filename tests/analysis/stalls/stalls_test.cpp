#include "core/document/report/why.h"
#include "tests/analysis/stalls/written_trace.h"

// Stalls in what phones usually record: the scheduler's events, some of the block layer's, and no system calls.
namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Lines stallLines(const WrittenTrace& trace, const std::string& columns = "comm,cause,culprit_comm")
{
    return cells(trace.open(), "stalls", columns);
}

// It sleeps from 1 ms until an interrupt on CPU 0 wakes it at 31 ms.
WrittenTrace sleeperTrace(std::string_view task = "app-5", std::string_view interrupted = WrittenTrace::idle,
                          std::string_view flags = WrittenTrace::inInterrupt)
{
    WrittenTrace trace;
    trace.run(500, 1000, 1, task, "D");
    trace.wake(31'000, interrupted, 0, task, flags);
    trace.run(31'100, 32'000, 1, task, "S");
    return trace;
}

TEST(Stalls, TheThreadThatACompletionInterruptsIsNoCulpritEvenWithoutFlags)
{
    for (const std::string_view flags : {WrittenTrace::inInterrupt, std::string_view()}) {
        WrittenTrace trace = sleeperTrace("app-5", "game-9", flags);
        trace.run(100, 40'000, 0, "game-9", "S");
        trace.submit(900, "app-5", 1, "issue", 64);
        trace.complete(30'990, "game-9", 0, 64, flags);
        EXPECT_THAT(stallLines(trace, "comm,cause,cause_ns,culprit_comm"), ElementsAre("app,device,30000000,"));
    }
}

TEST(Stalls, AnotherAppsRequestThatMerelyOverlapsIsNoCause)
{
    WrittenTrace trace = sleeperTrace();
    trace.submit(900, "backup-9", 0, "issue", 64);
    trace.complete(30'990, WrittenTrace::idle, 0, 64);
    EXPECT_THAT(stallLines(trace), ElementsAre("app,unknown,"));
    EXPECT_THAT(stallLines(trace, "message"), ElementsAre(HasSubstr("sched:sched_blocked_reason")));
    EXPECT_THAT(findWhy(*trace.open(), {}).headline, HasSubstr("No app is known to have waited"));

    // It waits for a page that the other is reading.
    trace.reason(31'000, "app-5", true, "folio_wait_bit_common");
    EXPECT_THAT(stallLines(trace, "operation,cause,culprit_comm"), ElementsAre("io_wait,device,"));
}

TEST(Stalls, OnlyRequestsThatWereServedMeanwhileMakeAQueue)
{
    WrittenTrace trace = sleeperTrace();
    trace.submit(900, "app-5", 1, "insert", 64);
    trace.submit(30'000, "kworker/0:1H-7", 0, "issue", 64);
    trace.complete(30'990, WrittenTrace::idle, 0, 64);
    EXPECT_THAT(stallLines(trace), ElementsAre("app,unknown,"));

    trace.submit(200, "backup-9", 0, "insert", 128);
    trace.submit(210, "backup-9", 0, "issue", 128);
    trace.complete(29'900, WrittenTrace::idle, 0, 128);
    EXPECT_THAT(stallLines(trace, "cause,culprit_comm,queue_ns,device_ns,unknown_ns"),
                ElementsAre("queue,backup,28900000,1000000,100000"));
}

TEST(Stalls, ARequestThatHadToWakeTheLinkIsAResume)
{
    WrittenTrace trace = sleeperTrace();
    trace.submit(900, "app-5", 1, "insert", 64);
    trace.add(29'000, "kworker/0:2-8", 0, "ufshcd_profile_hibern8: 1d84000.ufshc: exit: took 27000 usecs, err 0");
    trace.submit(30'000, "kworker/0:1H-7", 0, "issue", 64);
    trace.complete(30'990, WrittenTrace::idle, 0, 64);
    EXPECT_THAT(stallLines(trace, "cause,cause_ns"), ElementsAre("resume,27000000"));
}

TEST(Stalls, ALockYieldsToWhatItsHolderWaitedFor)
{
    for (const bool waitsForJournal : {false, true}) {
        WrittenTrace trace;
        trace.run(100, 400, 0, "holder-9", waitsForJournal ? "D" : "R+");
        trace.run(500, 1000, 1, "app-5", "D");
        trace.reason(1000, "app-5", false, "ext4_buffered_write_iter");
        trace.run(410, 600, 0, waitsForJournal ? "jbd2/sda1-8-3" : "mixer-4", "R+");
        trace.run(601, 30'000, 0, waitsForJournal ? "jbd2/sda1-8-3" : "mixer-4", "S");
        if (waitsForJournal)
            trace.wake(29'990, "jbd2/sda1-8-3", 0, "holder-9");
        trace.run(30'010, 32'000, 0, "holder-9", "S");
        trace.wake(31'000, "holder-9", 0, "app-5");
        trace.run(31'100, 32'000, 1, "app-5", "S");
        EXPECT_THAT(cells(trace.open(), "stalls", "cause,culprit_comm,lock_ns", "tid == 5"),
                    ElementsAre(waitsForJournal ? "journal,,1000000" : "cpu,mixer,1000000"));
    }
}

TEST(Stalls, KernelThreadsAndIdleWaitsAreNoVictims)
{
    for (const char* task : {"kworker/u8:1-5", "jbd2/sda1-8-5", "f2fs_gc-254:3-5", "kswapd0-5"}) {
        WrittenTrace trace = sleeperTrace(task);
        trace.reason(31'000, task, true, "folio_wait_bit_common");
        EXPECT_THAT(stallLines(trace), IsEmpty()) << task;
    }
    WrittenTrace trace = sleeperTrace();
    trace.reason(31'000, "app-5", false, "msleep");
    trace.add(31'200, "app-5", 1, "sys_read(fd: 3, buf: 0, count: 1)");
    trace.wake(90'000, WrittenTrace::idle, 0, "app-5", WrittenTrace::inInterrupt);
    trace.run(90'010, 90'100, 1, "app-5", "S");
    trace.add(90'020, "app-5", 1, "sys_read -> 0x1");
    EXPECT_THAT(stallLines(trace), IsEmpty());
    EXPECT_THAT(findWhy(*trace.open(), {}).headline, HasSubstr("calm"));
}

TEST(Stalls, ARecordingWithLossesIsNotCalmAndInventsNoCount)
{
    const std::string switches = "a-5 [000] ..... 1.000000: sched_switch: prev_comm=a prev_pid=5 prev_prio=120 "
                                 "prev_state=S ==> next_comm=b next_pid=6 next_prio=120\n";
    const std::string later = "b-6 [000] ..... 2.000000: sched_waking: comm=a pid=5 prio=120 target_cpu=000\n";
    const auto open = [](std::string text) {
        return std::make_shared<const Document>(readTrace("text", storageOf(std::move(text))));
    };
    const DocumentPtr overwritten = open("# entries-in-buffer/entries-written: 2/9   #P:1\n" + switches + later);
    EXPECT_THAT(findWhy(*overwritten, {}).headline, HasSubstr("Where no records were lost"));
    EXPECT_THAT(cells(overwritten, "findings", "figure"), testing::ElementsAre("7 lost"));
    EXPECT_THAT(cells(open(switches + "CPU:0 [LOST EVENTS]\n" + later), "findings", "figure"),
                testing::ElementsAre("records lost"));
}

TEST(Stalls, AreGroupedAndNameTheMarkerThatCoversThem)
{
    WrittenTrace trace = sleeperTrace();
    trace.add(600, "app-5", 1, "tracing_mark_write: B|5|launch");
    trace.add(610, "app-5", 1, "tracing_mark_write: B|5|over before it");
    trace.add(620, "app-5", 1, "tracing_mark_write: E|5");
    trace.submit(900, "app-5", 1, "issue", 64);
    trace.complete(30'990, WrittenTrace::idle, 0, 64);
    trace.add(31'500, "app-5", 1, "tracing_mark_write: E|5");
    trace.run(40'000, 41'000, 1, "app-5", "D");
    trace.submit(40'900, "app-5", 1, "issue", 72);
    trace.complete(45'990, WrittenTrace::idle, 0, 72);
    trace.wake(46'000, WrittenTrace::idle, 0, "app-5", WrittenTrace::inInterrupt);

    const std::string summary = "process_name,cause,count,total_ns,max_ns";
    EXPECT_THAT(cells(trace.open(), "stall-summary", summary), ElementsAre("app,device,1,30000000,30000000"));
    const DocumentPtr finer = trace.open({.stallMin = 5 * oneMs});
    EXPECT_THAT(cells(finer, "stall-summary", summary), ElementsAre("app,device,2,35000000,30000000"));
    EXPECT_THAT(cells(finer, "stalls", "marker"), ElementsAre("launch", ""));
    EXPECT_THAT(cells(finer, "findings", "message", "kind == stall"), ElementsAre(HasSubstr("during \"launch\"")));
}

}  // namespace
}  // namespace tracelane::test
