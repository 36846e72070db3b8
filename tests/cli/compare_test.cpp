#include "tests/cli/program.h"
#include "tests/support/span_traces.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

class CompareCommandTest : public ProgramTest {
protected:
    CompareCommandTest()
    {
        folder.write("jobs.toml", jobRule);
        folder.write("old", JobFile().jobs("gone", 1, 50).jobs("read", 100, 200).bytes());
        folder.write("new", JobFile().jobs("read", 100, 250).bytes());
    }

    [[nodiscard]] std::vector<nlohmann::json> objects(const std::string& arguments) const
    {
        std::vector<nlohmann::json> all;
        for (const std::string& line : splitLines(printed(arguments + " --format jsonl")))
            all.push_back(nlohmann::json::parse(line));
        return all;
    }

    // Text that is no key and differs is given as "old / new".
    static bool isSideOf(const nlohmann::json& compared, const std::string& side, const nlohmann::json& reported)
    {
        for (const auto& cell : reported.items()) {
            const std::string measure = cell.key() + "_" + side;
            const auto found = compared.find(compared.contains(measure) ? measure : cell.key());
            const bool isUnknownText = cell.value().is_null() && !compared.contains(measure);
            if (found != compared.end() && *found != cell.value() && !isUnknownText &&
                found->dump().find(" / ") == std::string::npos)
                return false;
        }
        return true;
    }

    // Each side of the comparison holds exactly the rows of that side's report, and each change is their difference.
    void expectDifferenceOfReports(const std::string& table, const std::string& before, const std::string& after,
                                   const std::string& arguments) const
    {
        SCOPED_TRACE(table + " " + arguments);
        const std::vector<nlohmann::json> compared = objects("compare " + table + " " + arguments);
        ASSERT_FALSE(compared.empty());
        for (const std::string side : {"before", "after"}) {
            std::vector<nlohmann::json> reported =
                objects("report " + table + " " + (side == "before" ? before : after));
            for (const nlohmann::json& row : compared) {
                if (!row["only_in"].is_null() && row["only_in"] != side)
                    continue;
                const auto found =
                    std::ranges::find_if(reported, [&](const auto& one) { return isSideOf(row, side, one); });
                ASSERT_NE(found, reported.end()) << row;
                reported.erase(found);
            }
            EXPECT_EQ(reported.size(), 0U);
        }
        for (const nlohmann::json& row : compared)
            expectChanges(row);
    }

    static void expectChanges(const nlohmann::json& row)
    {
        for (const auto& cell : row.items()) {
            if (!cell.key().ends_with("_change_pct"))
                continue;
            const std::string measure = cell.key().substr(0, cell.key().rfind("_change_pct"));
            const nlohmann::json& from = row[measure + "_before"];
            const nlohmann::json& to = row[measure + "_after"];
            if (from.is_null() || to.is_null() || from == 0)
                EXPECT_TRUE(cell.value().is_null()) << measure;
            else
                EXPECT_NEAR(cell.value().get<double>(), (to.get<double>() / from.get<double>() - 1) * 100, 1e-4)
                    << measure;
        }
    }

    const std::vector<std::string> summaries{"ufs-summary",       "ufs-bursts",    "f2fs-counters", "f2fs-writes",
                                             "f2fs-write-totals", "io-by-process", "fsync-summary"};
};

TEST_F(CompareCommandTest, TwoRangesDifferAsTheirReportsDo)
{
    for (const std::string& table : summaries) {
        expectDifferenceOfReports(table, "perf.data --time ,41", "perf.data --time 41,",
                                  "perf.data perf.data --time ,41 --time-after 41,");
    }
    const std::string small = " --filter 'size_bytes == 4K'";
    expectDifferenceOfReports("ufs-summary", "perf.data" + small, "perf.data" + small,
                              "- perf.data <perf.data" + small);
    expectDifferenceOfReports("span-summary --rules jobs.toml", "old", "new", "old new");
}

TEST_F(CompareCommandTest, TwoKernelsAndFormatsDifferAsTheirReportsDo)
{
    REQUIRE_CORPUS();
    for (const char* name : {"lab/bench-6.12.data", "lab/bench-6.12.v7.dat", "phone/pixel-6.data"}) {
        const std::string other = shellQuoted(corpusPath("traces") / name);
        for (const std::string& table : summaries)
            expectDifferenceOfReports(table, "perf.data", other, "perf.data " + other);
    }
}

TEST_F(CompareCommandTest, FailIfSetsTheStatusAndStillPrintsEverything)
{
    const std::string command = "compare span-summary old new --rules jobs.toml --fail-if ";
    const CommandResult slower = cli(command + "'duration_p99_ns_change_pct > 10'");
    EXPECT_EQ(slower.status, 3);
    EXPECT_THAT(slower.err, HasSubstr("1 row: job, read."));
    EXPECT_THAT(slower.out, testing::ContainsRegex("read +duration_p99_ns +200 ns +250 ns +\\+25%"));
    EXPECT_THAT(slower.out, testing::ContainsRegex("gone +count +1 +only before"));

    const std::vector<std::pair<std::string, int>> cases{{"duration_p99_ns_change_pct > 25", 0},
                                                         {"duration_p99_ns_change_pct > 24.5", 3},
                                                         {"duration_p99_ns_change_pct < -5", 0},
                                                         {"only_in == before", 3},
                                                         {"duration_p99_ns_after >= 250ns && few_samples == \"\"", 3},
                                                         {"duration_p99_change_pct > 10", 2},
                                                         {"count_after >", 2},
                                                         {"", 2}};
    for (const auto& [condition, status] : cases)
        EXPECT_EQ(cli(command + shellQuoted(condition)).status, status) << condition;
    EXPECT_EQ(cli("compare ufs-summary perf.data perf.data --fail-if 'latency_p99_ns_change_pct != 0'").status, 0);
}

TEST_F(CompareCommandTest, TooFewSamplesForOnePercentileDoNotExcuseAnother)
{
    const auto reads = [](int microseconds) {
        std::string text;
        for (int read = 0; read < 200; ++read) {
            text += fmt::format("a-7 [000] .... 1.{:06}: block_rq_issue: 8,0 R 4096 () 8 + 8 [a]\n"
                                "a-7 [000] .... 1.{:06}: block_rq_complete: 8,0 R () 8 + 8 [0]\n",
                                read * 1000, read * 1000 + microseconds);
        }
        return text;
    };
    folder.write("quick", reads(300));
    folder.write("slow", reads(400));
    for (const std::string condition :
         {"'latency_p99_ns_verdict == worse'", "'latency_p99_ns_change_pct > 10 && few_samples == \"\"'"}) {
        EXPECT_EQ(cli("compare block-summary quick slow --fail-if " + condition).status, 3) << condition;
        EXPECT_EQ(cli("compare block-summary slow quick --fail-if " + condition).status, 0) << condition;
        const CommandResult empty = cli("compare block-summary quick new --fail-if " + condition);
        EXPECT_EQ(empty.status, 3);
        EXPECT_THAT(empty.err, HasSubstr("nothing to judge, so it fails. The second run has no rows."));
    }
    EXPECT_EQ(objects("compare block-summary quick slow").at(0)["latency_p999_ns_verdict"], "unsure");

    folder.write("failing", reads(300) + "a-7 [000] .... 2.000000: block_rq_issue: 8,0 R 4096 () 8 + 8 [a]\n"
                                         "a-7 [000] .... 2.000300: block_rq_complete: 8,0 R () 8 + 8 [-5]\n");
    EXPECT_EQ(cli("compare block-summary quick failing --fail-if 'failed_verdict == worse'").status, 3);
    EXPECT_THAT(printed("compare block-summary quick slow --format csv"),
                HasSubstr("latency_mean_ns_change_pct,only_in,few_samples,"));
}

TEST_F(CompareCommandTest, ReportHasTheSameGate)
{
    const std::vector<std::tuple<std::string, int, std::string>> cases{
        {"span-summary old --fail-if 'duration_max_ns > 100' --columns name", 3, "matches 1 row: job, read."},
        {"span-summary old --fail-if 'duration_max_ns > 200'", 0, ""},
        {"span-summary old new --fail-if 'duration_max_ns > 200'", 3, "new: --fail-if matches"},
        {"spans old --limit 1 --fail-if 'duration_ns > 100'", 3, "matches 100 rows."},
        {"spans old --group-by name --fail-if 'count > 100'", 0, ""},
        {"ufs-summary old --fail-if 'count > 0'", 3, "There are no rows."},
        {"ufs-summary perf.data --filter 'name == SYNCHRONIZE_CACHE' --fail-if 'bytes > 0'", 3, "bytes is unknown"},
        {"span-summary old absent --fail-if 'count > 0'", 1, "absent"},
        {"span-summary old --fail-if 'cuont > 0'", 2, "count"}};
    for (const auto& [arguments, status, message] : cases) {
        const CommandResult result = cli("report " + arguments + " --rules jobs.toml");
        EXPECT_EQ(result.status, status) << arguments;
        EXPECT_THAT(result.err, HasSubstr(message)) << arguments;
    }
}

TEST_F(CompareCommandTest, SaysWhatIsWrong)
{
    const std::vector<std::tuple<std::string, int, std::string>> cases{
        {"ufs-commands old new", 2, "Compare a summary instead"},
        {"ufs-sumary old new", 2, "Did you mean ufs-summary?"},
        {"ufs-summary old absent", 1, "absent"},
        {"ufs-summary old new -o new", 1, "new"},
        {"ufs-summary old new", 0, "Neither run has a row"}};
    for (const auto& [arguments, status, message] : cases) {
        const CommandResult result = cli("compare " + arguments);
        EXPECT_EQ(result.status, status) << arguments;
        EXPECT_THAT(result.err, HasSubstr(message));
    }
}

TEST_F(CompareCommandTest, RulesComeFromTheUsersFolderToo)
{
    EXPECT_TRUE(objects("report spans new").empty());
    ASSERT_EQ(shell("mkdir -p .config/tracelane/rules && mv jobs.toml .config/tracelane/rules").status, 0);
    EXPECT_EQ(objects("report spans new").size(), 100U);

    folder.write("bad.toml", "\n[[span]]\nnme = 'a'\n");
    const CommandResult bad = cli("report spans new --rules bad.toml");
    EXPECT_EQ(bad.status, 1);
    EXPECT_THAT(bad.err, HasSubstr("bad.toml:3: unknown key \"nme\""));
}

}  // namespace
}  // namespace tracelane::test
