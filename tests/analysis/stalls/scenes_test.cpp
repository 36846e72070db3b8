#include "core/readers/reader.h"
#include "tests/analysis/storage/recording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>
#include <random>
#include <set>
#include <sstream>

// Recordings in which each scene has a planted cause, against the logs of the apps that stalled.
namespace tracelane::test {
namespace {

using testing::AnyOf;
using testing::Contains;
using testing::HasSubstr;

struct LoggedOperation {
    std::string scene;
    std::string culprit;  // Empty for none.
    std::string comm;
    std::int32_t tid = 0;
    TimeRange range;
    TimeNs running = 0;
    TimeNs runnable = 0;
};

std::vector<LoggedOperation> loggedOperations(const std::string& name)
{
    std::vector<LoggedOperation> all;
    for (const std::string& line : splitLines(readFile(sourcePath("tests/data/" + name + ".ops.tsv")))) {
        std::istringstream words(line);
        LoggedOperation logged;
        if (std::string other; words >> logged.scene >> logged.culprit >> logged.comm >> logged.tid >> other >> other >>
                               logged.range.start >> logged.range.end >> logged.running >> logged.runnable) {
            logged.culprit = logged.culprit == "-" ? "" : logged.culprit;
            all.push_back(logged);
        }
    }
    return all;
}

// The operation of each scene that has the planted cause.
std::map<std::string, LoggedOperation> plantedOperations(const std::string& name)
{
    const auto weight = [](const LoggedOperation& of) { return of.scene == "cpu" ? of.runnable : of.range.duration(); };
    std::map<std::string, LoggedOperation> planted;
    for (const LoggedOperation& logged : loggedOperations(name)) {
        if (weight(logged) >= weight(planted[logged.scene]))
            planted[logged.scene] = logged;
    }
    return planted;
}

struct Verdict {
    std::string cause = "calm";
    std::string culprit;
    TimeNs duration = 0;
};

// Of the longest stall in the operation.
Verdict verdictOn(const DocumentPtr& document, const LoggedOperation& logged)
{
    const std::string filter =
        fmt::format("tid == {} && start_ns < {} && end_ns > {}", logged.tid, logged.range.end, logged.range.start);
    Verdict longest;
    for (const std::string& line : cells(document, "stalls", "duration_ns,cause,culprit_comm", filter)) {
        const Lines words = parseCsv(line + ",\r\n").front();
        if (std::stoll(words[0]) > longest.duration)
            longest = {words[1], words[2], std::stoll(words[0])};
    }
    return longest;
}

TracePtr readScenes(bool withSymbols)
{
    ReadOptions options;
    if (withSymbols)
        options.kallsyms = readKallsyms(sourcePath("resources/samples/stalls.kallsyms"));
    return readTrace(sourcePath("resources/samples/stalls.data"), options);
}

// The same run as the kernel's tracer prints it, from which anything can be left out.
class ScenesAsText {
public:
    ScenesAsText()
    {
        const Trace& trace = *trace_;
        for (EventIndex event = 0; event < trace.size(); ++event) {
            const Thread& thread = trace.thread(event);
            const CpuContext context = trace.cpuContext(event);
            Line& line = lines_.emplace_back();
            line.thread = fmt::format("{}-{} [{:03}] ", thread.name.value_or("<idle>"), thread.tid, trace.cpu(event));
            line.flags = context == CpuContext::Task            ? "..... "
                         : context == CpuContext::HardInterrupt ? "d.h.. "
                                                                : "..s.. ";
            line.time = fmt::format("{}.{:09}: ", trace.time(event) / 1'000'000'000, trace.time(event) % 1'000'000'000);
            line.text = trace.type(event).format.name + ": ";
            trace.appendText(line.text, event);
            if (line.text.find("prev_state=D") == std::string::npos)
                continue;
            for (const StackFrame& frame : trace.stack(event))
                line.stack += frame.symbol.empty() ? "" : " => " + frame.symbol + "\n";
        }
    }

    // What can be left out: each event type, "flags" and "stacks".
    [[nodiscard]] Lines parts() const
    {
        Lines all{"flags", "stacks"};
        for (const EventType& type : trace_->types()) {
            if (type.count > 0)
                all.push_back(type.format.name);
        }
        return all;
    }

    [[nodiscard]] DocumentPtr without(const std::set<std::string>& parts) const
    {
        const bool hasFlags = !parts.contains("flags");
        const bool hasStacks = !parts.contains("stacks");
        std::string text;
        for (EventIndex event = 0; event < lines_.size(); ++event) {
            if (parts.contains(trace_->type(event).format.name))
                continue;
            const Line& line = lines_[event];
            const std::string heading = line.thread + (hasFlags ? line.flags : "") + line.time;
            text += heading + line.text + "\n";
            if (hasStacks && !line.stack.empty())
                text += heading + "<stack trace>\n" + line.stack;
        }
        return std::make_shared<const Document>(readTrace("scenes", storageOf(text)));
    }

private:
    struct Line {
        std::string thread;
        std::string flags;
        std::string time;
        std::string text;
        std::string stack;
    };

    TracePtr trace_ = readScenes(true);
    std::vector<Line> lines_;
};

void expectPlantedCauses(const DocumentPtr& document, const std::string& name, const std::string& except = {})
{
    const auto planted = plantedOperations(name);
    ASSERT_GE(planted.size(), 4U);
    for (const auto& [scene, logged] : planted) {
        const Verdict verdict = verdictOn(document, logged);
        if (scene != except) {
            EXPECT_EQ(verdict.cause + " " + verdict.culprit, scene + " " + logged.culprit);
        }
    }
}

void expectNothingWrong(const ScenesAsText& scenes, const std::set<std::string>& parts)
{
    SCOPED_TRACE(fmt::format("without {}", fmt::join(parts, " ")));
    // The thread that collects garbage is running, or writing a checkpoint, or waiting for its own writes.
    const std::multimap<std::string, std::string> shallower{{"gc", "cpu"}, {"gc", "checkpoint"}, {"gc", "device"}};
    const DocumentPtr document = scenes.without(parts);
    for (const auto& [scene, logged] : plantedOperations("stalls")) {
        Lines allowed{scene, "calm"};
        if (scene != "calm")
            allowed.emplace_back("unknown");
        for (auto [other, end] = shallower.equal_range(scene); other != end; ++other)
            allowed.push_back(other->second);
        const Verdict verdict = verdictOn(document, logged);
        EXPECT_THAT(allowed, Contains(verdict.cause));
        EXPECT_THAT(verdict.culprit, AnyOf("", logged.culprit)) << scene;
    }
}

TEST(Scenes, EachGetsItsCauseAndCulpritWithAndWithoutSymbols)
{
    for (const bool withSymbols : {false, true})
        expectPlantedCauses(std::make_shared<const Document>(readScenes(withSymbols)), "stalls");
}

// It was recorded on a busy host, where the calm scene's reads at times took more than 10 ms of CPU time.
TEST(Scenes, EachGetsItsCauseAndCulpritOnAnOlderKernelUnderOtherNames)
{
    expectPlantedCauses(openRecording(sourcePath("tests/data/stalls-6.1.data")), "stalls-6.1", "calm");
}

// A lock whose holder waits for a commit, a queue with no free request, page faults, and a runtime resume.
TEST(Scenes, ChainsAreFollowedInTheKernelsTextWithItsStacks)
{
    const DocumentPtr document = openRecording(sourcePath("tests/data/stall-chains.trace.txt.gz"));
    expectPlantedCauses(document, "stall-chains");
    EXPECT_THAT(cells(document, "stalls", "operation", "comm == Maps"), testing::Each("page_fault"));
}

TEST(Scenes, AReadThatTimesOutIsARecovery)
{
    const std::string call = "Gallery-256 [000] ..... 54.877000: sys_pread64(fd: 3, buf: 0, count: 600000, pos: 0)\n"
                             "Gallery-256 [000] ..... 56.353000: sys_pread64 -> 0x600000\n";
    const std::string text = readMaybeGzipped(sourcePath("tests/data/timeout.trace.txt.gz")) + call;
    const auto document = std::make_shared<const Document>(readTrace("timeout", storageOf(text)));
    EXPECT_THAT(cells(document, "stalls", "comm,cause"), testing::ElementsAre("Gallery,recovery"));
}

TEST(Scenes, ACallsStallLastsAsLongAsItsAppSaysAndIsSplitWithoutGaps)
{
    const auto document = std::make_shared<const Document>(readScenes(false));
    for (const auto& [scene, logged] : plantedOperations("stalls")) {
        if (scene != "calm") {
            EXPECT_NEAR(verdictOn(document, logged).duration, logged.range.duration(), 0.5 * oneMs) << scene;
        }
    }
    const TablePtr stalls = document->table("stalls");
    for (Row row = 0; row < stalls->rowCount; ++row) {
        const Explanation explanation = document->explain({stalls.get(), row}).value();
        const LaneItems& slices = explanation.lanes.front().series.front().items;
        TimeNs reached = stalls->span(row).start;
        for (std::size_t at = 0; at < slices.size(); reached = slices[at++].end)
            ASSERT_EQ(slices[at].start, reached);
        EXPECT_EQ(reached, stalls->span(row).end);
        for (const TimeShare& share : explanation.shares)
            reached -= share.time;
        EXPECT_EQ(reached, stalls->span(row).start);
    }
}

TEST(Scenes, AStallShowsItsThreadsItsDiskAndItsChain)
{
    const auto document = std::make_shared<const Document>(readScenes(true));
    const Rows picked = document->query("stalls", {Filter::parse("comm == Contacts")});
    const Item stall{picked.table.get(), picked.rows.at(1)};
    const Explanation explanation = document->explain(stall).value();
    Lines titles;
    for (const Lane& lane : explanation.lanes)
        titles.push_back(lane.title);
    EXPECT_THAT(titles, testing::ElementsAre("Why it waited", "Contacts (stalled)", "MediaScanner (culprit)"));
    Lines ids;
    for (const Lane& lane : document->lanes())
        ids.push_back(lane.id);
    EXPECT_THAT(explanation.laneIds, testing::AllOf(testing::SizeIs(2), testing::IsSubsetOf(ids)));
    EXPECT_EQ(document->links(stall).at(0).from.table->name, "block-requests");
    EXPECT_THAT(
        cells(document, "findings", "message", "kind == stall"),
        Contains(HasSubstr("Messages waited 183 ms in fsync of store.db, because f2fs had to collect garbage")));
}

TEST(Scenes, RunningAndRunnableTimeAgreeWithSchedstat)
{
    const DocumentPtr document = openRecording(sourcePath("tests/data/stalls-6.1.data"));
    std::map<std::int32_t, std::vector<Lines>> statesByTid;
    std::map<std::string, TimeNs> traced;
    std::map<std::string, TimeNs> logged;
    for (const LoggedOperation& operation : loggedOperations("stalls-6.1")) {
        std::vector<Lines>& states = statesByTid[operation.tid];
        const std::string filter = fmt::format("tid == {} && end_ns > 0", operation.tid);
        for (const std::string& line :
             states.empty() ? cells(document, "thread-states", "state,start_ns,end_ns", filter) : Lines())
            states.push_back(parseCsv(line + "\r\n").front());
        for (const Lines& state : states) {
            traced[state[0]] += std::max<TimeNs>(0, std::min<TimeNs>(std::stoll(state[2]), operation.range.end) -
                                                        std::max<TimeNs>(std::stoll(state[1]), operation.range.start));
        }
        logged["running"] += operation.running;
        logged["runnable"] += operation.runnable;
    }
    for (const auto& [state, time] : logged)
        EXPECT_NEAR(traced[state], time, 0.1 * time) << state;
}

TEST(Scenes, TheKernelsTextGivesTheSameCauses)
{
    const ScenesAsText scenes;
    expectPlantedCauses(scenes.without({}), "stalls");
    expectPlantedCauses(scenes.without({"sys_enter", "sys_exit", "stacks"}), "stalls");
}

TEST(Scenes, NoCauseIsWrongWithAnyOneEventTypeTakenAway)
{
    const ScenesAsText scenes;
    for (const std::string& part : scenes.parts())
        expectNothingWrong(scenes, {part, "stacks"});
}

TEST(Scenes, NoCauseIsWrongWithWhatPhonesUsuallyRecordOrWithAnyMix)
{
    const ScenesAsText scenes;
    const Lines parts = scenes.parts();
    std::set<std::string> notOnPhones(parts.begin(), parts.end());
    for (const char* usual : {"sched_switch", "sched_waking", "block_rq_issue", "block_rq_complete", "flags"}) {
        notOnPhones.erase(usual);
        expectNothingWrong(scenes, notOnPhones);
    }
    std::mt19937 random(1);
    for (unsigned round = 0; round < 24; ++round) {
        std::set<std::string> some;
        std::ranges::copy_if(parts, std::inserter(some, some.end()),
                             [&](auto&) { return random() % (2 + round % 3) == 0; });
        expectNothingWrong(scenes, some);
    }
}

}  // namespace
}  // namespace tracelane::test
