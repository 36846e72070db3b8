#include "tests/cli/program.h"

#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

// Lines are compared as text once the oracle's spaces are gone, and as JSON only if that differs, which is far slower.
std::string withoutJsonSpaces(std::string_view line)
{
    std::string tight;
    bool inString = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (line[at] != ' ' || inString)
            tight += line[at];
        if (line[at] == '\\')
            tight += line[++at];
        else if (line[at] == '"')
            inString = !inString;
    }
    return tight;
}

class Oracle : public ProgramTest {
protected:
    void expectEvents(const std::filesystem::path& recording, const std::string& truth) const
    {
        const auto ours = splitLines(cli("script --format jsonl " + shellQuoted(recording)).out);
        const auto theirs = splitLines(truth);
        ASSERT_EQ(ours.size(), theirs.size()) << recording;
        for (std::size_t line = 0; line < ours.size(); ++line) {
            if (ours[line] != withoutJsonSpaces(theirs[line])) {
                ASSERT_EQ(nlohmann::json::parse(ours[line]).dump(), nlohmann::json::parse(theirs[line]).dump())
                    << recording << ", event " << line;
            }
        }
    }

    // Returns how many of the folder's recordings the oracle reads.
    [[nodiscard]] int expectEqualToReadPerf(const std::string& corpusFolder) const
    {
        int compared = 0;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(corpusPath(corpusFolder))) {
            const std::string start = entry.is_regular_file() ? readFile(entry.path()).substr(0, 8) : "";
            if (start != "PERFILE2" && start != "2ELIFREP")
                continue;
            const auto recording = entry.path().filename() == "data" ? entry.path().parent_path() : entry.path();
            const CommandResult truth =
                runShell(shellQuoted(corpusPath("tools/read-perf")) + " " + shellQuoted(recording));
            if (truth.status == 0) {
                expectEvents(recording, truth.out);
                ++compared;
            }
        }
        return compared;
    }
};

TEST_F(Oracle, JsonlEqualsReadPerfOnTheLabRecordings)
{
    REQUIRE_CORPUS();
    EXPECT_GE(expectEqualToReadPerf("traces/lab"), 8);
}

TEST_F(Oracle, JsonlEqualsReadPerfOnThePhoneRecordings)
{
    REQUIRE_CORPUS();
    EXPECT_GE(expectEqualToReadPerf("traces/phone"), 5);
}

TEST_F(Oracle, JsonlEqualsReadPerfOnThePublicRecordings)
{
    REQUIRE_CORPUS();
    EXPECT_GE(expectEqualToReadPerf("traces/public"), 45);
}

TEST_F(Oracle, JsonlEqualsThePhonesTruth)
{
    REQUIRE_CORPUS();
    for (const std::string name : {"galaxy-s21", "pixel-6", "qualcomm", "camera", "unrooted", "killed"}) {
        const std::string stem = corpusPath("traces/phone/" + name);
        expectEvents(stem + ".data", readMaybeGzipped(stem + ".events.jsonl.gz"));
    }
}

TEST_F(Oracle, OpcodesHaveNamesWhereAVendorsFormatGivesNone)
{
    REQUIRE_CORPUS();
    const std::string script = "script " + shellQuoted(corpusPath("traces/phone/galaxy-s21.data"));
    const std::string reads = printed(script + " --filter 'opcode == READ_10'");
    EXPECT_FALSE(reads.empty());
    EXPECT_TRUE(reads == printed(script + " --filter 'opcode == 0x28'"));
}

TEST_F(Oracle, FormatsFromAnotherRecordingGiveAKilledOneItsFields)
{
    REQUIRE_CORPUS();
    const std::string script =
        "script " + shellQuoted(corpusPath("traces/lab/killed.data")) + " --filter 'opcode >= 0'";
    EXPECT_NE(cli(script).err.find("--formats"), std::string::npos);
    EXPECT_NE(printed(script + " --formats " + shellQuoted(corpusPath("traces/lab/bench-6.12.data")))
                  .find("ufs:ufshcd_command: send_req: "),
              std::string::npos);
}

}  // namespace
}  // namespace tracelane::test
