#include "core/view/indexed_lane.h"
#include "tests/support/archive_file.h"
#include "tests/ui/window/bench_fixture.h"
#include "ui/window/early_read.h"
#include "ui/window/stages.h"

#include <QApplication>
#include <QInputDialog>
#include <QListView>
#include <QTextBrowser>
#include <QToolButton>
#include <fstream>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

class Opening : public BenchTest {
protected:
    std::size_t eventCount() { return session().presentation()->document->trace().size(); }
    std::string bannerText(const QString& name)
    {
        return find(name).isVisible() ? find(name).accessibleName().toStdString() : "";
    }

    // Large enough for a preview. Returns while the preview is shown and the rest is being read.
    void dropLargeFile()
    {
        PerfFile large;
        large.define("test:bulk", {"__data_loc char[] filler"});
        for (std::uint64_t at = 1; at <= 600; ++at)
            large.sample("test:bulk", {.time = at * milli}, {{"filler", std::string(32'000, 'x')}});
        startDrop(folder.write("large.data", large.bytes()));
        while (window.isLoading() && session().presentation()->isComplete)
            QCoreApplication::sendPostedEvents();
        ASSERT_FALSE(session().presentation()->isComplete);
    }

    void awaitOffer()
    {
        ASSERT_TRUE(QTest::qWaitFor([&] { return find("offerBanner").isVisible(); }, 60'000));
    }
};

TEST_F(WindowTest, AnEmptyWindowOffersTheSample)
{
    EXPECT_FALSE(find<QAction>("exportRows").isEnabled());
    click("trySample");
    EXPECT_EQ(session().presentation()->document->trace().size(), 6567U);
    EXPECT_TRUE(find<QAction>("exportRows").isEnabled());
}

TEST_F(Opening, ByTheDialogAndFromRecentFiles)
{
    press(QKeySequence::Open);
    chooseFile(sample());
    EXPECT_EQ(window.currentPath(), sample());

    press(QKeySequence("Ctrl+W"));
    EXPECT_EQ(session().presentation(), nullptr);
    const QList<QToolButton*> recent = find("welcome").findChildren<QToolButton*>("recent");
    ASSERT_EQ(recent.size(), 2);
    click(*recent.last());
    EXPECT_EQ(window.currentPath(), file);
}

TEST_F(Opening, ABadFileIsExplainedAndTheOpenOneStays)
{
    applyFilter("cpu == 1");
    for (const auto& [path, cause] :
         {std::pair(folder.path() / "missing", "missing: "),
          {folder.write("empty", ""), "empty: it is empty"},
          {folder.write("cut", readFile(file).substr(0, 40)), "cut: "},
          {folder.write("<b>photo", "\x89PNG\r\n\x1a\n"), "<b>photo: it is not a recording"}}) {
        drop(path);
        EXPECT_THAT(bannerText("messageBanner"), HasSubstr(cause));
        EXPECT_EQ(window.currentPath(), file);
        EXPECT_EQ(rows().list().size(), 40U);
    }
    drop(file);
    EXPECT_EQ(bannerText("messageBanner"), "");
    EXPECT_EQ(session().state().filter, "");
}

TEST_F(Opening, AnArchiveWithSeveralRecordingsAsksWhich)
{
    const auto zip =
        folder.write("runs.zip", archived("zip", {{"a.data", readFile(file)}, {"b.data", readFile(sample())}}));
    drop(zip);
    auto* question = window.findChild<QInputDialog*>();
    ASSERT_NE(question, nullptr);
    EXPECT_EQ(bannerText("messageBanner"), "");
    auto* list = question->findChild<QListView*>(QString(), Qt::FindDirectChildrenOnly);
    QTest::keyClick(list, Qt::Key_Down);
    QTest::keyClick(list, Qt::Key_Down);
    QTest::keyClick(list, Qt::Key_Return);
    settle();
    EXPECT_EQ(window.currentPath(), zip.string() + "::b.data");
    press(Qt::Key_F5);
    EXPECT_EQ(session().presentation()->document->trace().size(), 6567U);
    EXPECT_THAT(messages, testing::IsEmpty());
}

TEST_F(Opening, ALargeFileShowsItsStartFirstAndKeepsTheView)
{
    dropLargeFile();
    EXPECT_LT(eventCount(), 600U);
    EXPECT_THAT(label("summary").toStdString(), testing::StartsWith("The first "));
    EXPECT_EQ(window.windowTitle(), "large.data – Tracelane");
    EXPECT_FALSE(find<QAction>("exportRows").isEnabled());
    session().setView({10 * milli, 20 * milli});
    settle();
    EXPECT_EQ(eventCount(), 600U);
    EXPECT_EQ(session().view(), (TimeRange{10 * milli, 20 * milli}));
}

TEST_F(Opening, LanesComeBeforeTheRestAndWhatIsPickedMeanwhileStays)
{
    dropLargeFile();
    while (session().presentation()->processes.empty())
        QCoreApplication::sendPostedEvents();
    EXPECT_EQ(eventCount(), 600U);
    ASSERT_FALSE(session().presentation()->isComplete);
    const Item picked{&table("events"), 7};
    session().setCurrent(picked);
    const IndexedLanePtr lane = session().presentation()->lanes.at(0);
    settle();
    EXPECT_TRUE(session().presentation()->tables.contains("findings"));
    EXPECT_TRUE(find<QAction>("exportRows").isEnabled());
    EXPECT_EQ(session().current(), picked);
    EXPECT_THAT(session().presentation()->lanes, testing::Contains(lane));
}

TEST_F(Opening, TheStagesEndAsOnePassDoes)
{
    const auto contents = [](const Presentation& shown) {
        std::vector<std::string> names;
        for (const IndexedLanePtr& lane : shown.lanes)
            names.push_back(lane->lane().id + (lane->lane().collapsedByDefault ? " closed" : ""));
        for (const auto& [name, made] : shown.tables)
            names.push_back(name);
        for (const Problem& problem : shown.problems)
            names.push_back(problem.message);
        return std::tuple(names, shown.marks.size(), shown.processes.size());
    };
    const TracePtr trace = readTrace(sourcePath("resources/samples/stalls.data"));
    const PresentationPtr lanes = ui::presentScreen(std::make_shared<const Document>(trace), {}, {});
    EXPECT_FALSE(lanes->tables.contains("stalls"));
    EXPECT_EQ(contents(*ui::withEverything(*lanes, {})), contents(*present(std::make_shared<const Document>(trace))));
}

TEST_F(Opening, AFileThatWasReadEarlyIsUsedOnlyIfItIsStillTheSame)
{
    const auto readEarly = [&] {
        const auto early = ui::EarlyRead::start(file);
        window.adopt(early);
        return early->take({});
    };
    const TracePtr trace = readEarly();
    drop(file);
    EXPECT_EQ(session().presentation()->document->tracePtr(), trace);

    readEarly();
    std::filesystem::rename(folder.write("other.data", readFile(sample())), file);
    drop(file);
    EXPECT_EQ(eventCount(), 6567U);
}

TEST_F(Opening, CancelPutsBackWhatWasOpen)
{
    applyFilter("cpu == 1");
    press(Qt::Key_BracketRight);
    const ViewState before = session().state();
    dropLargeFile();
    click("cancelLoad");
    EXPECT_EQ(eventCount(), 83U);
    EXPECT_TRUE(session().state() == before);
    EXPECT_EQ(window.windowTitle(), "bench.data – Tracelane");
    EXPECT_FALSE(find("cancelLoad").isVisible());
    EXPECT_THAT(messages, testing::IsEmpty());
}

TEST_F(Opening, TheLastDropWins)
{
    dropLargeFile();
    drop(sample());
    EXPECT_EQ(eventCount(), 6567U);
    dropLargeFile();
    drop(folder.write("empty", ""));
    EXPECT_EQ(eventCount(), 6567U);
    EXPECT_EQ(window.currentPath(), sample());
}

TEST_F(Opening, NewRulesAnalyseAgainAndOutliveTheRecording)
{
    session().changeState([](ViewState& state) {
        state.rules = {{"mine.toml", "[[span]]\nname = 'command'\nbegin = 'str_t == send_req'\n"
                                     "end = 'str_t == complete_rsp'\nkey = ['tag']\n"}};
    });
    settle();
    EXPECT_EQ(table("spans").rowCount, 40U);
    drop(folder.write("copy.data", readFile(file)));
    EXPECT_EQ(table("spans").rowCount, 40U);
}

TEST_F(Opening, AnOverwrittenFileShowsNoWrongValueAndOffersAReload)
{
    press(Qt::Key_BracketRight);
    const TimeRange view = session().view();
    PerfFile longer = benchFile();
    longer.sample("test:note", {.time = 4 * second});
    std::ofstream(file, std::ios::binary | std::ios::trunc) << "cut";
    awaitOffer();
    EXPECT_THAT(bannerText("offerBanner"), HasSubstr("bench.data has changed on disk"));
    rows().setFocus();
    press(Qt::Key_End);
    EXPECT_EQ(cellText(0, "text"), "");
    EXPECT_FALSE(find("fields").isVisible());

    std::ofstream(file, std::ios::binary | std::ios::trunc) << longer.bytes();
    session().setView(view);
    QTest::mouseClick(&find("reloadChanged"), Qt::LeftButton);
    settle();
    EXPECT_EQ(eventCount(), 84U);
    EXPECT_EQ(session().view(), view);
    EXPECT_EQ(bannerText("offerBanner"), "");
}

TEST_F(Opening, ADeletedFileStaysReadable)
{
    std::filesystem::remove(file);
    awaitOffer();
    EXPECT_THAT(bannerText("offerBanner"), HasSubstr("deleted"));
    clickCell(rows(), cell(0, "event"));
    EXPECT_EQ(label("prose"), "send_req: tag: 0 (READ_10)");
}

TEST_F(Opening, LossesAreInTheStatusBarAndLeadToTheFacts)
{
    PerfFile lossy = benchFile();
    lossy.lost(3 * second + 5, 0, 1234);
    drop(folder.write("lossy.data", lossy.bytes()));
    EXPECT_THAT(find<QToolButton>("problems").text().toStdString(), HasSubstr("1,234"));
    click("problems");
    const std::string facts = find<QTextBrowser>("facts").toPlainText().simplified().toStdString();
    EXPECT_THAT(facts, HasSubstr("Lost records 1,234"));
    EXPECT_THAT(facts, HasSubstr("Kernel 6.1.0"));

    const QAbstractItemModel& catalogue = *find<ui::NodeTree>("catalogue").model();
    EXPECT_EQ(catalogue.rowCount(), 3);
    QTest::keyClicks(&find("catalogueSearch"), "doorbell");
    ASSERT_EQ(catalogue.rowCount(), 1);
    EXPECT_EQ(catalogue.index(0, 0).data().toString(), "ufs:ufshcd_command");
    EXPECT_TRUE(catalogue.index(0, 1).data().toString().startsWith("tracepoint/config=0x"));
}

TEST_F(Opening, ARecordingWithoutFormatsAsksForThem)
{
    const std::string whole = readFile(file);
    drop(folder.write("killed.data", whole.substr(0, whole.find("\x17\x08\x44tracing"))));
    EXPECT_THAT(bannerText("offerBanner"), HasSubstr("formats"));
    EXPECT_EQ(table("ufs-commands").rowCount, 0U);
    click("pickRecording");
    chooseFile(file);
    EXPECT_EQ(table("ufs-commands").rowCount, 40U);
    EXPECT_EQ(bannerText("offerBanner"), "");
}

TEST_F(Opening, CallChainsGetTheirSymbolsFromKallsyms)
{
    PerfFile stacks({.callChains = true});
    stacks.define("test:tick", {"int n"});
    stacks.sample("test:tick", {.time = 1, .callChain = {0xffffffffffffff80, 0xffffffff81000010}});
    drop(folder.write("stacks.data", stacks.bytes()));
    trigger("kallsyms");
    chooseFile(folder.write("kallsyms", "ffffffff81000000 T submit_bio\nffffffff81000100 T next\n"));
    clickCell(rows(), cell(0, "event"));
    EXPECT_THAT(ui::outline(find<ui::NodeTree>("fields").nodes()).toStdString(), HasSubstr("submit_bio+0x10"));
}

}  // namespace
}  // namespace tracelane::test
