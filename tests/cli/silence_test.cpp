#include "tests/cli/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

// Two reads whose files nothing names, one of which never completes.
class NothingSilent : public ProgramTest {
protected:
    NothingSilent()
    {
        folder.write("t.txt", "a-7 [000] .... 1.000000: block_rq_issue: 8,0 R 4096 () 8 + 8 [a]\n"
                              "a-7 [000] .... 1.000300: block_rq_complete: 8,0 R () 8 + 8 [0]\n"
                              "a-7 [000] .... 1.000400: block_rq_issue: 8,0 R 4096 () 80 + 8 [a]\n");
    }

    [[nodiscard]] std::vector<std::string> hintsOf(const std::string& arguments) const
    {
        std::vector<std::string> lines = splitLines(cli(arguments).err);
        std::erase_if(lines, [](const std::string& line) { return line.find("note:") == std::string::npos; });
        return lines;
    }
};

TEST_F(NothingSilent, InfoHasTheProblemsOfTheAnalyses)
{
    const nlohmann::json info = nlohmann::json::parse(printed("info t.txt --format json"));
    EXPECT_EQ(info["analysed"], true);
    EXPECT_THAT(info["problems"].dump(), testing::HasSubstr("block_unpaired"));
    EXPECT_THAT(printed("info t.txt"), testing::Not(testing::HasSubstr("Problems: none")));
}

TEST_F(NothingSilent, AHintComesOnceForAColumnThatIsPrintedOrTested)
{
    const auto once = testing::ElementsAre(testing::HasSubstr("note: Not fully known: path"));
    EXPECT_THAT(hintsOf("report block-requests t.txt --columns path"), once);
    EXPECT_THAT(hintsOf("report block-requests t.txt t.txt --columns path --format csv"), testing::SizeIs(1));
    EXPECT_THAT(hintsOf("report block-requests t.txt --columns size_bytes --filter 'path == x'"), once);
    EXPECT_THAT(hintsOf("report block-requests t.txt --group-by path --columns count"), once);
    EXPECT_THAT(hintsOf("compare block-summary t.txt t.txt --filter 'path == x'"), once);
    EXPECT_THAT(hintsOf("report block-requests t.txt --columns size_bytes"), testing::IsEmpty());
    EXPECT_EQ(printed("report block-requests t.txt --columns path --format jsonl --limit 1"), "{\"path\":null}\n");
}

}  // namespace
}  // namespace tracelane::test
