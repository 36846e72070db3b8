#include "tests/cli/program.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

class CommandOutput : public ProgramTest {
protected:
    CommandOutput() { folder.write("out", "old"); }

    void expectNothingChanged() const
    {
        EXPECT_EQ(shell("LC_ALL=C ls -A; cat out").out, "out\nperf.data\nold");
        EXPECT_TRUE(readFile(folder.path() / "perf.data") == readFile(sampleRecording()));
    }
};

TEST_F(CommandOutput, AFileGetsWhatStandardOutputWould)
{
    const CommandResult result = cli("script perf.data --format csv -o out");
    EXPECT_EQ(result.out + result.err, "");
    EXPECT_TRUE(readFile(folder.path() / "out") == printed("script perf.data --format csv -o -"));
}

TEST_F(CommandOutput, NeverReplacesAnInput)
{
    for (const char* line :
         {"tracelane-cli script perf.data -o ./perf.data", "tracelane-cli export - -o perf.data < perf.data",
          "ln -s perf.data link; tracelane-cli script perf.data -o link; s=$?; rm link; exit $s",
          "tracelane-cli report findings perf.data --rules out -o out",
          "tracelane-cli report findings missing perf.data -o perf.data"}) {
        const CommandResult result = shell(line);
        EXPECT_EQ(result.status, 1) << line;
        EXPECT_THAT(result.err, testing::HasSubstr("never overwritten")) << line;
    }
    expectNothingChanged();
}

TEST_F(CommandOutput, AFailureLeavesTheOldFileWhole)
{
    EXPECT_EQ(cli("script missing.data -o out").status, 1);
    EXPECT_EQ(cli("script perf.data --filter 'absent == 1' -o out").status, 2);
    EXPECT_EQ(cli("script perf.data -o no/such/folder").status, 1);
    const CommandResult full = shell("ulimit -f 100; tracelane-cli script perf.data -o out");
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.err, testing::HasSubstr("out: it cannot be written"));
    expectNothingChanged();
}

TEST_F(CommandOutput, WritesThroughADescriptorAndKeepsLinks)
{
    const std::string once = printed("report --list");
    const CommandResult result =
        shell("ln -s /dev/fd/1 link; ln -s new dangling\n"
              "for to in /dev/fd/1 link link /dev/stdout; do tracelane-cli report --list -o $to >> out; done\n"
              "{ echo a >&3; tracelane-cli report --list -o /proc/self/fd/3; echo b >&3; } 3> shared\n"
              "tracelane-cli report --list -o dangling; readlink link dangling");
    EXPECT_EQ(result.out + result.err, "/dev/fd/1\nnew\n");
    EXPECT_EQ(readFile(folder.path() / "out"), "old" + once + once + once + once);
    EXPECT_EQ(readFile(folder.path() / "shared"), "a\n" + once + "b\n");
    EXPECT_EQ(readFile(folder.path() / "new"), once);
    EXPECT_EQ(cli("info perf.data -o /dev/fd/7 7>&-").status, 1);
    EXPECT_EQ(cli("info perf.data -o /dev/stdin < out").status, 1);
    EXPECT_EQ(cli("info perf.data -o /dev/stdout >> perf.data").status, 1);
}

TEST_F(CommandOutput, AReplacedFileKeepsItsOwnerGroupAndMode)
{
    if (shell("chmod 640 out && chown 1234:5678 out").status != 0)
        GTEST_SKIP() << "this user may not give a file away";
    EXPECT_EQ(shell("tracelane-cli report --list -o out && stat -c '%u %g %a' out").out, "1234 5678 640\n");
}

TEST_F(CommandOutput, AnArchiveListsItsRecordingsAndIsNeverReplaced)
{
    ASSERT_EQ(shell("cp perf.data b.data && tar cf all.tar perf.data b.data out").status, 0);
    const CommandResult several = cli("info all.tar");
    EXPECT_EQ(several.status, 1);
    EXPECT_THAT(several.err, testing::EndsWith("\n  all.tar::perf.data\n  all.tar::b.data\n"));
    EXPECT_EQ(printed("report ufs-summary all.tar::b.data"), printed("report ufs-summary perf.data"));
    EXPECT_THAT(cli("info all.tar::b.data -o all.tar").err, testing::HasSubstr("never overwritten"));
}

// The signal comes once the draft exists, with far more to write than can be done by then.
TEST_F(CommandOutput, ASignalLeavesTheOldFileWhole)
{
    for (const auto& [name, status] : {std::pair{"INT", 130}, {"TERM", 143}}) {
        const CommandResult result = shell(
            "env --default-signal tracelane-cli report events $(yes perf.data | head -5000) --format csv -o out &\n"
            "until [ -n \"$(find . -name '.tracelane-*' -size +0)\" ] || ! kill -0 $!; do sleep 0.01; done\n"
            "kill -" +
            std::string(name) + " $!; wait $!");
        EXPECT_EQ(result.status, status) << result.err;
        expectNothingChanged();
    }
}

// The program waits for the pipe after its first batch, and the file is emptied meanwhile.
TEST_F(CommandOutput, AnInputThatChangesGivesAnErrorAndNoWrongLine)
{
    const std::string whole = printed("script perf.data");
    const CommandResult result = shell("{ tracelane-cli script perf.data -j 1; echo $? >&2; } |"
                                       " { dd bs=1 count=1 status=none; : > perf.data; cat; }");
    EXPECT_THAT(result.err, testing::AllOf(testing::HasSubstr("the file changed"), testing::EndsWith("\n1\n")));
    EXPECT_TRUE(whole.starts_with(result.out));
}

TEST_F(CommandOutput, AClosedPipeEndsItQuietly)
{
    const CommandResult result = shell("{ tracelane-cli script perf.data; echo $? >&2; } | head -1");
    EXPECT_EQ(splitLines(result.out).size(), 1U);
    EXPECT_EQ(result.err, "0\n");
}

TEST_F(CommandOutput, AClosedPipeDoesNotPassAGate)
{
    EXPECT_THAT(shell("{ tracelane-cli report events perf.data --fail-if 'cpu >= 0'; echo $? >&2; } | head -1").err,
                testing::EndsWith("\n3\n"));
}

TEST_F(CommandOutput, AFullStandardOutputIsAFailure)
{
    const CommandResult result = cli("info perf.data > /dev/full");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::HasSubstr("standard output: it cannot be written"));
}

}  // namespace
}  // namespace tracelane::test
