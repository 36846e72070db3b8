#include "core/document/workspace.h"
#include "tests/support/errors.h"
#include "tests/support/span_traces.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

ViewState storedVersionOneState()
{
    return {.view = TimeRange{37'000'000'000, 38'000'000'000},
            .timeDisplay = TimeDisplay::TraceClock,
            .filter = "cpu == 1",
            .hideUnmatched = true,
            .hiddenTypes = {"ufs:ufshcd_upiu"},
            .colorBy = "comm",
            .lanes = {.groupOrder = {"UFS", "CPUs"},
                      .laneOrder = {"cpu/1", "cpu/0"},
                      .collapsedGroups = {{"CPUs", true}, {"UFS", false}},
                      .pinned = {"cpu/2"},
                      .hidden = {"cpu/3"},
                      .heights = {{"cpu/0", 40}},
                      .shownSeries = {{"f2fs/writes", {{"app", false}}}}},
            .tables = {{"ufs-commands", {{"name", "latency_ns"}, "latency_ns", true, "name"}}},
            .currentTable = "ufs-commands",
            .bookmarks = {{{37'100'000'000, 37'200'000'001}, "dip", "why?"}},
            .markerA = 37'300'000'000,
            .markerB = 0,
            .notes = "Slow after the update.\nSee the 2 µs dip.",
            .rules = {{"mine.toml", "[[instant]]\nname = \"on 2\"\nwhen = 'cpu == 2'\n"}}};
}

TEST(Workspace, VersionOneOpensAndKnowsItsRecording)
{
    const std::filesystem::path file = sourcePath("tests/stored/workspace-1.tracelane");
    const Workspace workspace = loadWorkspace(file);
    EXPECT_EQ(workspace.state, storedVersionOneState());
    EXPECT_EQ(traceFingerprint(*readTrace(locateTrace(file, workspace))), workspace.fingerprint);
    EXPECT_EQ(parseWorkspace("again", workspaceText(workspace)), workspace);
}

TEST(Workspace, KeepsItsClockAndItsLanesOfColumns)
{
    EXPECT_EQ(parseWorkspace("old", R"({"tracelane_workspace": 1})").state.timeDisplay, TimeDisplay::FromStart);
    for (const TimeDisplay display : {TimeDisplay::FromStart, TimeDisplay::TraceClock}) {
        const Workspace workspace{.state = {.timeDisplay = display, .columnLanes = {{"fsyncs", "duration_ns"}}}};
        EXPECT_EQ(parseWorkspace("again", workspaceText(workspace)), workspace);
    }
}

class SavedWorkspace : public testing::Test {
protected:
    SavedWorkspace()
    {
        std::filesystem::create_directories(root / "old" / "runs");
        writeFile(recording, JobFile().jobs("a", 3, 5).bytes());
        save(file);
    }

    bool save(const std::filesystem::path& path)
    {
        saveWorkspace(path, recording, *readTrace(recording), storedVersionOneState());
        return true;
    }

    TemporaryFolder folder;
    std::filesystem::path root = std::filesystem::canonical(folder.path());
    std::filesystem::path recording = root / "old" / "runs" / "a.data";
    std::filesystem::path file = root / "old" / "work";
};

TEST_F(SavedWorkspace, FindsItsRecordingAfterAMove)
{
    const Workspace workspace = loadWorkspace(file);
    EXPECT_EQ(workspace.state, storedVersionOneState());
    EXPECT_TRUE(isWorkspaceFile(file));
    EXPECT_FALSE(isWorkspaceFile(recording));
    EXPECT_EQ(locateTrace(root / "alone", workspace), recording);

    std::filesystem::rename(root / "old", root / "new");
    EXPECT_EQ(locateTrace(root / "new" / "work", workspace), root / "new" / "runs" / "a.data");
    EXPECT_EQ(locateTrace(root / "new" / "runs" / "work", workspace), root / "new" / "runs" / "a.data");
    EXPECT_THAT(errorOf([&] { return locateTrace(root / "alone", workspace); }), HasSubstr("a.data is missing"));
}

TEST_F(SavedWorkspace, TellsAnotherRecordingFromACompressedCopy)
{
    const std::string fingerprint = loadWorkspace(file).fingerprint;
    EXPECT_EQ(traceFingerprint(*readTrace("copy", storageOf(gzipped(readFile(recording))))), fingerprint);
    EXPECT_NE(traceFingerprint(JobFile().jobs("a", 3, 6).open()->trace()), fingerprint);
}

TEST_F(SavedWorkspace, ADamagedOrNewerOneIsExplainedAndLeftUntouched)
{
    const std::string whole = readFile(file);
    const auto holding = [](const std::string& members) { return R"({"tracelane_workspace": 1, )" + members + "}"; };
    const std::vector<std::pair<std::string, std::string>> cases{
        {whole.substr(0, whole.size() / 2), "is not valid JSON"},
        {"[1]", "not a version"},
        {R"({"tracelane_workspace": 2, "view": "new"})", "from a newer Tracelane"},
        {holding(R"("view": {"start_ns": 2, "end_ns": 1})"), "\"view\" is not a range"},
        {holding(R"("marker_a_ns": 18446744073709551615)"), "\"marker_a_ns\" is not a whole number"},
        {holding(R"("lanes": {"heights": {"x": -1}})"), "\"x\" is not a whole number"},
        {holding(R"("hidden_types": "a")"), "is not a list"},
        {holding(R"("filter": "cpu ==")"), "its filter is wrong"},
        {holding(R"("rules": [{"name": "r", "toml": "\n[[span]]"}])"), "in its rules, r:2"},
        {holding("\"notes\": " + std::string(100'000, '[') + std::string(100'000, ']')), "is not text"},
    };
    for (const auto& [text, cause] : cases) {
        writeFile(file, text);
        EXPECT_THAT(errorOf([&] { return loadWorkspace(file); }), AllOf(HasSubstr(file.string()), HasSubstr(cause)));
        EXPECT_THAT(errorOf([&] { return save(file); }), HasSubstr("left untouched"));
        EXPECT_EQ(readFile(file), text);
    }
    EXPECT_THAT(errorOf([&] { return save(recording); }), HasSubstr("left untouched"));
    EXPECT_EQ(parseWorkspace("later", holding(R"("added_later": [1], "filter": "cpu == 2")")).state.filter, "cpu == 2");
}

TEST(Workspace, ALayoutBringsNothingThatBelongsToItsRecording)
{
    const ViewState own{.view = TimeRange{1, 2}, .notes = "mine", .rules = {{"own.toml", jobRule}}};
    ViewState expected = storedVersionOneState();
    expected.view = own.view;
    expected.notes = "mine";
    expected.bookmarks.clear();
    expected.markerA = expected.markerB = std::nullopt;
    expected.rules.insert(expected.rules.begin(), own.rules[0]);
    EXPECT_EQ(withLayout(own, storedVersionOneState()), expected);
}

}  // namespace
}  // namespace tracelane::test
