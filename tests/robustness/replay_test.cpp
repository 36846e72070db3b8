#include "tests/fuzz/harness/targets.h"
#include "tests/support/files.h"

namespace tracelane::test {
namespace {

class Replay : public testing::TestWithParam<std::size_t> {
protected:
    const FuzzTarget& target = fuzzTargets()[GetParam()];
};

TEST_P(Replay, KeptCases)
{
    const std::filesystem::path folder = sourcePath("tests/fuzz/cases") / target.name;
    ASSERT_FALSE(std::filesystem::is_empty(folder));
    for (const auto& kept : std::filesystem::directory_iterator(folder))
        EXPECT_NO_THROW(target.run(readFile(kept.path()))) << kept.path();
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, testing::Range(std::size_t{0}, fuzzTargets().size()),
                         [](const auto& test) { return std::string(fuzzTargets()[test.param].name); });

}  // namespace
}  // namespace tracelane::test
