#include "tests/cli/program.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using Wording = ProgramTest;

// The sample's longest stall, dd's 36 ms, has no known cause. sqlite3's 21 ms has one.
TEST_F(Wording, AStallWithNoKnownCauseDoesNotLead)
{
    EXPECT_THAT(splitLines(printed("report findings perf.data --columns title")),
                testing::ElementsAre("title", "sqlite3 stalled: Checkpoint", "Slow writes above 64 KiB",
                                     "dd stalled, cause unknown", "fio stalled, cause unknown"));
    EXPECT_THAT(printed("why perf.data"), testing::HasSubstr(" 1. sqlite3 waited"));
}

TEST_F(Wording, AnFsyncWithoutACheckpointIsFoundByTheKernelsWordsToo)
{
    const std::string byNumber = printed("report fsyncs perf.data --filter 'cp_reason == 0'");
    EXPECT_THAT(byNumber, testing::HasSubstr("no checkpoint"));
    EXPECT_EQ(printed(R"(report fsyncs perf.data --filter 'cp_reason == "no checkpoint"')"), byNumber);
    EXPECT_EQ(printed(R"(report fsyncs perf.data --filter 'cp_reason == "no needed"')"), byNumber);
}

// The sample has two phases of 4 KiB random writes: fio's before second 41, and sqlite3's after it.
TEST_F(Wording, AComparedRowSaysWhichTextChanged)
{
    EXPECT_THAT(
        cli("compare phases perf.data perf.data --time-before 40,41 --time-after 42, --fail-if 'iops_change_pct < 0'")
            .err,
        testing::HasSubstr("4 KiB random write, Limited by: both → host, Top process: fio → sqlite3"));
}

}  // namespace
}  // namespace tracelane::test
