#include "tests/cli/program.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

class CacheCommand : public ProgramTest {
protected:
    [[nodiscard]] CommandResult withOwnCache(const std::string& line) const
    {
        return shell("export XDG_CACHE_HOME=\"$PWD/cache\"; unset TRACELANE_CACHE_MIB; " + line);
    }
};

TEST_F(CacheCommand, ShowsAndClearsTheIndexOfALargeRecording)
{
    const std::string last = "tracelane-cli script large.txt --time 1000000,";
    const CommandResult first =
        withOwnCache("seq -f 'a-1 [0] %.1f: tick: n=7' 1000000 > large.txt; sleep 0.1; " + last);
    EXPECT_THAT(first.out, HasSubstr("n=7"));
    EXPECT_EQ(withOwnCache(last).out, first.out);

    // The sample is too small to be kept.
    EXPECT_THAT(withOwnCache("tracelane-cli report ufs-summary perf.data; tracelane-cli cache").out,
                HasSubstr("Indexes:  1\n"));
    EXPECT_THAT(withOwnCache("tracelane-cli cache --clear").out, HasSubstr("Indexes:  0\n"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "cache/tracelane/indexes"));
}

TEST_F(CacheCommand, TakesItsLimitFromTheEnvironment)
{
    EXPECT_THAT(withOwnCache("TRACELANE_CACHE_MIB=512 tracelane-cli cache").out, HasSubstr("Limit:    512 MiB\n"));
    const CommandResult wrong = withOwnCache("TRACELANE_CACHE_MIB=1G tracelane-cli cache");
    EXPECT_EQ(wrong.status, 1);
    EXPECT_THAT(wrong.err, HasSubstr("TRACELANE_CACHE_MIB: it is no whole number"));
}

}  // namespace
}  // namespace tracelane::test
