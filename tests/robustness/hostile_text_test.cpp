#include "core/base/text.h"
#include "core/document/report/report.h"
#include "core/readers/reader.h"
#include "tests/cli/program.h"
#include "tests/fuzz/harness/exercise.h"
#include "tests/robustness/recordings.h"
#include "tests/support/perf_file.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

// A formula, a new window title, a cleared screen, markup, quotes, a reversal of the text, and a stray byte.
const std::string hostileWord = "=1+1\x1b]0;x\a\x1b[2J\xc2\x9b<script>\"',\\\xe2\x80\xae\xff";
const std::string hostileLines = hostileWord + "\r\nforged line";

std::string hostileRecording()
{
    PerfFile file({.kernel = hostileLines});
    const std::string event = hostileWord + ':' + hostileWord;
    file.define(event, {"int " + hostileWord + "n", "__data_loc char[] s"},
                R"("%s %s", __get_str(s), __print_symbolic(REC->n, {0, "\e[2J<script>"}))");
    file.define("ufs:ufshcd_command",
                {"__data_loc char[] dev_name", "__data_loc char[] str", "unsigned int tag", "u32 doorbell",
                 "int transfer_len", "u64 lba", "u8 opcode"},
                R"("%s", __print_symbolic(REC->opcode, {0xc1, "=\e[2J<script>"}))");
    file.define("ftrace:print", {"unsigned long ip", "char buf[80]"}, R"("%s", REC->buf)");
    file.comm(0, 1, 1, hostileLines);
    file.sample(event, {.time = 1000}, {{"s", hostileLines}});
    file.sample("ftrace:print", {.time = 1100}, {{"buf", "B|1|" + hostileWord}});
    file.sample("ftrace:print", {.time = 1200}, {{"buf", "C|1|" + hostileWord + "|5"}});
    for (const std::string& phase : {std::string("send"), std::string("complete"), hostileLines}) {
        file.sample("ufs:ufshcd_command", {.time = 2000 + phase.size()},
                    {{"dev_name", hostileLines}, {"str", phase}, {"opcode", 0xc1}, {"transfer_len", 4096}});
    }
    return file.bytes();
}

class HostileText : public ProgramTest {
protected:
    HostileText() { folder.write("hostile", hostileRecording()); }

    static constexpr const char* tables[] = {"script", "report ufs-commands", "report ufs-summary",
                                             "report events --group-by comm"};
};

TEST_F(HostileText, StaysTextInEveryTableDetailAndProblem)
{
    exerciseDocument(std::make_shared<Document>(traceOf(hostileRecording())));
}

TEST_F(HostileText, CannotDriveTheTerminalOrForgeALine)
{
    for (const std::string command :
         {"info", "list --details", "script", "script --format fields", "report ufs-commands",
          "report events --group-by comm", "script --filter 'event ~ x || missing == 1'"}) {
        const CommandResult result = cli(command + " hostile");
        EXPECT_EQ(result.status, command.ends_with('\'') ? 2 : 0) << command << result.err;
        EXPECT_NO_THROW(requireSafeForTerminal(result.out + result.err, command));
        EXPECT_THAT(result.out + result.err, testing::Not(testing::HasSubstr("\nforged"))) << command;
    }
    EXPECT_THAT(printed("script hostile"), testing::HasSubstr(R"(=1+1\x1b]0;x)"));
}

TEST_F(HostileText, IsNoFormulaAndBreaksNoRowInCsv)
{
    for (const std::string command : tables) {
        const auto rows = parseCsv(printed(command + " hostile --format csv"));
        ASSERT_GT(rows.size(), 1U) << command;
        for (const std::vector<std::string>& row : rows) {
            EXPECT_EQ(row.size(), rows.front().size()) << command;
            EXPECT_THAT(row, testing::Each(testing::Not(testing::StartsWith("=")))) << command;
        }
    }
}

TEST_F(HostileText, CsvIsEscapedOnATerminal)
{
    if (!haveProgram("script"))
        GTEST_SKIP() << "script, which makes a terminal, is not installed";
    const std::string shown = shell("script -qec 'tracelane-cli script hostile --format csv' /dev/null </dev/null").out;
    EXPECT_THAT(shown, testing::HasSubstr(R"(=1+1\x1b]0;x)"));
    EXPECT_EQ(shown.find('\x1b'), std::string::npos);
}

TEST_F(HostileText, IsNoMarkupInTheReport)
{
    const auto document = std::make_shared<Document>(readTrace(folder.write(hostileWord, hostileRecording())));
    for (const std::size_t runs : {1, 2}) {
        const std::string page = htmlReport(
            {std::vector<tracelane::Run>(runs, {document}), hostileLines, {{{1000, 2000}, hostileWord, hostileLines}}});
        EXPECT_NO_THROW(requireSafeForTerminal(page, "the report"));
        EXPECT_EQ(page.find("<script"), std::string::npos);
        EXPECT_NE(page.find("&lt;script&gt;"), std::string::npos);
    }
}

TEST_F(HostileText, ComesBackFromJson)
{
    for (const std::string command : tables) {
        for (const std::string& line : splitLines(printed(command + " hostile --format jsonl"))) {
            EXPECT_TRUE(nlohmann::json::accept(line)) << line;
            EXPECT_NO_THROW(requireSafeForTerminal(line, command));
        }
    }
    EXPECT_TRUE(nlohmann::json::accept(printed("export hostile")));
    const auto first = nlohmann::json::parse(splitLines(printed("script hostile --format jsonl")).at(0));
    EXPECT_EQ(first.at("comm"), toUtf8(hostileLines));
}

}  // namespace
}  // namespace tracelane::test
