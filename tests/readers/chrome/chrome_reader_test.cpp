#include "core/document/presentation.h"
#include "core/export/chrome_trace.h"
#include "core/view/indexed_lane.h"
#include "tests/readers/listing.h"
#include "tests/support/errors.h"
#include "tests/support/span_traces.h"

#include <gmock/gmock.h>
#include <set>

namespace tracelane::test {
namespace {

using ChromeCells = std::vector<std::vector<Value>>;

TEST(ChromeReader, JoinsTheKernelsTextWithSlices)
{
    const Document document(
        listing::traceOf(R"({"traceEvents": [
        {"ph":"X","pid":1,"tid":2,"ts":12,"dur":1.5,"name":"inner"},
        {"ph":"E","pid":1,"tid":2,"ts":20},
        {"ph":"B","pid":1,"tid":2,"ts":12,"name":"outer"},
        {"ph":"X","pid":1,"tid":2,"ts":19,"dur":5,"name":"crossing"},
        {"ph":"b","pid":3,"tid":2,"ts":21,"id":"0x1","name":"load"},
        {"ph":"e","pid":3,"tid":4,"ts":30,"id":"0x1"},
        {"ph":"s","pid":1,"tid":2,"ts":13,"id":1},
        {"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"io"}}],
      "systemTraceEvents": "# tracer: nop\n app-700 [000] .... 0.000100: block_rq_issue: 8,0 R 4096 () 8 + 8 [app]\n)"
                         R"( <idle>-0 [000] .... 0.000400: block_rq_complete: 8,0 R () 8 + 8 [0]\n"})"));
    EXPECT_EQ(cellsOf(*document.table("markers"), {"name", "start_ns", "duration_ns", "comm"}),
              (ChromeCells{{"outer", 12'000, 8000, "io"},
                           {"inner", 12'000, 1500, "io"},
                           {"crossing", 19'000, 5000, "io"},
                           {"load", 21'000, 9000, "2"}}));
    EXPECT_EQ(cellsOf(*document.table("block-requests"), {"comm", "latency_ns"}), (ChromeCells{{"app", 300'000}}));
    EXPECT_THAT(listing::problems(document.trace()), testing::ElementsAre("not_shown 1"));
}

TEST(ChromeReader, OurOwnExportOpensAgain)
{
    const PresentationPtr shown =
        present(std::make_shared<const Document>(readTrace(sourcePath("resources/samples/bench-6.1.data"))));
    const TablePtr commands = shown->document->table("ufs-commands");
    std::vector<LaneExport> lanes;
    for (const auto& indexed : shown->lanes) {
        if (indexed->lane().table == commands && indexed->lane().kind == LaneKind::Spans)
            lanes.push_back({&indexed->lane()});
    }
    StringOutput json;
    exportChromeTrace(lanes, TimeRange::all(), json);

    const Document again(listing::traceOf(json.text));
    const ChromeCells sent = cellsOf(*commands, {"send_ns", "latency_ns"});
    const ChromeCells read = cellsOf(*again.table("markers"), {"start_ns", "duration_ns"});
    EXPECT_EQ(std::set(read.begin(), read.end()), std::set(sent.begin(), sent.end()));
}

TEST(ChromeReader, KeepsWholeEventsOfACutFile)
{
    const std::string event = R"({"ph":"i","pid":1,"ts":1,"name":"a"},)";
    EXPECT_THAT(listing::problems(*listing::traceOf("[" + event)), testing::IsEmpty());
    const TracePtr cut = listing::traceOf(R"({"traceEvents":[)" + event + event.substr(0, 12));
    EXPECT_EQ(cut->size(), 1U);
    EXPECT_THAT(listing::problems(*cut), testing::ElementsAre("truncated 1"));
    EXPECT_THAT(errorOf([] { return listing::traceOf(R"({"systemTraceEvents": "# tra)"); }),
                testing::HasSubstr("cut short"));
    EXPECT_THAT(errorOf([] { return listing::traceOf(R"({"traceEvents":)" + std::string(500, '[')); }),
                testing::HasSubstr("nested"));
    EXPECT_THAT(errorOf([] { return listing::traceOf(R"({"name": "other"})"); }),
                testing::HasSubstr("not a recording"));
}

}  // namespace
}  // namespace tracelane::test
