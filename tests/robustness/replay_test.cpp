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
    std::error_code noneKept;
    for (const auto& kept : std::filesystem::directory_iterator(sourcePath("tests/fuzz/cases") / target.name, noneKept))
        EXPECT_NO_THROW(target.run(readFile(kept.path()))) << kept.path();
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, testing::Range(std::size_t{0}, fuzzTargets().size()),
                         [](const auto& test) { return std::string(fuzzTargets()[test.param].name); });

}  // namespace
}  // namespace tracelane::test
