#include "tests/cli/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

// Two reads without their inserts, one of which never completes.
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
        std::erase_if(lines, [](const std::string& line) { return line.find("block_rq_insert") == std::string::npos; });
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
    const auto once = testing::ElementsAre(testing::HasSubstr("note: Not fully known: queue_ns"));
    EXPECT_THAT(hintsOf("report block-requests t.txt --columns queue_ns"), once);
    EXPECT_THAT(hintsOf("report block-requests t.txt t.txt --columns queue_ns --format csv"), testing::SizeIs(1));
    EXPECT_THAT(hintsOf("report block-requests t.txt --columns latency_ns --filter 'queue_ns > 0'"), once);
    EXPECT_THAT(hintsOf("report block-requests t.txt --group-by comm --measure queue_ns"), once);
    EXPECT_THAT(hintsOf("compare block-summary t.txt t.txt --filter 'queue_ns > 0'"), once);
    EXPECT_THAT(hintsOf("report block-requests t.txt --columns latency_ns"), testing::IsEmpty());
    EXPECT_EQ(printed("report block-requests t.txt --columns queue_ns --format jsonl --limit 1"), "{\"queue_ns\":null}\n");
}

}  // namespace
}  // namespace tracelane::test
