#include "core/export/chrome_trace.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

// "PHASE PROCESS/THREAD NAME TS DUR ARGS" for each event, as a viewer would place it.
std::vector<std::string> chromeEvents(const Lane& lane, TimeRange range = TimeRange::all(),
                                      const std::optional<RowSet>& rows = std::nullopt)
{
    StringOutput output;
    exportChromeTrace(std::array{LaneExport{&lane, rows}}, range, output);
    const nlohmann::json events = nlohmann::json::parse(output.text).at("traceEvents");
    std::map<int, std::string> names;
    for (const nlohmann::json& event : events) {
        if (event["ph"] == "M")
            names[event[event["name"] == "thread_name" ? "tid" : "pid"]] = event["args"]["name"];
    }
    std::vector<std::string> lines;
    for (const nlohmann::json& event : events) {
        if (event["ph"] != "M") {
            lines.push_back(fmt::format("{} {}/{} {} {} {} {}", event.value("ph", ""), names[event["pid"]],
                                        names[event.value("tid", -1)], event.value("name", ""), event.value("ts", -1.0),
                                        event.value("dur", 0.0), event["args"].dump()));
        }
    }
    return lines;
}

Lane chromeLane(LaneKind kind, std::vector<LaneItem> items)
{
    return {.group = "UFS", .title = "Lane", .kind = kind, .series = {{.items = LaneItems(std::move(items))}}};
}

TEST(ChromeTrace, SpansKeepTheirSlotNameAndRowWholeOrSelected)
{
    Lane lane = chromeLane(LaneKind::Spans, {{1001, 3000, 0, 0, 0, 0}, {2000, 2500, 0, 1, 1, 1}});
    lane.categories = {{"READ"}, {"\"\xff"}};
    lane.table = std::make_shared<Table>(Table{.columns = {{.name = "tag", .get = [](Row row) { return row + 7; }}}});
    EXPECT_THAT(chromeEvents(lane), ::testing::ElementsAre(R"(X UFS/Lane [0] READ 1.001 1.999 {"tag":7})",
                                                           R"(X UFS/Lane [1] "\xff 2 0.5 {"tag":8})"));
    EXPECT_THAT(chromeEvents(lane, {0, 1999}), ::testing::ElementsAre(::testing::HasSubstr("READ")));
    EXPECT_THAT(chromeEvents(lane, {2000, 2000}), ::testing::ElementsAre(::testing::HasSubstr(":8")));
    EXPECT_THAT(chromeEvents(lane, TimeRange::all(), RowSet::range(1, 2)),
                ::testing::ElementsAre(::testing::HasSubstr(":8")));
    EXPECT_THAT(chromeEvents(lane, {5000, 6000}), ::testing::IsEmpty());
}

TEST(ChromeTrace, InstantsCountersAndRates)
{
    using ::testing::ElementsAre;
    EXPECT_THAT(chromeEvents(chromeLane(LaneKind::Instants, {{5000, 5000}})), ElementsAre("i UFS/Lane Lane 5 0 {}"));
    EXPECT_THAT(chromeEvents(chromeLane(LaneKind::Counter, {{5000, 5000, 2.5}})),
                ElementsAre(R"(C UFS/ Lane 5 0 {"value":2.5})"));
    // 1 and 2 in the first millisecond are 3,000 a second.
    EXPECT_THAT(chromeEvents(chromeLane(LaneKind::Rate, {{5000, 5000, 1}, {9000, 9000, 2}})),
                ElementsAre(R"(C UFS/ Lane 5 0 {"value":3000})", R"(C UFS/ Lane 1005 0 {"value":0})"));
}

}  // namespace
}  // namespace tracelane::test
