#include "core/readers/reader.h"
#include "tests/analysis/knowledge/agreement.h"
#include "tests/analysis/storage/recording.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <numeric>
#include <random>

// What a recording can know: with less of it, or through another recorder, no table says anything false.
namespace tracelane::test {
namespace {

void expectAgreement(const Thinned& whole, const Thinned& part, const std::string& what)
{
    for (const std::string& fault : findDisagreements(*whole.document, *part.document, part.originals))
        ADD_FAILURE() << "without " << what << ": " << fault;
}

class PartialRecording : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override
    {
        const bool isShipped = GetParam().starts_with("tests/") || GetParam().starts_with("resources/");
        if (!isShipped && !haveCorpus())
            GTEST_SKIP() << "TRACELANE_CORPUS is not set";
        trace = readTrace(isShipped ? sourcePath(GetParam()) : corpusPath(GetParam()));
        whole = withoutTypes(*trace, {});
    }

    // Without the corpus, as under the sanitizers, a few cases of each kind are tried.
    [[nodiscard]] static std::size_t tries(std::size_t all)
    {
        return haveCorpus() ? all : std::min<std::size_t>(all, 3);
    }

    TracePtr trace;
    Thinned whole;
    std::mt19937 random{20'261'230};
};

INSTANTIATE_TEST_SUITE_P(Real, PartialRecording,
                         testing::Values("tests/data/stack.data", "resources/samples/bench-6.1.data",
                                         "traces/stack/stalls.data", "traces/stack/timeout.trace.txt.gz",
                                         "traces/lab/mcq-6.12.data", "traces/phone/pixel-6.data"),
                         [](const auto& given) {
                             std::string name = std::filesystem::path(given.param).filename().string();
                             std::ranges::replace_if(name, [](char letter) { return !std::isalnum(letter); }, '_');
                             return name;
                         });

TEST_P(PartialRecording, WithoutEventTypesValuesStayOrAreNullOrMarked)
{
    std::vector<TypeId> fired;
    for (const EventType& type : trace->types()) {
        if (type.count > 0)
            fired.push_back(type.id);
    }
    std::ranges::shuffle(fired, random);
    for (std::size_t at = 0; at < tries(fired.size()); ++at)
        expectAgreement(whole, withoutTypes(*trace, {fired[at]}), trace->types()[fired[at]].name);
    for (std::size_t round = 0; round < tries(8); ++round) {
        std::ranges::shuffle(fired, random);
        const std::vector some(fired.begin(), fired.begin() + static_cast<std::ptrdiff_t>(fired.size() / 3));
        std::vector<std::string> names;
        for (const TypeId type : some)
            names.push_back(trace->types()[type].name);
        expectAgreement(whole, withoutTypes(*trace, some), fmt::format("({})", fmt::join(names, " ")));
    }
}

TEST_P(PartialRecording, WithoutAStretchOfACpuValuesStayOrAreNullOrMarked)
{
    for (std::size_t round = 0; round < tries(16); ++round) {
        const auto first = static_cast<EventIndex>(random() % trace->size());
        const auto last = std::min<std::size_t>(trace->size() - 1, first + (std::size_t{4} << random() % 11));
        const TimeRange stretch{trace->time(first), trace->time(static_cast<EventIndex>(last))};
        expectAgreement(whole, withoutStretch(*trace, trace->cpu(first), stretch),
                        fmt::format("(CPU {} from {} to {})", trace->cpu(first), stretch.start, stretch.end));
    }
}

// Both hold one ring buffer, and text rounds times to microseconds.
TEST(OneRunThroughTwoRecorders, GivesTheSameTables)
{
    REQUIRE_CORPUS();
    const DocumentPtr binary = openRecording(corpusPath("traces/lab/bench-6.12.v7.dat"));
    std::vector<EventIndex> same(binary->trace().size());
    std::iota(same.begin(), same.end(), 0);
    for (const char* name : {"bench-6.12.v6.dat.gz", "bench-6.12.trace.txt.gz"}) {
        SCOPED_TRACE(name);
        const DocumentPtr other = openRecording(corpusPath(std::string("traces/lab/") + name));
        ASSERT_EQ(other->trace().size(), same.size());
        EXPECT_THAT(findDisagreements(*binary, *other, same, 4000), testing::IsEmpty());
        for (const TableSpec& spec : offers().tables)
            EXPECT_EQ(other->table(spec.name)->rowCount, binary->table(spec.name)->rowCount) << spec.name;
    }
}

TEST(Disagreements, AreFoundWhereALossIsNotTold)
{
    StorageRecording whole;
    StorageRecording part;
    whole.command(100, 200, {});
    whole.command(300, 400, {});
    part.command(100, 200, {});
    EXPECT_THAT(findDisagreements(*whole.open(), *part.open(), {0, 1}),
                testing::Contains(testing::StartsWith("ufs-summary.count")));
}

}  // namespace
}  // namespace tracelane::test
