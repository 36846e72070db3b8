#include "core/document/compare.h"
#include "core/document/conclusion.h"
#include "core/document/gate.h"
#include "tests/support/span_traces.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using ComparedCells = std::vector<std::vector<Value>>;

TEST(Compare, MatchesRowsByKeyAndMarksTheRest)
{
    const tracelane::Run before{JobFile().jobs("gone", 1, 50).jobs("read", 100, 200).jobs("write", 20, 400).open()};
    const tracelane::Run after{JobFile().jobs("new", 2, 70).jobs("read", 150, 250).jobs("write", 20, 100).open()};
    const Comparison comparison(before.rows("span-summary"), after.rows("span-summary"));
    const Value none{};
    EXPECT_EQ(cellsOf(comparison.wide(), {"name", "count_before", "count_after", "count_change_pct",
                                          "duration_p99_ns_change_pct", "nested_change_pct", "only_in"}),
              (ComparedCells{{"gone", 1, none, none, none, none, "before"},
                             {"read", 100, 150, 50, 25, none, none},
                             {"write", 20, 20, 0, -75, none, none},
                             {"new", none, 2, none, none, none, "after"}}));
    const std::string all = "duration_p50_ns duration_p90_ns duration_p99_ns";
    EXPECT_EQ(cellsOf(comparison.wide(), {"few_samples"}), (ComparedCells{{all}, {""}, {"duration_p99_ns"}, {all}}));

    const auto lines = cellsOf(comparison.byMeasure(), {"name", "measure", "before", "after", "change_pct", "note"});
    EXPECT_THAT(lines, testing::Contains(std::vector<Value>{"write", "duration_p99_ns", "400 ns", "100 ns", "-75%",
                                                            "too few samples"}));
}

TEST(Compare, JudgesEachMeasureOnItsOwnSamples)
{
    const tracelane::Run before{JobFile()
                                    .jobs("gone", 20, 5)
                                    .jobs("rare", 3, 50)
                                    .jobs("read", 200, 300)
                                    .jobs("sync", 100, 100)
                                    .jobs("write", 20, 400)
                                    .open()};
    const tracelane::Run after{
        JobFile().jobs("rare", 3, 90).jobs("read", 300, 400).jobs("sync", 101, 104).jobs("write", 20, 100).open()};
    const Table wide = Comparison(before.rows("span-summary"), after.rows("span-summary")).wide();
    const Value none{};
    EXPECT_EQ(cellsOf(wide, {"name", "count_verdict", "total_ns_verdict", "duration_p50_ns_verdict",
                             "duration_p99_ns_verdict", "duration_max_ns_verdict"}),
              (ComparedCells{{"gone", none, none, none, none, none},
                             {"rare", "same", "unsure", "unsure", "unsure", "unsure"},
                             {"read", "changed", "changed", "worse", "worse", "worse"},
                             {"sync", "same", "worse", "same", "same", "same"},
                             {"write", "same", "better", "better", "unsure", "better"}}));
}

TEST(Compare, HigherRatesAndFewerFailuresAreBetter)
{
    EXPECT_EQ(judgeChange({.name = "iops", .unit = Unit::PerSecond}, 100, 120), Verdict::Better);
    EXPECT_EQ(judgeChange({.name = "bytes_per_s", .unit = Unit::BytesPerSecond}, 100, 95), Verdict::Worse);
    EXPECT_EQ(judgeChange({.name = "failed", .unit = Unit::Count}, 0, 1), Verdict::Worse);
    EXPECT_EQ(judgeChange({.name = "failed", .unit = Unit::Count}, 0, 0), Verdict::Same);
    EXPECT_EQ(judgeChange({.name = "active_ns", .unit = Unit::Duration}, 100, 200), Verdict::Changed);
}

TEST(Compare, ConcludesInWords)
{
    const tracelane::Run quick{JobFile().jobs("read", 200, 300).open()};
    const tracelane::Run slow{JobFile().jobs("read", 200, 600).open()};
    const Conclusion worse = conclude(compareRuns(quick, slow));
    EXPECT_EQ(worse.headline, "The second run is worse.");
    ASSERT_EQ(worse.changes.size(), 1U);
    EXPECT_THAT(worse.changes[0].sentence, testing::EndsWith("rose 100%, from 300 ns to 600 ns."));
    EXPECT_EQ(conclude(compareRuns(slow, quick)).verdict, Verdict::Better);
    EXPECT_EQ(conclude(compareRuns(slow, slow)).verdict, Verdict::Same);
    EXPECT_EQ(conclude(compareRuns(slow, {JobFile().jobs("write", 200, 1).open()})).verdict, Verdict::Unsure);
    const tracelane::Run both{JobFile().jobs("read", 200, 600).jobs("write", 200, 100).open()};
    const tracelane::Run traded{JobFile().jobs("read", 200, 300).jobs("write", 200, 200).open()};
    EXPECT_EQ(conclude(compareRuns(both, traded)).verdict, Verdict::Changed);
    const tracelane::Run farSlower{JobFile().jobs("read", 200, 6000).jobs("write", 200, 90).open()};
    EXPECT_EQ(conclude(compareRuns(both, farSlower)).headline,
              "The second run is mostly worse, though better in places.");
}

TEST(Gate, FailsWhenThereIsNothingToJudge)
{
    const tracelane::Run before{JobFile().jobs("gone", 200, 5).jobs("rare", 3, 50).jobs("read", 200, 300).open()};
    const tracelane::Run after{JobFile().jobs("rare", 3, 90).jobs("read", 200, 300).open()};
    const Comparison comparison(before.rows("span-summary"), after.rows("span-summary"));
    const std::vector<std::pair<std::string, std::string>> cases{
        {"duration_p99_ns_verdict == worse", ""},
        {"nested_change_pct > 0 || only_in == after", ""},
        {"name == write", ""},
        {"name == gone && duration_p99_ns_change_pct > 10", "duration_p99_ns_change_pct is unknown"},
        {"name == raed && duration_p99_ns_change_pct > 10", "No row has the keys"},
        {"name == rare && duration_p99_ns_verdict == worse", "too few samples"},
        {"name == rare && duration_p99_ns_change_pct > 10 && few_samples == \"\"", "too few samples"}};
    for (const auto& [condition, reason] : cases) {
        const GateResult result = applyGate(Filter::parse(condition), comparison);
        EXPECT_EQ(result.passes(), reason.empty()) << condition;
        EXPECT_THAT(result.nothingToJudge, testing::HasSubstr(reason)) << condition;
    }
    EXPECT_EQ(applyGate(Filter::parse("duration_p99_ns_verdict == worse"), comparison).unjudged.size(), 2U);
}

TEST(Compare, TwoRangesOfOneRecording)
{
    const DocumentPtr document = JobFile().jobs("read", 10, 200).jobs("read", 5, 600).open();
    const tracelane::Run before{document, {0, 10'000'000}};
    const tracelane::Run after{document, {10'000'001, latestTime}};
    EXPECT_EQ(cellsOf(Comparison(before.rows("span-summary"), after.rows("span-summary")).wide(),
                      {"count_before", "count_after", "duration_max_ns_change_pct"}),
              (ComparedCells{{10, 5, 200}}));
    EXPECT_EQ(after.label(), "jobs.data, 5.00 ms from 0.009000 s");
}

Rows rowsByDevice(std::vector<std::pair<std::string, int>> records)
{
    using Record = std::pair<std::string, int>;
    RecordTable<Record> made(std::move(records));
    made.add("device", "Device", Unit::Text, &Record::first, ColumnRole::DeviceKey);
    made.add("count", "Count", Unit::Count, &Record::second, ColumnRole::Measure);
    return {std::make_shared<const Table>(made.table), RowSet::all(made.table.rowCount)};
}

TEST(Compare, LeavesOutTheDeviceOnlyWhenEachSideHasOne)
{
    const Table single = Comparison(rowsByDevice({{"a", 4}}), rowsByDevice({{"b", 5}})).wide();
    EXPECT_FALSE(single.findColumn("device"));
    EXPECT_EQ(cellsOf(single, {"count_change_pct"}), (ComparedCells{{25}}));
    EXPECT_EQ(cellsOf(Comparison(rowsByDevice({{"b", 4}}), rowsByDevice({{"a", 1}, {"b", 2}})).wide(),
                      {"device", "count_change_pct"}),
              (ComparedCells{{"b", -50}, {"a", Value()}}));
}

TEST(Compare, ARecordingWithItselfShowsNoChange)
{
    const auto open = [] {
        return std::make_shared<const Document>(readTrace(sourcePath("resources/samples/bench-6.1.data")));
    };
    const tracelane::Run before{open()};
    const tracelane::Run after{open()};
    std::vector<std::string> compared;
    for (const auto& [spec, comparison] : compareRuns(before, after)) {
        compared.push_back(spec->name);
        EXPECT_EQ(comparison.rowCount(), before.rows(spec->name).rows.size());
        for (Row row = 0; row < comparison.rowCount(); ++row) {
            EXPECT_FALSE(comparison.onlyIn(row));
            for (std::size_t measure = 0; measure < comparison.measures().size(); ++measure) {
                const Comparison::Cell cell = comparison.cell(row, measure);
                EXPECT_EQ(cell.before, cell.after);
                EXPECT_EQ(cell.changePercent, cell.before.real() == 0 ? std::nullopt : std::optional(0.0));
            }
        }
    }
    EXPECT_THAT(compared, testing::IsSupersetOf({"ufs-summary", "f2fs-counters", "f2fs-writes", "f2fs-write-totals",
                                                 "io-by-process", "fsync-summary"}));
}

}  // namespace
}  // namespace tracelane::test
