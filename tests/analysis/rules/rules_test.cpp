#include "core/analysis/rules/rule_files.h"
#include "core/analysis/rules/rule_lanes.h"
#include "core/analysis/rules/suggestions.h"
#include "tests/support/span_traces.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using RuleCells = std::vector<std::vector<Value>>;
using testing::ElementsAre;

std::map<std::string, std::uint64_t> ruleProblemCounts(const Document& document)
{
    std::map<std::string, std::uint64_t> counts;
    for (const Problem& problem : document.problems()) {
        if (problem.kind.starts_with("rule_"))
            counts[problem.kind] += problem.count;
    }
    return counts;
}

std::map<std::string, Lane> ruleLanesById(const Document& document)
{
    std::map<std::string, Lane> lanes;
    for (const Lane& lane : document.lanes()) {
        if (lane.id.starts_with("rules/"))
            lanes.emplace(lane.id.substr(6), lane);
    }
    return lanes;
}

std::vector<double> seriesValues(const Series& series)
{
    std::vector<double> values;
    values.reserve(series.items.size());
    for (std::size_t at = 0; at < series.items.size(); ++at)
        values.push_back(series.items[at].value);
    return values;
}

Document withStoredRules(const std::filesystem::path& recording)
{
    return Document(readTrace(recording), {.rules = {loadRuleFile(sourcePath("tests/stored/rules-1.toml"))}});
}

void expectSpansEqualFsyncs(const Document& document)
{
    RuleCells paired = cellsOf(*document.table("fsyncs"), {"start_ns", "end_ns", "latency_ns", "tid", "comm"});
    std::erase_if(paired, [](const std::vector<Value>& row) { return row[2].isNull(); });
    RuleCells spans = cellsOf(*document.table("spans"), {"start_ns", "end_ns", "duration_ns", "tid", "comm", "rule"});
    std::erase_if(spans, [](const std::vector<Value>& row) { return row.back() != "fsync"; });
    for (std::vector<Value>& row : spans)
        row.pop_back();
    EXPECT_FALSE(spans.empty());
    EXPECT_EQ(spans, paired);
}

TEST(Rules, SpansOfAnFsyncRuleEqualTheFsyncsTable)
{
    const Document document = withStoredRules(sourcePath("resources/samples/bench-6.1.data"));
    // From an independent reading of the file.
    EXPECT_EQ(cellsOf(*document.table("span-summary"), {"name", "count"}),
              (RuleCells{{"dd", 1}, {"fio", 2}, {"sqlite3", 52}}));
    TimeNs total = 0;
    for (const auto& row : cellsOf(*document.table("span-summary"), {"total_ns"}))
        total += row[0].integer();
    EXPECT_EQ(total, 232'286'238);
    ASSERT_TRUE(document.table("fsyncs"));
    expectSpansEqualFsyncs(document);
}

TEST(Rules, SpansEqualFsyncsInEveryFormat)
{
    REQUIRE_CORPUS();
    for (const char* name :
         {"lab/bench-6.12.data", "lab/mcq-6.12.data", "lab/bench-6.12.v7.dat", "lab/bench-6.1.trace.txt.gz"}) {
        SCOPED_TRACE(name);
        expectSpansEqualFsyncs(withStoredRules(corpusPath("traces") / name));
    }
}

TEST(Rules, NestedAndUnmatchedAreHandledAndCounted)
{
    JobFile file;
    file.end(5, 1);  // Began before the recording.
    file.begin(10, 1, "outer");
    file.begin(20, 2, "beside");
    file.begin(30, 1, "inner");
    file.end(40, 1);
    file.end(50, 1);
    file.end(60, 2);
    file.begin(70, 3, "end lost");
    file.begin(80, 3, "last");
    file.end(90, 3);
    const DocumentPtr document = file.open();
    EXPECT_EQ(cellsOf(*document->table("spans"), {"rule", "name", "start_ns", "end_ns", "duration_ns", "depth"}),
              (RuleCells{{"job", "outer", 10, 50, 40, 0},
                         {"job", "beside", 20, 60, 40, 0},
                         {"job", "inner", 30, 40, 10, 1},
                         {"job", "last", 80, 90, 10, 0}}));
    EXPECT_EQ(ruleProblemCounts(*document),
              (std::map<std::string, std::uint64_t>{
                  {"rule_nested", 1}, {"rule_unmatched_begin", 1}, {"rule_unmatched_end", 1}}));

    const Lane lane = ruleLanesById(*document).at("span/job");
    std::vector<int> slots(lane.series[0].items.size());
    for (std::size_t at = 0; at < slots.size(); ++at)
        slots[at] = lane.series[0].items[at].slot;
    EXPECT_THAT(slots, ElementsAre(0, 1, 2, 0));
    EXPECT_EQ(lane.label(lane.series[0].items[2]), "inner");
    EXPECT_EQ(document->owner(4), (Item{lane.table.get(), 2}));
    EXPECT_FALSE(document->owner(0));
    EXPECT_EQ(document->query("spans", {Filter::parse("duration_ns > 10")}).rows.size(), 2U);
}

TEST(Rules, AnEventThatBeginsAndEndsRunsToTheNext)
{
    const DocumentPtr document =
        JobFile().jobs("a", 3, 7).open("[[span]]\nname='gap'\nbegin='what == a'\nend='what == a'");
    EXPECT_EQ(cellsOf(*document->table("spans"), {"name", "duration_ns"}),
              (RuleCells{{"gap", 1'000'000}, {"gap", 1'000'000}}));
}

TEST(Rules, ASpanOverLostRecordsIsSuspect)
{
    JobFile file;
    file.begin(10, 1);
    file.lost(15, 0, 2);
    file.end(20, 1);
    file.jobs("later", 1, 5);
    EXPECT_EQ(cellsOf(*file.open()->table("spans"), {"suspect"}), (RuleCells{{1}, {0}}));
}

TEST(Rules, AreIdleWithoutTheirEventsButNameAMissingField)
{
    JobFile file;
    file.jobs("a", 2, 5);
    const DocumentPtr idle = file.open(readFile(sourcePath("tests/stored/rules-1.toml")));
    EXPECT_TRUE(ruleLanesById(*idle).empty());
    EXPECT_TRUE(ruleProblemCounts(*idle).empty());

    const DocumentPtr wrong = file.open(std::string(jobRule) + "[[counter]]\nname='c'\nwhen='id == 1'\nvalue='size'");
    EXPECT_EQ(ruleLanesById(*wrong).size(), 1U);
    EXPECT_EQ(ruleProblemCounts(*wrong).at("rule_missing_field"), 4U);
}

TEST(Rules, InstantsAreLabelledAndSplitUpToALimit)
{
    JobFile file;
    for (unsigned id = 0; id < 40; ++id)
        file.begin(100 + id, id, "n" + std::to_string(id));
    const DocumentPtr document = file.open("[[instant]]\nname='i'\nwhen='id >= 0'\nlabel='what'\nsplit=['id']");
    const auto lanes = ruleLanesById(*document);
    EXPECT_EQ(lanes.size(), 33U);
    const Lane& third = lanes.at("instant/i/id 3");
    EXPECT_EQ(third.series[0].items[0].start, 103);
    EXPECT_EQ(third.label(third.series[0].items[0]), "n3");
    EXPECT_EQ(lanes.at("instant/i/others").series[0].items.size(), 8U);
}

TEST(Rules, TheBuiltInOnesDrawTheirEvents)
{
    PerfFile file;
    file.define("irq:irq_handler_entry", {"int irq", "__data_loc char[] name"});
    file.define("irq:irq_handler_exit", {"int irq", "int ret"});
    file.define("workqueue:workqueue_execute_start", {"void * work", "void * function"});
    file.define("workqueue:workqueue_execute_end", {"void * work"});
    file.define("power:cpu_frequency", {"u32 state", "u32 cpu_id"});
    file.define("kgsl:kgsl_mem_alloc", {"u64 size", "unsigned int tgid"});
    file.define("kgsl:kgsl_mem_free", {"u64 size", "unsigned int tgid"});
    file.sample("irq:irq_handler_entry", {.time = 10, .cpu = 2}, {{"irq", 7}, {"name", "ufshcd"}});
    file.sample("irq:irq_handler_exit", {.time = 14, .cpu = 2}, {{"irq", 7}});
    file.sample("workqueue:workqueue_execute_start", {.time = 20, .cpu = 0, .tid = 9});
    file.sample("workqueue:workqueue_execute_end", {.time = 29, .cpu = 1, .tid = 9});
    file.sample("power:cpu_frequency", {.time = 30}, {{"state", 1'800'000}, {"cpu_id", 4}});
    file.sample("kgsl:kgsl_mem_alloc", {.time = 40}, {{"size", 4096}, {"tgid", 5}});
    file.sample("kgsl:kgsl_mem_alloc", {.time = 41}, {{"size", 100}, {"tgid", 6}});
    file.sample("kgsl:kgsl_mem_free", {.time = 42}, {{"size", 1024}, {"tgid", 5}});
    const Document document(readTrace("made", storageOf(file.bytes())));

    EXPECT_EQ(cellsOf(*document.table("spans"), {"rule", "duration_ns"}),
              (RuleCells{{"interrupts", 4}, {"workqueues", 9}}));
    const auto lanes = ruleLanesById(document);
    EXPECT_EQ(lanes.at("span/interrupts/cpu 2").categories.at(0).label, "ufshcd");
    EXPECT_THAT(seriesValues(lanes.at("counter/CPU frequency").series.at(0)), ElementsAre(1.8e9));
    const Lane& memory = lanes.at("counter/kgsl memory, change since the start");
    EXPECT_EQ(memory.series.at(0).name, "tgid 5");
    EXPECT_THAT(seriesValues(memory.series.at(0)), ElementsAre(4096, 3072));
    EXPECT_THAT(seriesValues(memory.series.at(1)), ElementsAre(100));
}

TEST(Rules, SuggestionsPairTheSample)
{
    const Document document(readTrace(sourcePath("resources/samples/bench-6.1.data")));
    const Table& events = *document.events();
    const auto first = [&](const char* filter) { return eventsMatching(events, filter, {}).at(0); };

    const Rule fsync = suggestSpan(events, first(R"(event == "f2fs:f2fs_sync_file_exit")"));
    EXPECT_EQ(fsync, (Rule{.name = "f2fs_sync_file",
                           .begin = R"(event == "f2fs:f2fs_sync_file_enter")",
                           .end = R"(event == "f2fs:f2fs_sync_file_exit")",
                           .key = {"tid"}}));

    // Half of the 1,640 events are sends, whichever one is pointed at.
    const EventIndex send = first(R"(event == "ufs:ufshcd_command" && str_t == 0)");
    const EventIndex completion = first(R"(event == "ufs:ufshcd_command" && str_t == 1)");
    for (const Rule& rule : {suggestSpan(events, completion), suggestSpan(events, completion, send)}) {
        EXPECT_THAT(rule.key, ElementsAre("tag"));
        const RulePreview preview = previewRule(document.events(), rule);
        EXPECT_THAT(preview.summary, testing::StartsWith("820 spans"));
        EXPECT_TRUE(preview.problems.empty());
    }
    EXPECT_EQ(suggestSpan(events, first(R"(event == "f2fs:f2fs_iostat")")).end, "");
    EXPECT_EQ(previewRule(document.events(), suggestCounter(events, send, "transfer_len")).summary, "1,640 values");
}

}  // namespace
}  // namespace tracelane::test
