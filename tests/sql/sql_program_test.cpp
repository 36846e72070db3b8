#include "core/sql/editing.h"
#include "tests/cli/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

class SqlProgram : public ProgramTest {
protected:
    [[nodiscard]] std::vector<nlohmann::json> stored(const std::string& table) const
    {
        std::vector<nlohmann::json> rows;
        for (const std::string& line : splitLines(shell("gzip -dc set/table=" + table + "/*.jsonl.gz").out))
            rows.push_back(nlohmann::json::parse(line));
        return rows;
    }
};

TEST_F(SqlProgram, RunsEachQueryOfTheManual)
{
    const std::vector<SavedQuery> examples = sqlExamplesIn(readFile(sourcePath("docs/sql.md")));
    EXPECT_GE(examples.size(), 10U);
    for (const auto& [name, text] : examples) {
        const auto rows = parseCsv(printed("sql --format csv " + shellQuoted(text) + " perf.data"));
        ASSERT_GT(rows.size(), 1U) << name;
        EXPECT_TRUE(std::any_of(rows.begin() + 1, rows.end(), [](const auto& row) { return !row.back().empty(); }))
            << name;
    }
}

TEST_F(SqlProgram, AgreesWithTheSummary)
{
    EXPECT_EQ(printed("sql --format csv 'SELECT name, count(*) AS count, median(latency_ns) AS latency_p50_ns,"
                      " percentile(latency_ns, 99.9) AS latency_p999_ns FROM ufs_commands GROUP BY name' perf.data"),
              printed("report ufs-summary --format csv --sort name --columns name,count,latency_p50_ns,latency_p999_ns "
                      "perf.data"));
}

TEST_F(SqlProgram, MarksAMistakeInItsLine)
{
    const CommandResult result = cli("sql 'SELECT tag,\n  latncy_ns\nFROM ufs_commands' perf.data");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("Line 2, column 3: There is no column latncy_ns. Did you mean latency_ns?\n"
                                      "    latncy_ns\n    ^^^^^^^^^\n"));
}

TEST_F(SqlProgram, PassesOverABadRecording)
{
    folder.write("bad", "no recording");
    const CommandResult result =
        cli("sql --format csv 'SELECT file, count(*) FROM ufs_commands GROUP BY 1' bad perf.data - <perf.data");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(splitLines(result.out),
                testing::UnorderedElementsAre(HasSubstr("file,"), HasSubstr("perf.data,820"), HasSubstr("-,820")));
    EXPECT_THAT(result.err, HasSubstr("1 of 3 recordings could not be read"));
}

TEST_F(SqlProgram, WritesADataSetFromManyProcessesAndSkipsWhatIsDone)
{
    folder.write("bad", "no recording");
    const std::string command = "tracelane-cli export --tables set --only ufs-commands,f2fs_write_end ";
    ASSERT_EQ(
        shell("cp perf.data b.data; for file in perf.data b.data ./perf.data; do " + command + "$file & done; wait")
            .status,
        0);
    EXPECT_EQ(stored("recordings").size(), 2U);
    EXPECT_EQ(stored("ufs-commands").size(), 2 * 820U);
    EXPECT_EQ(stored("f2fs_write_end").size(), 2 * 672U);
    EXPECT_EQ(stored("recordings").at(0)["kernel"], "6.1.0-59-amd64");
    EXPECT_EQ(shell("find set -name '*.part'").out, "");

    const CommandResult again = shell("touch -d 2001-01-01 b.data; " + command + "bad perf.data b.data");
    EXPECT_EQ(again.status, 1);
    EXPECT_THAT(again.err, HasSubstr("1 recording written, 1 done before, 1 could not be read."));
    EXPECT_EQ(stored("ufs-commands").size(), 2 * 820U);
}

TEST_F(SqlProgram, WritesEveryTableWithTypesThatHoldItsValues)
{
    ASSERT_EQ(cli("export perf.data --tables set").status, 0);
    const auto listed = parseCsv(printed("report --list --format csv perf.data"));
    for (const std::vector<std::string>& table : std::span(listed).subspan(1)) {
        const std::vector<nlohmann::json> rows = stored(table[0]);
        EXPECT_EQ(std::to_string(rows.size()), table[1]) << table[0];
        const auto schema = nlohmann::json::parse(shell("cat set/table=" + table[0] + "/_schema-*.json").out);
        for (const nlohmann::json& column : schema["columns"]) {
            for (const nlohmann::json& row : rows) {
                const nlohmann::json& cell = row.at(column["name"].get<std::string>());
                ASSERT_TRUE(cell.is_null() || (column["type"] == "STRING"   ? cell.is_string()
                                               : column["type"] == "DOUBLE" ? cell.is_number()
                                                                            : cell.is_number_integer()))
                    << table[0] << column << cell;
            }
        }
    }
}

TEST(SqlCompletion, FollowsTheTablesOfTheQuery)
{
    const std::vector<SqlTableSchema> schema{{"fsyncs", "", {{"latency_ns"}, {"transaction"}}},
                                             {"stalls", "", {{"label"}}}};
    const auto offered = [&](const std::string& before, const std::string& after = "") {
        return completeSql(before + after, before.size(), schema).candidates;
    };
    EXPECT_THAT(offered("SELECT * FROM s"), testing::ElementsAre("stalls", "fsyncs"));
    EXPECT_THAT(offered("SELECT la", " FROM fsyncs"), testing::ElementsAre("latency_ns", "lag("));
    EXPECT_THAT(offered("SELECT f.", " FROM fsyncs AS f JOIN stalls s"),
                testing::ElementsAre("latency_ns", "\"transaction\""));
    EXPECT_THAT(offered("SELECT 'la", "' FROM fsyncs"), testing::IsEmpty());
}

}  // namespace
}  // namespace tracelane::test
