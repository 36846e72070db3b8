#include "core/readers/perf/recording_scope.h"
#include "core/readers/reader.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/perf_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <set>

namespace tracelane {
namespace {

using test::errorOf;
using test::PerfFile;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Event n has the time 1000 + n and n in its fields. Neighbours are out of order, as from two CPUs.
PerfFile numberedEvents(const PerfFile::Options& options, int count)
{
    PerfFile file(options);
    file.define("test:even", {"int n", "__data_loc char[] word"});
    file.define("test:odd", {"u16 pad", "s64 n", "__rel_loc char[] word"});
    file.comm(0, 7, 8, "worker");
    for (int at = 0; at < count; ++at) {
        const int n = at ^ 1;
        file.sample(n % 2 == 0 ? "test:even" : "test:odd",
                    {static_cast<std::uint64_t>(1000 + n), static_cast<std::uint32_t>(n % 2), 8, 7, {1, 2, 3}},
                    {{"n", std::int64_t{-n}}, {"word", fmt::format("w{}", n)}});
    }
    return file;
}

void expectNumbered(const Trace& trace, std::size_t count)
{
    ASSERT_EQ(trace.size(), count);
    for (EventIndex n = 0; n < count; ++n) {
        const EventFormat& format = trace.type(n).format;
        ASSERT_EQ(trace.time(n), 1000 + n);
        ASSERT_EQ(trace.cpu(n), n % 2);
        ASSERT_EQ(format.field("n")->integer(trace.payload(n)), -std::int64_t{n});
        ASSERT_EQ(format.field("word")->text(trace.payload(n)), fmt::format("w{}", n));
    }
    EXPECT_EQ(trace.thread(0).name, "worker");
    EXPECT_EQ(trace.thread(0).pid, 7);
}

TracePtr readBytes(std::string bytes, const ReadOptions& options = {})
{
    return readTrace("perf.data", storageOf(std::move(bytes)), options);
}

std::vector<std::string> problemKinds(const Trace& trace)
{
    std::vector<std::string> kinds;
    for (const Problem& problem : trace.problems())
        kinds.push_back(problem.kind);
    return kinds;
}

std::uint64_t headerWord(const std::string& file, std::size_t offset)
{
    return ByteReader(file).at(offset).u64();
}

TEST(PerfReader, ReadsEveryContainer)
{
    for (const ByteOrder order : {ByteOrder::Little, ByteOrder::Big}) {
        for (const std::uint32_t attrSize : {64, 80, 136, 200}) {
            for (const int kind : {0, 1, 2}) {
                for (const std::uint32_t compression : {0, 81, 83}) {
                    SCOPED_TRACE(fmt::format("attr {}, kind {}, compression {}", attrSize, kind, compression));
                    PerfFile file = numberedEvents({kind == 1, kind == 2, order, attrSize, attrSize == 80}, 40);
                    if (compression != 0)
                        file.compress(compression, 101);
                    const TracePtr trace = readBytes(file.bytes());
                    expectNumbered(*trace, 40);
                    EXPECT_EQ(trace->info().kernel, "6.1.0");
                    EXPECT_EQ(trace->info().recorder, kind == 1 ? "simpleperf" : "perf");
                    EXPECT_THAT(problemKinds(*trace), testing::IsSubsetOf({"no_symbols"}));
                }
            }
        }
    }
}

TEST(PerfReader, TakesWrappersOff)
{
    const std::string bytes = numberedEvents({}, 10).bytes();
    expectNumbered(*readBytes(test::gzipped(bytes)), 10);
    expectNumbered(*readBytes(test::zstdPacked(test::gzipped(bytes))), 10);
}

// Payloads that are themselves whole samples must not mislead the search for where a chunk's first record starts.
TEST(PerfReader, ReadsALargeFileAlikeOnAnyNumberOfThreads)
{
    PerfFile inner;
    inner.define("test:big", {"u8 data[8]"});
    for (int n = 0; n < 300; ++n)
        inner.sample("test:big", {5});
    const std::string decoy = inner.bytes().substr(headerWord(inner.bytes(), 40), headerWord(inner.bytes(), 48));

    PerfFile file;
    file.define("test:big", {fmt::format("u8 data[{}]", decoy.size())});
    for (std::uint64_t n = 0; n < 600; ++n)
        file.sample("test:big", {1000 + n}, {{"data", decoy}});
    for (const unsigned workers : {1, 3, 0}) {
        setWorkerCount(workers);
        const TracePtr trace = readBytes(file.bytes());
        EXPECT_EQ(trace->size(), 600U);
        EXPECT_EQ(trace->range(), (TimeRange{1000, 1599}));
        EXPECT_THAT(trace->problems(), IsEmpty());
    }
}

TEST(PerfReader, UnpacksManyMegabytesOfRecordsInOrder)
{
    constexpr std::size_t count = 500;
    const auto filling = [](std::size_t n) { return fmt::format("{:x<30000}", n); };
    PerfFile file;
    file.define("test:big", {"__data_loc char[] text"});
    for (std::size_t n = 0; n < count; ++n)
        file.sample("test:big", {1000}, {{"text", filling(n)}});
    file.compress(81, 101);
    for (const unsigned workers : {1, 3, 0}) {
        setWorkerCount(workers);
        const TracePtr trace = readBytes(file.bytes());
        ASSERT_EQ(trace->size(), count);
        for (EventIndex n = 0; n < count; ++n)
            ASSERT_TRUE(trace->type(n).format.field("text")->text(trace->payload(n)) == filling(n)) << n;
        EXPECT_THAT(trace->problems(), IsEmpty());
    }
}

TEST(PerfReader, CountsALossOnceThoughItsTotalIsRepeated)
{
    PerfFile file = numberedEvents({}, 10);
    file.lost(1007, 1, 25);
    const auto word = [&](std::uint64_t value) { return file.number(value, 8); };
    file.record(13, word(25) + word(0) + word(0) + word(1) + word(1000));
    const TracePtr trace = readBytes(file.bytes());
    EXPECT_EQ(trace->lostCount(), 25U);
    ASSERT_EQ(trace->losses().size(), 1U);
    EXPECT_EQ(trace->losses()[0].cpu, 1);
    EXPECT_EQ(trace->losses()[0].range, (TimeRange{1005, 1007}));
}

TEST(PerfReader, AKilledSimpleperfKeepsItsWholeEvents)
{
    std::string bytes = numberedEvents({.simpleperf = true}, 12).bytes();
    const std::size_t end = headerWord(bytes, 40) + headerWord(bytes, 48);
    bytes.resize(end - 100);
    bytes.replace(0, 104, 104, '\0');
    const TracePtr trace = readBytes(bytes);
    expectNumbered(*trace, 10);
    EXPECT_THAT(problemKinds(*trace), ElementsAre("truncated"));
}

TEST(PerfReader, AKilledPerfBorrowsFormatsThatFit)
{
    const std::string whole = numberedEvents({}, 10).bytes();
    std::string killed = whole.substr(0, headerWord(whole, 40) + headerWord(whole, 48));
    killed.replace(48, 8, 8, '\0');
    EXPECT_THAT(problemKinds(*readBytes(killed)), ElementsAre("truncated", "no_formats"));
    EXPECT_EQ(readBytes(killed)->type(0).name, "tracepoint:100");

    const test::TemporaryFolder folder;
    expectNumbered(*readBytes(killed, {.formats = readFormats(folder.write("whole", whole))}), 10);

    PerfFile other;
    other.define("other:wide", {"u64 values[40]"});
    other.sample("other:wide", {1});
    const TracePtr misled = readBytes(killed, {.formats = readFormats(folder.write("other", other.bytes()))});
    EXPECT_THAT(problemKinds(*misled), testing::Contains("wrong_formats"));
    EXPECT_THAT(misled->type(0).format.fields, IsEmpty());
}

TEST(PerfReader, GoesOnAfterDamageAndMarksTheGap)
{
    std::string bytes = numberedEvents({}, 100).bytes();
    bytes.replace(headerWord(bytes, 40) + headerWord(bytes, 48) / 2, 400, 400, '\0');
    const TracePtr trace = readBytes(bytes);
    EXPECT_THAT(trace->size(), AllOf(testing::Ge(93U), testing::Lt(100U)));
    EXPECT_EQ(trace->range().end, 1099);
    EXPECT_THAT(problemKinds(*trace), testing::IsSupersetOf({"damaged", "lost_events"}));

    // No event has zeros for its fields, and each missing one lies in a gap of its CPU.
    for (TimeNs time = 1000; time < 1100; ++time) {
        const EventIndex event = trace->firstAtOrAfter(time);
        const auto covers = [&](const Loss& loss) { return loss.cpu == time % 2 && loss.range.contains(time); };
        if (trace->time(event) == time)
            EXPECT_EQ(trace->type(event).format.field("n")->integer(trace->payload(event)), 1000 - time);
        else
            EXPECT_TRUE(std::ranges::any_of(trace->losses(), covers)) << time;
    }
}

TEST(PerfReader, OnlyAnUnfilteredRecordingOfTheWholeSystemSwitchesTypesOn)
{
    const auto isComplete = [](const std::vector<std::string>& arguments) {
        return perf::RecordingScope(arguments).isComplete("block:block_rq_issue");
    };
    EXPECT_TRUE(isComplete({"record", "-ag", "-e", "block:*", "-e", "sched:*", "--filter", "pid>1", "--", "ls", "-p"}));
    EXPECT_FALSE(isComplete({"record", "-e", "block:*", "--", "ls", "-a"}));
    EXPECT_FALSE(isComplete({"record", "-a", "-C", "0", "-e", "block:*"}));
    EXPECT_FALSE(isComplete({"record", "-a", "-e", "ufs:*,block:block_rq_*", "--filter", "bytes>0"}));

    const TracePtr trace = readTrace(test::sourcePath("tests/data/stack.data"));
    EXPECT_EQ(trace->findType("block:block_rq_requeue")->count, 0U);
    EXPECT_TRUE(trace->findType("block:block_rq_requeue")->switchedOn);
}

TEST(PerfReader, NamesTheCauseOfARefusal)
{
    const std::string whole = numberedEvents({}, 10).bytes();
    std::string withReturns;
    std::string asUtf16 = "\xff\xfe";
    for (const char byte : whole) {
        withReturns += byte == '\n' ? "\r\n" : std::string(1, byte);
        asUtf16 += {byte, '\0'};
    }
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "empty"},
        {whole.substr(0, 50), "cut short"},
        {whole.substr(0, headerWord(whole, 40) + 20), "no whole event"},
        {"PERFFILE" + whole.substr(8), "obsolete"},
        {withReturns, "adb pull"},
        {asUtf16, "PowerShell"},
        {"\x89PNG\r\n\x1a\n" + std::string(200, '\x01'), "not a recording"},
    };
    for (const auto& refused : cases) {
        EXPECT_THAT(errorOf([&] { return readBytes(refused.first); }),
                    AllOf(testing::StartsWith("perf.data: "), HasSubstr(refused.second)));
    }
}

TEST(PerfReader, APreviewIsTheStartOfTheFileAndReportsNoCut)
{
    const test::TemporaryFolder folder;
    const auto path = folder.write("perf.data", numberedEvents({}, 1000).bytes());
    const TracePtr preview = readPreview(path, 10'000, {}, {});
    ASSERT_TRUE(preview);
    EXPECT_TRUE(preview->info().isPreview);
    EXPECT_THAT(preview->size(), AllOf(testing::Gt(50U), testing::Lt(200U)));
    EXPECT_THAT(preview->problems(), IsEmpty());
}

TEST(PerfReader, NamesCallChainsFromKallsyms)
{
    constexpr std::uint64_t kernelMarker = ~std::uint64_t{127};
    PerfFile file({.callChains = true});
    file.define("test:one", {"int n"});
    file.sample("test:one", {.time = 1, .callChain = {kernelMarker, 0xffffffff81000110, 0xffffffff81000004}});
    const test::TemporaryFolder folder;
    const auto kallsyms =
        folder.write("kallsyms", "ffffffff81000000 T outer\r\nffffffff81000100 t inner\r\nffffffff81000200 t end\r\n");
    const auto frames = readBytes(file.bytes(), {.kallsyms = readKallsyms(kallsyms)})->stack(0);
    ASSERT_EQ(frames.size(), 2U);
    EXPECT_EQ(frames[0].symbol, "inner");
    EXPECT_EQ(frames[0].symbolOffset, 0x10U);
    EXPECT_EQ(frames[1].symbol, "outer");
}

// The counts are those that the corpus states, which come from perf.
TEST(PerfReader, GivesTheLabRecordingsCounts)
{
    REQUIRE_CORPUS();
    const std::vector<std::tuple<const char*, std::size_t, std::size_t>> recordings{
        {"bench-6.1", 6567, 1640}, {"bench-6.12", 12709, 3166}, {"mcq-6.12", 6669, 1650}, {"zstd", 2101, 1048},
        {"pipe", 2058, 1028},      {"threads", 2058, 1028},     {"lost", 15756, 3648},    {"stacks", 4874, 1028}};
    for (const auto& [name, events, commands] : recordings) {
        const TracePtr trace = readTrace(test::corpusPath(fmt::format("traces/lab/{}.data", name)));
        EXPECT_EQ(trace->size(), events) << name;
        EXPECT_EQ(trace->findType("ufs:ufshcd_command")->count, commands) << name;
        const bool hasLosses = name == std::string_view("lost");
        EXPECT_EQ(trace->lostCount(), hasLosses ? 1841U : 0U) << name;
        EXPECT_EQ(trace->losses().size(), hasLosses ? 74U : 0U) << name;
    }
}

TEST(PerfReader, ExplainsPhoneRecordingsThatLackSomething)
{
    REQUIRE_CORPUS();
    const auto kindsOf = [](const char* name) { return problemKinds(*readTrace(test::corpusPath(name))); };
    EXPECT_THAT(kindsOf("traces/phone/unrooted.data"), ElementsAre("no_fields"));
    EXPECT_THAT(kindsOf("traces/phone/killed.data"), ElementsAre("truncated"));
    EXPECT_THAT(kindsOf("traces/phone/qualcomm.data"), ElementsAre("lost_events"));
    EXPECT_THAT(kindsOf("traces/phone/pixel-6.data"), IsEmpty());
}

TEST(PerfReader, NamesCallChainsFromSimpleperfsOwnTables)
{
    REQUIRE_CORPUS();
    const TracePtr trace = readTrace(test::corpusPath("traces/public/simpleperf/perf_display_bitmaps.data"));
    std::set<std::string> symbols;
    for (EventIndex event = 0; event < trace->size(); ++event) {
        for (const StackFrame& frame : trace->stack(event))
            symbols.insert(frame.symbol);
    }
    EXPECT_THAT(symbols, testing::IsSupersetOf({"__start_thread", "android.os.Looper.loop"}));
}

}  // namespace
}  // namespace tracelane
