#include "core/base/error.h"
#include "core/document/document.h"
#include "core/export/table_export.h"
#include "tests/readers/cache/cache_fixture.h"
#include "tests/readers/listing.h"

#include <gmock/gmock.h>
#include <random>
#include <thread>

namespace tracelane::test::listing {
namespace {

namespace fs = std::filesystem;

// Everything that a trace can be asked.
Lines everything(const TracePtr& trace)
{
    StringOutput script;
    const Document document(trace);
    for (const ExportFormat format : {ExportFormat::Text, ExportFormat::Jsonl})
        exportRows(*document.events(), RowSet::all(trace->size()), {.format = format}, script);
    Lines lines = splitLines(script.text);
    for (const Lines& more : {problems(*trace), losses(*trace)})
        lines.insert(lines.end(), more.begin(), more.end());
    for (const Thread& thread : trace->threads())
        lines.push_back(fmt::format("{} {} {} {}", thread.life, thread.process, thread.lifeStart, thread.lastEvent));
    for (EventIndex event = 0; event < trace->size(); event += 7) {
        for (const StackFrame& frame : trace->stack(event))
            lines.push_back(fmt::format("{} {} {} {}", frame.address, frame.symbol, frame.symbolOffset, frame.module));
    }
    const TraceInfo& info = trace->info();
    lines.push_back(fmt::format("{} {} {} {}", info.fileName, info.format, info.kernel, trace->lostCount()));
    return lines;
}

class IndexCacheTest : public CacheFixture {
protected:
    [[nodiscard]] fs::path onlyEntry() const { return fs::directory_iterator(cache.folder)->path(); }

    // Gives what reading gives.
    TracePtr keep(const fs::path& path) const
    {
        readAndKeep(path).reset();
        return readTrace(path.string(), openFile(path));
    }

    void expectSameWhenFound(const fs::path& path) const
    {
        const TracePtr read = keep(path);
        const TracePtr found = find(path);
        ASSERT_NE(found, nullptr) << path;
        EXPECT_TRUE(everything(found) == everything(read)) << path;
    }
};

TEST_F(IndexCacheTest, GivesWhatReadingGives)
{
    for (const char* name : {"resources/samples/bench-6.1.data", "resources/samples/stalls.data",
                             "tests/data/stall-chains.trace.txt.gz", "tests/data/stack.blkparse.txt.gz"})
        expectSameWhenFound(sourcePath(name));
}

TEST_F(IndexCacheTest, GivesWhatReadingGivesInEveryFormat)
{
    REQUIRE_CORPUS();
    std::size_t checked = 0;
    for (const auto& entry : fs::recursive_directory_iterator(corpusPath("traces"))) {
        try {
            if (entry.is_regular_file() && entry.file_size() > 0 && entry.file_size() < 1'000'000) {
                expectSameWhenFound(entry.path());
                ++checked;
            }
        } catch (const Error&) {
            continue;  // A witness or a README.
        }
    }
    EXPECT_GT(checked, 30);
}

TEST_F(IndexCacheTest, AnEditIsNoticedThoughSizeAndTimeStay)
{
    const fs::path path = copyOfSample("perf.data");
    keep(path);
    const auto written = fs::last_write_time(path);
    flipByte(path, 10'000);  // Between the samples of the content.
    fs::last_write_time(path, written);
    EXPECT_EQ(find(path), nullptr);

    keep(path);
    EXPECT_NE(find(path), nullptr);
    EXPECT_EQ(cache.usage().indexes, 1);
}

TEST_F(IndexCacheTest, ADamagedIndexIsNeverUsed)
{
    const fs::path path = copyOfSample("perf.data");
    keep(path);
    const fs::path entry = onlyEntry();
    const std::string intact = readFile(entry);
    std::mt19937 random(1);
    for (std::size_t round = 0; round < 200; ++round) {
        const std::size_t offset = round < 24 ? round : random() % intact.size();
        writeFile(entry, round % 2 == 0 ? intact : intact.substr(0, offset));
        if (round % 2 == 0)
            flipByte(entry, offset);
        EXPECT_EQ(find(path), nullptr) << offset;
    }
    writeFile(entry, intact);
    EXPECT_NE(find(path), nullptr);
}

TEST_F(IndexCacheTest, AnotherRecordingsIndexIsNeverUsed)
{
    const fs::path first = copyOfSample("first.data");
    keep(first);
    const std::string index = readFile(onlyEntry());
    cache.clear();
    const fs::path second = copyOfSample("second.data");
    keep(second);
    writeFile(onlyEntry(), index);
    EXPECT_EQ(find(second), nullptr);
}

TEST_F(IndexCacheTest, TheOldestGoesWhenTheCapIsReached)
{
    std::vector<fs::path> paths{copyOfSample("a.data")};
    keep(paths[0]);
    cache.mostBytes = cache.usage().bytes * 5 / 2;
    for (const char* name : {"b.data", "c.data"})
        keep(paths.emplace_back(copyOfSample(name)));
    EXPECT_EQ(find(paths[0]), nullptr);
    EXPECT_NE(find(paths[1]), nullptr);
    EXPECT_NE(find(paths[2]), nullptr);

    cache.mostBytes = 1000;
    cache.clear();
    keep(paths[0]);
    EXPECT_EQ(cache.usage().bytes, 0);
}

TEST_F(IndexCacheTest, IsPrivateOrNotUsed)
{
    const fs::path path = copyOfSample("perf.data");
    keep(path);
    EXPECT_EQ(fs::status(cache.folder).permissions(), fs::perms::owner_all);
    EXPECT_EQ(fs::status(onlyEntry()).permissions(), fs::perms::owner_read | fs::perms::owner_write);

    fs::permissions(cache.folder, fs::perms::all);
    EXPECT_EQ(find(path), nullptr);
    keep(copyOfSample("other.data"));
    EXPECT_EQ(cache.usage().indexes, 1);
}

TEST_F(IndexCacheTest, AnOpenRecordingOutlivesRewritingAndClearing)
{
    const fs::path path = copyOfSample("perf.data");
    const Lines expected = everything(keep(path));
    const TracePtr open = find(path);
    ASSERT_NE(open, nullptr);
    {
        const std::jthread one([&] { keep(path); });
        const std::jthread other([&] { keep(path); });
    }
    EXPECT_NE(find(path), nullptr);
    cache.clear();
    EXPECT_TRUE(fs::is_empty(cache.folder));
    EXPECT_FALSE(open->changed());
    EXPECT_TRUE(everything(open) == expected);
}

TEST_F(IndexCacheTest, AnIndexThatIsCutWhileOpenCountsAsChanged)
{
    const fs::path path = copyOfSample("perf.data");
    keep(path);
    const TracePtr open = find(path);
    ASSERT_NE(open, nullptr);
    fs::resize_file(onlyEntry(), 100);
    EXPECT_TRUE(open->changed());
}

}  // namespace
}  // namespace tracelane::test::listing
