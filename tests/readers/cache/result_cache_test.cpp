#include "core/base/error.h"
#include "core/document/presentation.h"
#include "core/export/table_export.h"
#include "core/view/indexed_lane.h"
#include "tests/readers/cache/cache_fixture.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <random>

namespace tracelane::test {
namespace {

// By what was asked, so that a failure names it.
using Answers = std::map<std::string, std::string>;

std::string tableText(const Document& document, const std::string& name)
{
    const TablePtr table = document.table(name);
    StringOutput output;
    exportRows(*table, RowSet::all(table->rowCount), {}, output);
    for (const Column& column : table->columns)
        output.text += fmt::format("{} {} {}\n", column.hint, column.isEstimate, column.hiddenByDefault);
    for (Row row = 0; row < table->rowCount; row += table->rowCount / 8 + 1) {
        if (table->events)
            output.text += fmt::format("{}\n", table->events(row));
        for (const Detail& detail : document.details({table.get(), row}))
            output.text += fmt::format("{} {} {}\n", detail.name, detail.value, detail.children.size());
        for (const auto& [from, to, inferred] : document.links({table.get(), row}))
            output.text +=
                fmt::format("{} {} {} {} {}\n", from.table->name, from.row, to.table->name, to.row, inferred);
    }
    return output.text;
}

std::string laneText(const IndexedLane& lane)
{
    std::string text;
    for (std::size_t which = 0; which < lane.seriesCount(); ++which) {
        lane.series(which).walk(
            TimeRange::all(),
            [&](const SeriesIndex::Node& node) {
                text +=
                    fmt::format("{} {} {} {} {}\n", node.starts.first, node.end(), node.bands,
                                node.values ? node.values->sum : 0, node.shares ? *node.shares : SeriesIndex::Shares{});
                return false;
            },
            [&](const LaneItem& item) {
                text += fmt::format("{} {} {} {} {}\n", item.start, item.value, item.row, item.slot, item.category);
            });
    }
    if (lane.lane().kind == LaneKind::HeatMap)
        text += fmt::format("{} {}", lane.heat().edge(3), lane.heat().countsBefore(lane.items().size()));
    return text;
}

std::string problemsText(const Document& document)
{
    std::string text;
    for (const Problem& problem : document.problems())
        text += fmt::format("{} {} {}\n", problem.kind, problem.count, problem.message);
    return text;
}

Answers answersOf(const TracePtr& trace, const AnalysisOptions& options = {})
{
    const auto document = std::make_shared<const Document>(trace, options);
    const PresentationPtr shown = present(document);
    Answers answers{{"problems", problemsText(*document)}};
    for (const TableSpec& spec : Document::tableSpecs())
        answers[spec.name] = tableText(*document, spec.name);
    for (const IndexedLanePtr& lane : shown->lanes)
        answers[lane->lane().id] = laneText(*lane);
    for (const Task& process : shown->processes)
        answers["processes"] += fmt::format("{} {} {}\n", process.title, process.eventCount, process.lastEvent);
    return answers;
}

void expectSameAnswers(const Answers& found, const Answers& expected)
{
    EXPECT_EQ(found.size(), expected.size());
    for (const auto& [question, answer] : expected)
        EXPECT_TRUE(found.contains(question) && found.at(question) == answer) << question;
}

class ResultCacheTest : public CacheFixture {
protected:
    using Files = std::map<std::filesystem::path, std::filesystem::file_time_type>;

    [[nodiscard]] Files resultFiles() const
    {
        Files files;
        std::error_code missing;
        for (const auto& entry : std::filesystem::directory_iterator(cache.folder, missing)) {
            if (entry.path().extension() == ".result")
                files.emplace(entry.path(), entry.last_write_time());
        }
        return files;
    }

    [[nodiscard]] Answers answersAgain(const std::filesystem::path& path, const AnalysisOptions& options = {}) const
    {
        const TracePtr trace = find(path);
        if (!trace)
            throw std::runtime_error("the index was not found");
        trace->cache()->startWriting();
        return answersOf(trace, options);
    }

    void expectSameWithAndWithout(const std::filesystem::path& path) const
    {
        SCOPED_TRACE(path);
        const Answers expected = answersOf(readTrace(path));
        cache.clear();
        expectSameAnswers(answersOf(readAndKeep(path)), expected);
        const Files written = resultFiles();
        expectSameAnswers(answersAgain(path), expected);
        EXPECT_FALSE(written.empty());
        EXPECT_TRUE(resultFiles() == written) << "something was worked out again";
    }

    const std::filesystem::path stack = sourcePath("tests/data/stack.data");
};

TEST_F(ResultCacheTest, GivesWhatAnalysingGives)
{
    for (const char* name :
         {"resources/samples/bench-6.1.data", "resources/samples/stalls.data", "tests/data/stack.data",
          "tests/data/timeout.trace.txt.gz", "tests/data/stall-chains.trace.txt.gz"})
        expectSameWithAndWithout(sourcePath(name));
}

TEST_F(ResultCacheTest, GivesWhatAnalysingGivesForOtherRecorders)
{
    REQUIRE_CORPUS();
    std::size_t checked = 0;
    for (const char* from : {"traces/phone", "cases"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(corpusPath(from))) {
            try {
                if (entry.is_regular_file() && entry.file_size() > 0 && entry.file_size() < 1'000'000) {
                    expectSameWithAndWithout(entry.path());
                    ++checked;
                }
            } catch (const Error&) {
                continue;  // A witness or a README.
            }
        }
    }
    EXPECT_GT(checked, 15);
}

TEST_F(ResultCacheTest, OtherThresholdsGetTheirOwnAnswers)
{
    const AnalysisOptions options{.burstGap = 300'000, .stallMin = 1'000'000};
    const Answers usual = answersOf(readAndKeep(stack));
    const Answers expected = answersOf(readTrace(stack), options);
    ASSERT_NE(usual.at("phases"), expected.at("phases"));
    ASSERT_NE(usual.at("stalls"), expected.at("stalls"));
    expectSameAnswers(answersAgain(stack, options), expected);
    expectSameAnswers(answersAgain(stack), usual);
}

// A result that is found spares those that it was made from, but not what they had to say.
TEST_F(ResultCacheTest, EachTableBringsItsOwnProblems)
{
    const std::filesystem::path path = sourcePath("tests/data/timeout.trace.txt.gz");
    static_cast<void>(answersOf(readAndKeep(path)));
    const TracePtr read = readTrace(path);
    const TracePtr found = find(path);
    std::set<std::string> different;
    for (const TableSpec& spec : Document::tableSpecs()) {
        const auto problemsWith = [&](const TracePtr& trace) {
            const Document document(trace);
            static_cast<void>(document.table(spec.name));
            return problemsText(document);
        };
        EXPECT_EQ(problemsWith(found), problemsWith(read)) << spec.name;
        different.insert(problemsWith(read));
    }
    EXPECT_GT(different.size(), 1);
}

// Then some results are made from others that were found, so those must hold all that they are asked.
TEST_F(ResultCacheTest, DamagedMissingAndSwappedResultsAreWorkedOutAgain)
{
    std::mt19937 random(1);
    for (const std::filesystem::path& path : {stack, sourcePath("resources/samples/bench-6.1.data")}) {
        cache.clear();
        const Answers expected = answersOf(readAndKeep(path));
        for (int round = 0; round < 8; ++round) {
            std::string previous;
            for (const auto& [file, written] : resultFiles()) {
                const std::string intact = readFile(file);
                if (const auto harm = random() % 8; harm == 0)
                    flipByte(file, random() % intact.size());
                else if (harm == 1)
                    std::filesystem::resize_file(file, random() % intact.size());
                else if (harm == 2)
                    std::filesystem::remove(file);
                else if (harm == 3)
                    writeFile(file, previous);
                previous = intact;
            }
            expectSameAnswers(answersAgain(path), expected);
            ASSERT_GT(resultFiles().size(), 30);
        }
    }
}

TEST_F(ResultCacheTest, AnotherRecordingUnderTheSameNameHasNoneOfThem)
{
    const std::filesystem::path path = copyOfSample("perf.data");
    static_cast<void>(answersOf(readAndKeep(path)));
    writeFile(path, readFile(stack));
    const Answers expected = answersOf(readTrace(path));
    expectSameAnswers(answersOf(readAndKeep(path, false)), expected);
    readAndKeep(path).reset();
    EXPECT_TRUE(resultFiles().empty());
}

TEST_F(ResultCacheTest, NothingIsWrittenUnasked)
{
    static_cast<void>(answersOf(readAndKeep(stack, false)));
    EXPECT_EQ(cache.usage().bytes, 0);

    readAndKeep(stack).reset();
    cache.isReadOnly = true;
    static_cast<void>(answersAgain(stack));
    EXPECT_TRUE(resultFiles().empty());
}

TEST_F(ResultCacheTest, ResultsNeverPushTheirIndexOut)
{
    readAndKeep(stack).reset();
    cache.mostBytes = cache.usage().bytes + 20'000;
    const Answers expected = answersAgain(stack);
    EXPECT_LE(cache.usage().bytes, cache.mostBytes);
    EXPECT_FALSE(resultFiles().empty());
    expectSameAnswers(answersAgain(stack), expected);
}

TEST_F(ResultCacheTest, AResultThatIsCutWhileInUseCountsAsChanged)
{
    static_cast<void>(answersOf(readAndKeep(stack)));
    const Document document(find(stack));
    static_cast<void>(document.table("block-requests"));
    EXPECT_FALSE(document.trace().changed());
    for (const auto& [file, written] : resultFiles())
        std::filesystem::resize_file(file, 100);
    EXPECT_TRUE(document.trace().changed());
}

}  // namespace
}  // namespace tracelane::test
