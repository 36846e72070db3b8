#include "core/document/workspace.h"
#include "tests/ui/features/feature_fixture.h"
#include "ui/timeline/timeline_panel.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

class WorkspaceInWindow : public FeatureTest {
protected:
    const std::filesystem::path stored = sourcePath("tests/stored/workspace-1.tracelane");

    static void bookmark(ui::Session& in, const std::string& name)
    {
        in.changeState([&](ViewState& state) { state.bookmarks.push_back({{37'000'000'000, 37'000'000'000}, name}); });
    }

    void answer(QMessageBox::StandardButton button)
    {
        settle();
        click(*find<QMessageBox>("unsavedWork").button(button));
    }
};

TEST_F(WorkspaceInWindow, RoundTripAfterMovingWithTheRecording)
{
    std::filesystem::create_directory(folder.path() / "old");
    drop(folder.write("old/perf.data", readFile(sample())));
    drop(sourcePath("tests/stored/rules-1.toml"));
    window.timeline().setFocus();
    press(Qt::Key_W);
    find("filter").setFocus();
    type("cpu == 3 ");
    press(Qt::Key_Return);
    session().changeState([](ViewState& state) {
        state.bookmarks = {{{37'000'000'000, 38'000'000'000}, "here", "why"}};
        state.tables["ufs-commands"].sortColumn = "latency_ns";
    });
    pick("Edit", {"editNotes"});
    QTest::keyClicks(&find<QPlainTextEdit>({}, &find("notes")), "slow at first");
    click(*find<QDialogButtonBox>({}, &find("notes")).button(QDialogButtonBox::Ok));
    activate();
    press(QKeySequence::Save);
    chooseFile(folder.path() / "old" / "work");

    // From now on, Save asks no more.
    window.timeline().setFocus();
    press(Qt::Key_W);
    press(QKeySequence::Save);
    const ViewState saved = session().state();
    EXPECT_EQ(saved.filter, "cpu == 3");
    EXPECT_EQ(saved.notes, "slow at first");
    EXPECT_NE(saved.view, session().homeView());

    trigger("close");
    session().setState({});
    std::filesystem::rename(folder.path() / "old", folder.path() / "new");
    drop(folder.path() / "new" / "work.tracelane");
    EXPECT_TRUE(session().state() == saved);
    EXPECT_EQ(table("spans").rowCount, 55U);
}

TEST_F(WorkspaceInWindow, VersionOneOpensAndItsLayoutFitsAnotherRecording)
{
    drop(stored);
    EXPECT_TRUE(session().state() == loadWorkspace(stored).state);
    EXPECT_THAT(ruleLanes(session()), testing::ElementsAre("rules/instant/on 2"));

    drop(folder.write("other.data", JobFile().jobs("a", 3, 5).bytes()));
    EXPECT_EQ(session().state().filter, "");
    pick("File", {"applyLayout"});
    chooseFile(stored);
    EXPECT_EQ(session().state().filter, "cpu == 1");
    EXPECT_EQ(session().view(), session().homeView());
    EXPECT_TRUE(session().state().bookmarks.empty());
}

TEST_F(WorkspaceInWindow, NoticesAnotherRecordingAndDoesNotSaveOverTheWork)
{
    const std::filesystem::path file = folder.write("work.tracelane", readFile(stored));
    folder.write("bench-6.1.data", JobFile().jobs("a", 3, 5).bytes());
    drop(file);
    EXPECT_THAT(lastMessage(), HasSubstr("bench-6.1.data is not the recording that work.tracelane was saved with"));
    EXPECT_EQ(session().state().colorBy, "comm");
    EXPECT_TRUE(session().state().bookmarks.empty());
    EXPECT_EQ(session().view(), session().homeView());
    press(QKeySequence::Save);
    EXPECT_TRUE(find<QFileDialog>().isVisible());
    EXPECT_EQ(readFile(file), readFile(stored));
}

TEST_F(WorkspaceInWindow, UnsavedWorkIsNotDroppedUnasked)
{
    drop(sample());
    bookmark(session(), "dip");
    for (const std::function<void()>& leave :
         std::initializer_list<std::function<void()>>{[this] { trigger("quit"); }, [this] { trigger("close"); },
                                                      [this] { drop(sample()); }, [this] { drop(stored); }}) {
        leave();
        answer(QMessageBox::Cancel);
        EXPECT_TRUE(window.isVisible());
        ASSERT_EQ(session().state().bookmarks.size(), 1U);
        EXPECT_EQ(session().state().bookmarks[0].name, "dip");
    }
    drop(sample());
    answer(QMessageBox::Discard);
    EXPECT_TRUE(session().state().bookmarks.empty());

    session().changeState([](ViewState& state) { state.notes = "slow"; });
    trigger("quit");
    answer(QMessageBox::Save);
    chooseFile(folder.path() / "work", false);
    settle();
    EXPECT_FALSE(window.isVisible());
    EXPECT_EQ(loadWorkspace(folder.path() / "work.tracelane").state.notes, "slow");
}

TEST_F(WorkspaceInWindow, TwoWindowsKeepEachOthersWork)
{
    const std::filesystem::path file = folder.path() / "work.tracelane";
    drop(sample());
    bookmark(session(), "old");
    press(QKeySequence::Save);
    chooseFile(file);
    ui::MainWindow other;
    other.openFile(file);
    settle();

    session().changeState([](ViewState& state) { state = {.markerA = 1, .notes = "mine"}; });
    bookmark(session(), "first");
    trigger("reload");
    trigger("saveWorkspace");
    other.session().changeState([](ViewState& state) {
        state.notes = "theirs";
        state.markerA = 2;
    });
    bookmark(other.session(), "second");
    find<QAction>("saveWorkspace", &other).trigger();
    trigger("saveWorkspace");

    const ViewState saved = loadWorkspace(file).state;
    const auto named = [](const char* name) { return testing::Field(&Bookmark::name, name); };
    EXPECT_THAT(saved.bookmarks, testing::UnorderedElementsAre(named("first"), named("second"), named("Marker A")));
    EXPECT_EQ(saved.notes, "mine\n\ntheirs");
    EXPECT_EQ(saved.markerA, 2);
    EXPECT_THAT(lastMessage(), HasSubstr("those are kept too"));
    EXPECT_TRUE(window.close());
}

TEST_F(WorkspaceInWindow, ADamagedOneChangesNothing)
{
    drop(sample());
    const PresentationPtr shown = session().presentation();
    drop(folder.write("cut.tracelane", readFile(stored).substr(0, 300)));
    EXPECT_THAT(lastMessage(), HasSubstr("cut.tracelane: this workspace is damaged"));
    EXPECT_EQ(session().presentation(), shown);
}

TEST_F(WorkspaceInWindow, TheReportIsTheSameFromTheMenuAndTheCommandLine)
{
    drop(stored);
    pick("File", {"exportReport"});
    chooseFile(folder.path() / "menu.html");
    const std::string page = readFile(folder.path() / "menu.html");
    EXPECT_THAT(page, HasSubstr("Slow after the update."));

    const auto run = [&](const std::string& arguments) {
        return runShell("cd " + shellQuoted(folder.path()) + " && env -u DISPLAY -u QT_QPA_PLATFORM " +
                        shellQuoted(programPath("tracelane")) + " " + arguments)
            .status;
    };
    EXPECT_EQ(run(shellQuoted(stored) + " --report line.html"), 0);
    EXPECT_TRUE(readFile(folder.path() / "line.html") == page);

    const std::string jobs = JobFile().jobs("a", 3, 5).bytes();
    folder.write("jobs.data", jobs);
    EXPECT_EQ(run(shellQuoted(sample()) + " --compare jobs.data --report both.html"), 0);
    EXPECT_THAT(readFile(folder.path() / "both.html"), HasSubstr("bench-6.1.data compared with jobs.data"));
    EXPECT_EQ(run("jobs.data --report jobs.data"), 1);
    EXPECT_EQ(readFile(folder.path() / "jobs.data"), jobs);
}

}  // namespace
}  // namespace tracelane::test
