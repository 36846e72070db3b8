#include "core/document/document.h"
#include "core/export/table_export.h"
#include "core/readers/reader.h"
#include "tests/support/files.h"
#include "tests/support/perfetto_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using ::testing::ElementsAre;

// One marker a nanosecond from time 1, each as {tid, text}.
TracePtr markerTrace(const std::vector<std::pair<int, std::string>>& written, const std::string& moreLines = "")
{
    std::string text;
    for (int time = 1; const auto& [tid, marker] : written)
        text += fmt::format("app-{} [000] .... 0.{:09}: tracing_mark_write: {}\n", tid, time++, marker);
    return readTrace("input", storageOf(text + moreLines));
}

std::vector<std::string> markerRows(const Document& document)
{
    const TablePtr table = document.table("markers");
    StringOutput output;
    exportRows(*table, RowSet::all(table->rowCount), {.header = false}, output);
    std::erase(output.text, '\r');
    return splitLines(output.text);
}

TEST(Markers, SectionsNestByThreadAndAsyncOnesPairByNameAndCookie)
{
    const Document document(markerTrace({{5, "E"},
                                         {5, "B|5|outer"},
                                         {6, "B|5|a|b"},
                                         {5, "B|5|inner"},
                                         {5, "S|5|load|1"},
                                         {5, "S|5|load|2"},
                                         {5, "E|5"},
                                         {6, "F|5|load|1"},
                                         {5, "I|5|now"},
                                         {5, "E"},
                                         {6, "G|5|track|job|3"},
                                         {5, "H|5|track|3"},
                                         {5, "Error: not a marker"},
                                         {5, "B|x|bad"}}));
    EXPECT_THAT(markerRows(document), ElementsAre("outer,section,2,10,8,0,5,5,app,0", "a|b,section,3,,,0,5,6,app,0",
                                                  "inner,section,4,7,3,1,5,5,app,0", "load,async,5,8,3,,5,5,app,0",
                                                  "load,async,6,,,,5,5,app,0", "now,instant,9,9,0,1,5,5,app,0",
                                                  "track|job,async,11,12,1,,5,6,app,0"));
    ASSERT_EQ(document.problems().size(), 1U);
    EXPECT_EQ(document.problems()[0].count, 3U);
    EXPECT_EQ(document.owner(6).row, 2U);
    EXPECT_FALSE(document.owner(12));
}

TEST(Markers, LanesStandAboveTheIo)
{
    const Document document(markerTrace(
        {{5, "B|5|outer"}, {5, "B|5|inner"}, {5, "C|5|queue|2.5"}, {5, "E"}, {5, "C|5|queue|-4|cat"}, {5, "S|5|x|0"}},
        "app-5 [000] .... 0.000000009: ufshcd_command: send_req: ufs: tag: 1, DB: 0x2, size: 4096, IS: 0, LBA: 8, "
        "opcode: 0x2a\n"));
    const std::vector<Lane> lanes = document.lanes();
    std::vector<std::string> drawn;
    for (const Lane& lane : lanes) {
        for (std::size_t at = 0; lane.group == "App markers" && at < lane.series[0].items.size(); ++at) {
            const LaneItem item = lane.series[0].items[at];
            drawn.push_back(fmt::format("{}: {}-{} [{}] {}", lane.title, item.start, item.end, item.slot,
                                        lane.label ? lane.label(item) : fmt::format("{}", item.value)));
        }
    }
    EXPECT_THAT(drawn, ElementsAre("app 5: 1-9 [0] outer", "app 5: 2-4 [1] inner", "app 5 async: 6-9 [0] x",
                                   "queue: 3-3 [0] 2.5", "queue: 5-5 [0] -4"));
    ASSERT_GT(lanes.size(), 3U);
    EXPECT_EQ(lanes[3].group, "UFS");
}

TEST(Markers, ComeFromPrintEventsAndFromDriversAndAreSuspectAcrossALoss)
{
    using namespace proto;
    const std::string driver = event(700, 9, 350, nested(1, "gpu") + number(2, 9) + number(3, 'B')) +
                               event(710, 9, 350, number(2, 9) + number(3, 'E'));
    const Document document(readTrace("input", storageOf(sampleTrace() + packet(bundle(0, driver)))));
    EXPECT_THAT(markerRows(document),
                ElementsAre("save,section,220,600,380,0,10,10,com.example,1", "gpu,section,700,710,10,0,9,9,,0"));
}

}  // namespace
}  // namespace tracelane::test
