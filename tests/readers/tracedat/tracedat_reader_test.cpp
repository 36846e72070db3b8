#include "core/base/text_scan.h"
#include "tests/readers/listing.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/tracedat_file.h"

#include <gmock/gmock.h>

namespace tracelane::test::listing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::vector<TraceDatFile::Options> datShapes{{6, "none", ByteOrder::Little, 8}, {6, "none", ByteOrder::Big, 4},
                                                   {7, "none", ByteOrder::Little, 4}, {7, "none", ByteOrder::Big, 8},
                                                   {7, "zstd", ByteOrder::Little, 8}, {7, "zlib", ByteOrder::Big, 4}};

// Each line of `trace-cmd report` must hold our event's tid, CPU, time and name.
void expectEventsOfTraceCmd(const std::string& bytes)
{
    const TemporaryFolder folder;
    const auto path = folder.write("trace.dat", bytes);
    const CommandResult report = runShell("trace-cmd report -t -N -R -i " + shellQuoted(path.string()));
    ASSERT_EQ(report.status, 0) << report.err;
    const TracePtr trace = traceOf(bytes);
    EventIndex event = 0;
    for (const std::string& line : splitLines(report.out)) {
        const std::size_t cpu = line.find(" [0");
        if (cpu == std::string::npos)
            continue;
        ASSERT_LT(event, trace->size());
        std::string_view rest = std::string_view(line).substr(line.rfind('-', cpu) + 1);
        Lines words;
        for (int word = 0; word < 4; ++word)
            words.emplace_back(scan::takeToken(rest));
        const TimeNs time = trace->time(event);
        ASSERT_EQ(words, (Lines{std::to_string(trace->thread(event).tid), fmt::format("[{:03}]", trace->cpu(event)),
                                fmt::format("{}.{:09}:", time / 1'000'000'000, time % 1'000'000'000),
                                trace->type(event).format.name + ":"}));
        ++event;
    }
    EXPECT_EQ(event, trace->size());
    EXPECT_GT(event, 0U);
}

TEST(TraceDat, ReadsEveryKindOfRecordInEveryShape)
{
    for (const TraceDatFile::Options& shape : datShapes) {
        SCOPED_TRACE(fmt::format("{} {} {}", shape.version, shape.compression, shape.longSize));
        const TracePtr trace = traceOf(TraceDatFile::sample(shape));
        EXPECT_EQ(
            events(*trace),
            (Lines{"1000000005 0 my app/?/42 test:tick value=1 note=short",
                   "2000000000 1 init/?/1 test:tick value=6 note=", "3000000000 1 my app/?/42 test:tick value=8 note=",
                   "4000000015 0 my app/?/42 test:tick value=2 note=" + std::string(200, 'x'),
                   "4000000116 0 <idle>/?/0 test:tick value=3 note=", "9000000000 0 ?/?/7 test:tick value=4 note=",
                   "10000000000 0 my app/?/42 test:tick value=5 note=",
                   "11000000000 1 my app/?/42 test:tick value=7 note="}));
        EXPECT_THAT(losses(*trace), ElementsAre("1 3000000000-11000000000 ?", "0 9000000000-10000000000 77"));
        EXPECT_THAT(problems(*trace), ElementsAre("instances 2", "lost_events 77"));
    }
}

TEST(TraceDat, BuiltFilesAgreeWithTraceCmd)
{
    if (!haveProgram("trace-cmd"))
        GTEST_SKIP() << "trace-cmd is not installed";
    for (const TraceDatFile::Options& shape : datShapes) {
        SCOPED_TRACE(fmt::format("{} {} {}", shape.version, shape.compression, shape.longSize));
        if (shape.compression != "zlib")  // Distributions build trace-cmd without it.
            expectEventsOfTraceCmd(TraceDatFile::sample(shape));
    }
}

TEST(TraceDat, RecordedFilesAgreeWithTraceCmd)
{
    REQUIRE_CORPUS();
    if (!haveProgram("trace-cmd"))
        GTEST_SKIP() << "trace-cmd is not installed";
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(corpusPath("traces"))) {
        if (entry.path().extension() == ".dat" || entry.path().string().ends_with(".dat.gz")) {
            SCOPED_TRACE(entry.path());
            expectEventsOfTraceCmd(readMaybeGzipped(entry.path()));
            ++files;
        }
    }
    EXPECT_GE(files, 9);
}

TEST(TraceDat, OptionsScaleAndShiftTimesAndCountLosses)
{
    TraceDatFile file;
    file.option(14, file.number(3, 4) + file.number(1, 4) + file.number(0, 8));
    file.option(1, std::string("0x10") + '\0');
    file.option(7, std::string("-6") + '\0');
    file.option(2, "CPU: 0\nentries: 1\noverrun: 30\ncommit overrun: 0\ndropped events: 4\n");
    file.page(0, 1000);
    file.missedBefore(30);
    file.tick(0, 1);
    const TracePtr trace = traceOf(file.bytes());
    EXPECT_EQ(trace->time(0), 1000 * 3 / 2 + 16'000 - 6);
    EXPECT_EQ(trace->lostCount(), 34U);
}

TEST(TraceDat, KeepsWhatIsWholeAndSaysWhatIsNot)
{
    TraceDatFile file({.version = 6});
    file.page(0, 1000);
    file.tick(0, 1);
    file.raw(file.number(0, 4) + file.number(9999, 4));
    file.page(0, 2000);
    file.tick(0, 2, "", 42, 555);
    file.tick(1, 3);
    file.tick(1, 4);
    const std::string bytes = file.bytes();
    EXPECT_THAT(problems(*traceOf(bytes)), ElementsAre("damaged 1", "no_formats 1", "lost_events 1"));

    const TracePtr cut = traceOf(bytes.substr(0, bytes.size() - 4096 + 16 + 2 * 24 + 10));
    EXPECT_THAT(events(*cut), ElementsAre(HasSubstr("value=1"), HasSubstr("unknown:id_555"), HasSubstr("value=3")));
    EXPECT_THAT(problems(*cut), ElementsAre("truncated 1", "damaged 1", "no_formats 1", "lost_events 1"));
}

TEST(TraceDat, OverrunsWithoutAFlagAreLossesAtTheEndsOfTheirCpu)
{
    TraceDatFile file;
    file.option(2, "CPU: 0\noverrun: 0\ndropped events: 4\nread events: 1\n");
    file.option(2, "CPU: 1\noverrun: 30\ndropped events: 0\nread events: 2\n");
    file.page(0, 1000);
    file.tick(0, 1);
    file.page(1, 5000);
    file.tick(0, 2);
    file.tick(100, 3);
    const TracePtr trace = traceOf(file.bytes());
    EXPECT_THAT(losses(*trace), ElementsAre("1 1000-5000 30", "0 1000-5100 ?"));
    EXPECT_EQ(trace->lostCount(), 34U);
}

TEST(TraceDat, ReadsOnPastAZeroedPageAndCountsWhatItHeld)
{
    for (const int version : {6, 7}) {
        TraceDatFile file({.version = version});
        file.option(2, "CPU: 0\noverrun: 0\nread events: 6\n");
        for (std::uint32_t page = 1; page <= 3; ++page) {
            file.page(0, page * 1000);
            file.tick(0, page, "payload");
            file.tick(1, page);
        }
        std::string bytes = file.bytes();
        bytes.replace(bytes.find("payload") / 4096 * 4096 + 4096, 4096, 4096, '\0');
        const TracePtr trace = traceOf(bytes);
        EXPECT_THAT(losses(*trace), ElementsAre("0 1001-3000 2"));
        EXPECT_THAT(problems(*trace), ElementsAre("damaged 1", "lost_events 2"));
    }
}

TEST(TraceDat, AHoleInARecordingLosesOnlyWhatIsCountedAndChangesNothingElse)
{
    REQUIRE_CORPUS();
    const std::vector<std::pair<std::string, std::vector<std::size_t>>> holesFromEnd{
        {"bench-6.12.v7.dat", {106'307, 90'000, 40'000}}, {"bench-6.12.v6.dat.gz", {4096, 300'000}}};
    for (const auto& [name, distances] : holesFromEnd) {
        const std::string whole = readMaybeGzipped(corpusPath("traces/lab") / name);
        Lines all = events(*traceOf(whole));
        std::ranges::sort(all);
        for (const std::size_t distance : distances) {
            SCOPED_TRACE(fmt::format("{} {}", name, distance));
            const TracePtr trace =
                traceOf(std::string(whole).replace((whole.size() - distance) / 512 * 512, 4096, 4096, '\0'));
            EXPECT_EQ(trace->size() + trace->lostCount(), all.size());
            EXPECT_GT(trace->size(), all.size() * 8 / 10);
            EXPECT_FALSE(trace->losses().empty());
            Lines kept = events(*trace);
            std::ranges::sort(kept);
            EXPECT_TRUE(std::ranges::includes(all, kept));
        }
    }
}

TEST(TraceDat, AnEventOfTwoBuffersCountsOnce)
{
    TraceDatFile file;
    file.page(0, 1000);
    file.tick(0, 1);
    file.tick(50, 1);
    file.page(0, 1002, "second");
    file.tick(0, 1);
    file.tick(50, 1);
    file.tick(50, 2);
    EXPECT_THAT(events(*traceOf(file.bytes())),
                ElementsAre(HasSubstr("1000 0"), HasSubstr("1050 0"), HasSubstr("value=2")));
}

TEST(TraceDat, ACutFileNeverPassesForWhole)
{
    for (const TraceDatFile::Options& shape : datShapes) {
        const std::string bytes = TraceDatFile::sample(shape);
        for (std::size_t size = 10; size < bytes.size(); size += size < 1000 ? 97 : 1999) {
            Lines found;
            if (errorOf([&] { return found = problems(*traceOf(bytes.substr(0, size))); }) == "no error") {
                EXPECT_THAT(found, ::testing::Contains("truncated 1")) << size;
            }
        }
    }
}

TEST(TraceDat, RefusesWhatItDoesNotKnow)
{
    EXPECT_THAT(errorOf([] { return traceOf(TraceDatFile::sample({.version = 8})); }), HasSubstr("version 8"));
    EXPECT_THAT(errorOf([] { return traceOf(TraceDatFile::sample({.compression = "lz4"})); }), HasSubstr("with lz4"));
}

}  // namespace
}  // namespace tracelane::test::listing
