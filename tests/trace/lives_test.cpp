#include "tests/readers/listing.h"

#include <gmock/gmock.h>

namespace tracelane::test::listing {
namespace {

using testing::ElementsAre;

// "NAME LIFE PROCESS" of each event.
Lines holders(const std::string& text)
{
    const TracePtr trace = traceOf(text);
    Lines lines;
    for (EventIndex event = 0; event < trace->size(); ++event) {
        const Thread& thread = trace->thread(event);
        lines.push_back(fmt::format("{} {} {}", thread.name.value_or("?"), thread.life, thread.process));
    }
    return lines;
}

TEST(Lives, ARenameKeepsTheLifeAndThreadsShareTheirProcess)
{
    EXPECT_THAT(holders("a-7 (7) [000] 1.000001: e: x=1\n"
                        "b-7 (7) [000] 1.000002: e: x=1\n"
                        "w-8 (7) [000] 1.000003: e: x=1\n"
                        "z-9 (-----) [000] 1.000004: e: x=1\n"),
                ElementsAre("a 0 0", "b 0 0", "w 1 0", "z 2 1"));
}

TEST(Lives, ABirthStartsANewLifeEvenUnderTheSameName)
{
    const std::string text = "sh-7 (7) [000] 1.000001: e: x=1\n"
                             "w-8 (7) [000] 1.000002: e: x=1\n"
                             "init-1 (1) [000] 2.000000: task_newtask: pid=7 comm=sh clone_flags=0 oom_score_adj=0\n"
                             "sh-7 (7) [000] 2.000001: e: x=1\n"
                             "w-9 (7) [000] 2.000002: e: x=1\n";
    EXPECT_THAT(holders(text), ElementsAre("sh 1 1", "w 3 1", "init 0 0", "sh 2 2", "w 4 2"));

    const TracePtr trace = traceOf(text);
    EXPECT_EQ(trace->findThread(7, 1), &trace->thread(0));
    EXPECT_EQ(trace->findThread(7, 2), &trace->thread(3));
    EXPECT_EQ(trace->findThread(9, 0), &trace->thread(4));
    EXPECT_EQ(trace->findThread(6, 0), nullptr);
}

TEST(Lives, WithoutABirthAnExitOrAnotherPidTells)
{
    EXPECT_THAT(holders("a-7 [000] 1.000001: sched_process_exit: comm=a pid=7 prio=120\n"
                        "a-7 [000] 1.000002: e: x=1\n"
                        "b-7 [000] 2.000000: e: x=1\n"
                        "w-8 (20) [000] 3.000000: e: x=1\n"
                        "w-8 (30) [000] 4.000000: e: x=1\n"),
                ElementsAre("a 0 0", "a 0 0", "b 1 1", "w 2 2", "w 3 3"));
}

TEST(Lives, AFormerHolderGetsBackTheNameThatItExitedWith)
{
    EXPECT_THAT(holders("camera-7 [000] 1.000001: sched_process_exit: comm=backup pid=7 prio=120\n"
                        "init-1 [000] 2.000000: sched_process_fork: comm=init pid=1 child_comm=init child_pid=7\n"
                        "camera-7 [000] 2.000001: e: x=1\n"),
                ElementsAre("backup 1 1", "init 0 0", "camera 2 2"));
}

TEST(CpuContexts, ComeFromTheFlagsColumn)
{
    const TracePtr trace = traceOf("a-7 [000] d.h1. 1.000001: e: x=1\n"
                                   "a-7 [000] ..s.. 1.000002: e: x=1\n"
                                   "a-7 [000] dN.2. 1.000003: e: x=1\n"
                                   "a-7 [000] 1.000004: e: x=1\n");
    EXPECT_EQ(trace->cpuContext(0), CpuContext::HardInterrupt);
    EXPECT_EQ(trace->cpuContext(1), CpuContext::SoftInterrupt);
    EXPECT_EQ(trace->cpuContext(2), CpuContext::Task);
    EXPECT_EQ(trace->cpuContext(3), CpuContext::Unknown);
}

}  // namespace
}  // namespace tracelane::test::listing
