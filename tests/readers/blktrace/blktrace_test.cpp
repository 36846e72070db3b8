#include "core/document/document.h"
#include "tests/readers/listing.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/span_traces.h"

#include <gmock/gmock.h>
#include <set>

namespace tracelane::test {
namespace {

std::filesystem::path blktraceFile(const std::string& name)
{
    return sourcePath("tests/data/stack.blktrace") / name;
}

// "TID TYPE TEXT"
listing::Lines blockLines(const Trace& trace)
{
    listing::Lines lines;
    for (EventIndex event = 0; event < trace.size(); ++event)
        trace.appendText(
            lines.emplace_back(fmt::format("{} {} ", trace.thread(event).tid, trace.type(event).format.name)), event);
    return lines;
}

TEST(Blktrace, OneFileBringsItsDevicesOthersAndAgreesWithBlkparse)
{
    const TracePtr binary = readTrace(blktraceFile("sda.blktrace.1"));
    const TracePtr text = readTrace(sourcePath("tests/data/stack.blkparse.txt.gz"));
    ASSERT_EQ(binary->size(), 948U);  // "Events (sda): 948 entries"
    listing::Lines expected = blockLines(*binary);
    for (std::string& line : expected) {
        // The text does not give the sector of an empty bio.
        if (const std::size_t at = line.find("FWFSM 4112 + 0 ["); at != std::string::npos)
            line.replace(at + 6, 4, "0");
    }
    EXPECT_EQ(blockLines(*text), expected);
    for (EventIndex event = 0; event < text->size(); ++event) {
        EXPECT_EQ(binary->time(event) - binary->time(0), text->time(event));
        EXPECT_EQ(binary->cpu(event), text->cpu(event));
    }
    EXPECT_THAT(listing::problems(*binary), testing::IsEmpty());
    EXPECT_THAT(listing::problems(*text), testing::IsEmpty());
    EXPECT_EQ(binary->thread(0).name, "sync");
    EXPECT_EQ(binary->findType("block:block_bio_queue")->count, 36U + 84);
}

TEST(Blktrace, GivesTheEventsThatPerfRecordedBesideIt)
{
    REQUIRE_CORPUS();
    const TracePtr folder = readTrace(blktraceFile(""));
    const TracePtr perf = readTrace(corpusPath("traces/stack/stack.data"));
    const auto keysOf = [](const Trace& trace, std::string_view name) {
        std::multiset<std::tuple<std::int32_t, std::int64_t, std::int64_t, std::string>> keys;
        const EventType* type = trace.findType(name);
        trace.forEach({type}, {}, [&](EventIndex event) {
            const Bytes payload = trace.payload(event);
            const std::int64_t dev = *type->format.field("dev")->integer(payload);
            if (dev == 8 << 20 || dev == 259 << 20) {
                keys.emplace(trace.thread(event).tid, dev,
                             std::max<std::int64_t>(0, *type->format.field("sector")->integer(payload)),
                             *type->format.field("rwbs")->text(payload));
            }
        });
        return keys;
    };
    for (const char* name : {"block_bio_queue", "block_getrq", "block_bio_remap", "block_split", "block_bio_backmerge",
                             "block_rq_merge", "block_rq_insert", "block_rq_issue", "block_rq_complete"})
        EXPECT_EQ(keysOf(*folder, name), keysOf(*perf, name)) << name;
}

TEST(Blktrace, ReadsOnPastZerosAndKeepsWhatIsWholeOfACutFile)
{
    const std::string whole = readFile(blktraceFile("sda.blktrace.0"));
    const std::size_t events = listing::traceOf(whole)->size();
    std::string holed = whole;
    holed.replace(8192, 4096, 4096, '\0');
    const TracePtr trace = listing::traceOf(holed);
    ASSERT_EQ(trace->losses().size(), 1U);
    EXPECT_EQ(trace->size() + trace->lostCount(), events);
    EXPECT_THAT(listing::problems(*trace), testing::Contains(testing::StartsWith("damaged ")));

    const TracePtr cut = listing::traceOf(whole.substr(0, whole.size() - 5));
    EXPECT_EQ(cut->size(), events - 1);
    EXPECT_THAT(listing::problems(*cut), testing::ElementsAre("truncated 1"));
    EXPECT_THAT(errorOf([&] { return listing::traceOf(whole.substr(0, 30)); }), testing::HasSubstr("no whole event"));
}

TEST(Blktrace, PassesOverEmptyFilesAndTellsOfMissingOnes)
{
    const TemporaryFolder folder;
    const auto empty = folder.write("sda.blktrace.0", "");
    folder.write("sda.blktrace.2.gz", gzipped(readFile(blktraceFile("sda.blktrace.1"))));
    const TracePtr trace = readTrace(empty);
    EXPECT_EQ(trace->cpus(), std::vector<CpuId>{1});
    EXPECT_THAT(listing::problems(*trace), testing::ElementsAre("missing_parts 1"));
}

TEST(Blkparse, TellsBiosFromRequestsAndReadsEveryWording)
{
    const TracePtr trace = listing::traceOf("$ blkparse -t\r\n"
                                            "254,0 0 1 0.000000001 7 Q W 8 + 8 [a] b]\r\n"
                                            "  8,0 0 1 0.000000002 7 G W 16 + 8 [a] b]\r\n"
                                            "  8,0 0 2 0.000000003 7 G W 24 + 8 [a] b]\r\n"
                                            "  8,0 0 3 0.000000004 7 M W 32 + 8 [a] b]\r\n"
                                            "  8,0 0 4 0.000000005 7 M W 24 + 16 [a] b]\r\n"
                                            "  8,0 0 5 0.000000006 7 D W 16 + 24 (      40) [a] b]\r\n"
                                            "  8,0 0 0 0.000000007 0 m N cfq7 dispatched\r\n"
                                            "  8,0 0 6 0.000000008 0 C W 16 + 24 (     200) [65531]\r\n"
                                            "254,0 0 2 0.000000009 0 C W 8 + 8 [0]\r\n"
                                            "  8,0 0 9 0.000000010 9 D R 36 (12 00 ..) [smartd]\r\n"
                                            "  8,0 0 10 0.000000011 0 C R (12 00 ..) [0]\r\n"
                                            "  8,0 0 11 0.000000012 0 C R 16 + oops\r\n");
    EXPECT_THAT(blockLines(*trace),
                testing::ElementsAre(
                    "7 block_bio_queue 254,0 W 8 + 8 [a] b]", "7 block_getrq 8,0 W 16 + 8 [a] b]",
                    "7 block_getrq 8,0 W 24 + 8 [a] b]", "7 block_bio_backmerge 8,0 W 32 + 8 [a] b]",
                    "7 block_rq_merge 8,0 W 8192 () 24 + 16 [a] b]", "7 block_rq_issue 8,0 W 12288 () 16 + 24 [a] b]",
                    "0 blktrace_message 8,0 cfq7 dispatched", "0 block_rq_complete 8,0 W () 16 + 24 [-5]",
                    "0 block_bio_complete 254,0 W 8 + 8 [0]", "9 block_rq_issue 8,0 N 36 (12 00 ..) 0 + 0 [smartd]",
                    "0 block_rq_complete 8,0 N (12 00 ..) 0 + 0 [0]"));
    EXPECT_THAT(listing::problems(*trace), testing::ElementsAre("unparsed_lines 1", "lost_events 2"));
}

TEST(Blkparse, ReadsTheSameWithCarriageReturnsOrNoBreakSpaces)
{
    const std::string clean = readMaybeGzipped(sourcePath("tests/data/stack.blkparse.txt.gz"));
    const listing::Lines expected = blockLines(*listing::traceOf(clean));
    ASSERT_GT(expected.size(), 100);
    for (const auto& [from, to] : {std::pair('\n', "\r"), std::pair(' ', "\u00a0")}) {
        std::string changed;
        for (const char byte : clean)
            changed += byte == from ? std::string(to) : std::string(1, byte);
        EXPECT_TRUE(blockLines(*listing::traceOf(changed)) == expected) << int{from};
    }
}

TEST(BlkTracer, GivesRequestsAmongOtherEventsAndInTheClassicLayout)
{
    for (const char* text : {"# tracer: blk\n#\n"
                             "  app-700 [000] ....   100.000020:   8,0    D   R 800 + 8 [app]\n"
                             "  app-700 [000] ....   100.000030: cpu_idle: state=1 cpu_id=0\n"
                             "<idle>-0  [000] ..s.   100.000320:   8,0   1,0  C   R 800 + 8 [0]\n",
                             "# DEV   CPU TIMESTAMP     PID ACT FLG\n"
                             "  8,0    0   100.000020000   700  D   R 800 + 8 [app]\n"
                             "  8,0    0   100.000320000     0  C   R 800 + 8 [0]\n"}) {
        const Document document(listing::traceOf(text));
        EXPECT_THAT(listing::problems(document.trace()), testing::IsEmpty());
        EXPECT_EQ(cellsOf(*document.table("block-requests"), {"comm", "size_bytes", "latency_ns"}),
                  (std::vector<std::vector<Value>>{{"app", 4096, 300'000}}));
    }
}

}  // namespace
}  // namespace tracelane::test
