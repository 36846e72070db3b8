#include "tests/cli/program.h"
#include "tests/support/perf_file.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// small.data has three events, a type that never fired, and a loss.
class Commands : public ProgramTest {
protected:
    Commands()
    {
        PerfFile file({.callChains = true});
        file.define("demo:tick", {"u32 n"}, R"("n=%u", REC->n)");
        file.define("demo:never", {"u32 n"});
        file.comm(0, 5, 5, "fio");
        file.sample("demo:tick", {1'000'000'000, 0, 5, 5, {0xffffffffffffff80, 0xffffffff81000010}}, {{"n", 1}});
        file.sample("demo:tick", {2'000'000'000, 0, 5}, {{"n", 2}});
        file.lost(2'500'000'000, 0, 41);
        file.sample("demo:tick", {3'000'000'000, 0, 5}, {{"n", 3}});
        folder.write("small.data", file.bytes());
    }

    // The values of n among the events that are printed.
    [[nodiscard]] std::string ticks(const std::string& options) const
    {
        std::string numbers;
        for (const std::string& line : splitLines(printed("script small.data " + options)))
            numbers += line.back();
        return numbers;
    }
};

TEST_F(Commands, InfoCountsEventsAndLosses)
{
    const CommandResult result = cli("info small.data --format json");
    const auto info = nlohmann::json::parse(result.out);
    EXPECT_EQ(info["events"], 3);
    EXPECT_EQ(info["event_counts"].dump(), R"({"demo:tick":3})");
    EXPECT_EQ(info["lost"], 41);
    EXPECT_EQ(info["duration_ns"], 2'000'000'000);
    EXPECT_THAT(info["problems"].dump(), HasSubstr(R"({"count":41,)"));
    EXPECT_THAT(info["problems"].dump(), HasSubstr(R"("kind":"lost_events")"));
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, StartsWith("tracelane-cli: warning: small.data: 41 "));
    EXPECT_THAT(printed("info perf.data"), testing::ContainsRegex("Events: +6,567\n.* 1,640  ufs:ufshcd_command\n"));
}

TEST_F(Commands, ListShowsEncodingsAndFields)
{
    EXPECT_EQ(printed("list small.data --match 'ti*'"), "  demo:tick" + std::string(42, ' ') + "[Tracepoint event]\n");
    EXPECT_THAT(printed("list small.data --details --match demo:never"),
                testing::ContainsRegex("\n        tracepoint/config=0x65/\n.*u32 +n +offset 8 +size 4\n$"));
}

TEST_F(Commands, ListReadsATracefsFolderPastABadEntry)
{
    std::filesystem::create_directories(folder.path() / "fs/events/a/bad");
    std::filesystem::create_directories(folder.path() / "fs/events/a/good");
    folder.write("fs/events/a/bad/format", "nonsense");
    folder.write("fs/events/a/good/format", "name: good\nID: 1\nformat:\n");
    folder.write("fs/events/a/good/id", "396\n");
    for (const std::string source : {"fs", "fs/events"}) {
        const CommandResult result = cli("list --details " + source);
        EXPECT_THAT(splitLines(result.out), ElementsAre(StartsWith("  a:good "), "        tracepoint/config=0x18c/"));
        EXPECT_THAT(result.err, HasSubstr("a/bad/format"));
        EXPECT_EQ(result.status, 0);
    }
}

TEST_F(Commands, TimeIncludesBothEndsAndCombinesWithTheFilter)
{
    EXPECT_EQ(ticks("--time 1,2"), "12");
    EXPECT_EQ(ticks("--time 1.000000001,"), "23");
    EXPECT_EQ(ticks("--time ,2.999999999 --filter 'n != 1'"), "2");
    EXPECT_THAT(cli("script small.data --time 7,8").err, HasSubstr("runs from 1.000000000 to 3.000000000"));
    EXPECT_THAT(cli("script small.data --filter 'event == demo:tock'").err, HasSubstr("Did you mean demo:tick?"));
}

TEST_F(Commands, StacksTakeTheirNamesFromKallsyms)
{
    folder.write("kallsyms", "ffffffff81000000 T submit_bio\nffffffff81000100 T next\n");
    EXPECT_THAT(printed("script small.data --ns --stacks --kallsyms kallsyms"),
                HasSubstr(" 1.000000000: demo:tick: n=1\n\tffffffff81000010 submit_bio+0x10 "));
}

TEST_F(Commands, RulesMakeSpans)
{
    folder.write("r.toml", "[[span]]\nname = 'work'\nbegin = 'n == 1'\nend = 'n == 3'\n");
    const auto span = nlohmann::json::parse(printed("report spans small.data --rules r.toml --format jsonl"));
    EXPECT_EQ(span["rule"], "work");
    EXPECT_EQ(span["duration_ns"], 2'000'000'000);
}

TEST_F(Commands, TheBurstGapDecidesWhereBurstsEnd)
{
    EXPECT_GT(splitLines(printed("report ufs-bursts perf.data --format jsonl")).size(), 1U);
    EXPECT_EQ(splitLines(printed("report ufs-bursts perf.data --format jsonl --burst-gap 60s")).size(), 1U);
}

TEST_F(Commands, ReportListsItsTables)
{
    EXPECT_THAT(printed("report --list"), HasSubstr("\nufs-commands "));
    EXPECT_THAT(printed("report --list perf.data --format csv"), HasSubstr("\nufs-commands,820,"));
}

TEST_F(Commands, ReportSortsLimitsAndPicksColumns)
{
    const std::string report = "report events small.data --format csv --columns n,tid --limit 2";
    EXPECT_EQ(printed(report + " --sort n --descending"), "n,tid\r\n3,5\r\n2,5\r\n");
    EXPECT_EQ(printed(report + " --filter 'n != 2'"), "n,tid\r\n1,5\r\n3,5\r\n");
}

TEST_F(Commands, ReportGroups)
{
    EXPECT_EQ(printed("report events small.data --format csv --group-by comm --measure n --filter 'n > 1'"),
              "comm,count,n_sum,n_mean,n_p50,n_p90,n_p99,n_max\r\nfio,2,5,2.5,2,3,3,3\r\n");
}

TEST_F(Commands, ReportGoesOnPastABadFileAndHoldsOneAtATime)
{
    const CommandResult result =
        shell("for n in $(seq 100 299); do ln small.data run$n.data; done; echo no > run150x.data\n"
              "ulimit -n 24; tracelane-cli report events run*.data --format csv --filter 'n == 2'");
    const auto rows = parseCsv(result.out);
    ASSERT_EQ(rows.size(), 201U);
    EXPECT_EQ(rows[0][0], "file");
    EXPECT_EQ(rows[200][0] + " " + rows[200][1], "run299.data 2000000000");
    EXPECT_THAT(result.err, HasSubstr("run150x.data: it is not a recording"));
    EXPECT_EQ(result.status, 1);
}

TEST_F(Commands, OverSeveralFilesTextLinesUpAndAnUnknownNameMatchesNothing)
{
    const auto lines = splitLines(printed("report events small.data perf.data --filter 'n == 1 || ts == 36847379221'"));
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_EQ(lines[0].find("event"), lines[1].find("demo:tick"));
    EXPECT_EQ(lines[0].find("event"), lines[2].find("f2fs:"));
    EXPECT_THAT(cli("report ufs-commands small.data perf.data --filter 'latncy_ns > 0'").err,
                HasSubstr("Did you mean latency_ns?"));
}

TEST_F(Commands, ExportWritesWhatMatches)
{
    const auto instants = [&](const std::string& options) {
        EXPECT_EQ(printed("export small.data -o out.json " + options), "");
        const auto events = nlohmann::json::parse(readFile(folder.path() / "out.json"))["traceEvents"];
        return std::ranges::count_if(events, [](const auto& event) { return event["name"] == "demo:tick"; });
    };
    EXPECT_EQ(instants(""), 3);
    EXPECT_EQ(instants("--time 2, --filter 'n < 3'"), 1);
}

TEST_F(Commands, TheSameBytesAtAnyNumberOfJobsAndFromStandardInput)
{
    for (const std::string command :
         {"script", "script --format fields", "script --format csv", "script --format jsonl", "report ufs-commands",
          "report ufs-summary --format csv", "export"}) {
        const std::string alone = printed(command + " perf.data --jobs 1");
        EXPECT_GT(alone.size(), 200U) << command;
        EXPECT_TRUE(shell("cat perf.data | tracelane-cli " + command + " - --jobs 7").out == alone) << command;
    }
}

TEST_F(Commands, FailuresNameTheirCauseAndHaveTheirStatus)
{
    folder.write("empty", "");
    folder.write("bad.toml", "[[span]");
    const std::tuple<const char*, int, const char*> cases[] = {
        {"", 2, "[OPTIONS] COMMAND"},
        {"scrip perf.data", 2, "Did you mean script?"},
        {"perf.data", 2, "info perf.data"},
        {"script", 2, "FILE is required"},
        {"script perf.data small.data", 2, "small.data"},
        {"script perf.data --colour", 2, "--colour"},
        {"script perf.data --format xml", 2, "text, fields, csv, jsonl"},
        {"script perf.data --format csv --stacks", 2, "no place for call chains"},
        {"script perf.data --time 5", 2, "FROM,TO"},
        {"script perf.data --jobs many", 2, "--jobs"},
        {"script missing.data --filter 'cpu = 1'", 2, "  cpu = 1\n      ^\n"},
        {"script perf.data --filter 'opcod == 1'", 2, "Did you mean opcode?"},
        {"script - --formats -", 2, "only once"},
        {"export perf.data --filter 'opcod == 1'", 2, "Did you mean opcode?"},
        {"report ufs-sumary perf.data", 2, "Did you mean ufs-summary?"},
        {"report ufs-summary perf.data --filter 'tag == 1 || count > 1'", 2, "Join them with &&"},
        {"report perf.data", 2, "comes before the file"},
        {"report ufs-summary", 2, "Give a table and recordings"},
        {"report ufs-commands perf.data --sort latency", 2, "Did you mean latency_ns?"},
        {"report ufs-bursts perf.data --burst-gap soon", 2, "not a duration"},
        {"info missing.data", 1, "missing.data: "},
        {"info empty", 1, "it is empty"},
        {"info -", 1, "standard input: it is empty"},
        {"list .", 1, "no tracepoint formats"},
        {"script perf.data --formats empty", 1, "empty: "},
        {"report findings perf.data --rules bad.toml", 1, "bad.toml"},
        {"report ufs-summary empty missing.data", 1, "2 of 2"},
    };
    for (const auto& [arguments, status, message] : cases) {
        const CommandResult result = cli(arguments);
        EXPECT_EQ(result.status, status) << arguments;
        EXPECT_THAT(result.err, HasSubstr(message)) << arguments;
        EXPECT_EQ(result.out, "") << arguments;
    }
}

TEST_F(Commands, AFileNameCannotDriveTheTerminal)
{
    EXPECT_THAT(cli("info " + shellQuoted("\x1b[2J")).err, StartsWith(R"(tracelane-cli: \x1b[2J: )"));
}

TEST_F(Commands, PrintsItsVersion)
{
    EXPECT_EQ(printed("--version"), "tracelane-cli " TRACELANE_VERSION "\n");
}

}  // namespace
}  // namespace tracelane::test
