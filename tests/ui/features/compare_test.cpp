#include "tests/ui/features/feature_fixture.h"
#include "ui/compare/aligned_timelines.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/node_tree.h"

#include <QChartView>
#include <QTabBar>

namespace tracelane::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class CompareInWindow : public FeatureTest {
protected:
    // The first "job_end" comes 0.4 ms after the start before, and 0.5 ms after it after.
    void compareJobs()
    {
        drop(folder.write("jobs.toml", jobRule));
        drop(folder.write("old.data", JobFile().jobs("<b>gone", 1, 400'000).jobs("read", 100, 200'000).bytes()));
        pick("Analyse", {"compareRecording"});
        JobFile shorter;
        shorter.begin(7'000'000'000, 1, "read");
        shorter.end(7'000'500'000, 1);
        chooseFile(folder.write("new.data", shorter.bytes()));
    }

    std::string rowsText() { return ui::outline(find<ui::NodeTree>("comparedRows").nodes()).toStdString(); }
    std::string plotCaption(int side)
    {
        return window.findChildren<QLabel*>("plotCaption").at(side)->text().toStdString();
    }
};

TEST_F(CompareInWindow, ShowsChangesAndOverlaidPlotsAndExportsThem)
{
    compareJobs();
    EXPECT_THAT(rowsText(), ContainsRegex("job, <b>gone +\\(only before"));
    EXPECT_THAT(rowsText(), ContainsRegex("Count +100 +1 +-99%"));
    EXPECT_THAT(rowsText(), ContainsRegex("p99 +200 µs +500 µs +\\+150% +too few"));

    for (const char* name : {"latencyTail", "latencyHistogram"})
        EXPECT_EQ(find<QChartView>({}, &find(name, &find("comparison"))).chart()->series().size(), 2);
    auto& tail = find<ui::PlotView>("latencyTail", &find("comparison"));
    drag(*tail.canvas(), tail.pointAt(300'000), tail.pointAt(600'000));
    EXPECT_THAT(plotCaption(0), HasSubstr("1 of 101"));
    EXPECT_THAT(plotCaption(1), HasSubstr("1 of 1 "));

    click("swap");
    EXPECT_THAT(rowsText(), ContainsRegex("Count +1 +100 +\\+9900%"));
    EXPECT_THAT(plotCaption(1), HasSubstr("101 spans"));

    // The comparison keeps its recordings when the main window lets go of them.
    trigger("close");
    click("exportComparison");
    chooseFile(folder.path() / "both");
    EXPECT_THAT(readFile(folder.path() / "both.html"), HasSubstr("<h1>new.data compared with old.data</h1>"));
}

TEST_F(CompareInWindow, TimelinesMoveAsOneFromTheirAnchors)
{
    compareJobs();
    auto& tabs = find<QTabBar>({}, &find("comparison"));
    click(tabs, tabs.tabRect(1).center());
    auto& timelines = find<ui::AlignedTimelines>();
    const auto expectOffset = [&](TimeNs offset) {
        const TimeRange upper = timelines.session(0).view();
        EXPECT_EQ(timelines.session(1).view(), (TimeRange{upper.start + offset, upper.end + offset}));
    };
    expectOffset(6'999'000'000);
    const TimeNs whole = timelines.session(0).view().duration();
    EXPECT_GT(whole, 100'000'000);

    find("comparison").activateWindow();
    for (QWidget* lanes : timelines.findChildren<QWidget*>("lanes")) {
        const TimeNs shown = timelines.session(0).view().duration();
        lanes->setFocus();
        settle();
        press(Qt::Key_W);
        EXPECT_LT(timelines.session(0).view().duration(), shown);
        expectOffset(6'999'000'000);
    }

    auto& choice = find<QComboBox>("alignAt");
    QTest::keyClick(&choice, Qt::Key_End);
    settle();
    EXPECT_EQ(choice.currentText(), "the first job_end");
    expectOffset(6'999'100'000);

    // The lower timeline's only span, on the first lane under the second heading.
    timelines.session(1).zoomTo({7'000'000'000, 7'000'500'000});
    settle();
    auto* lanes = std::ranges::max(timelines.findChildren<QAbstractItemView*>("lanes"), {},
                                   [](const QWidget* view) { return view->mapToGlobal(QPoint()).y(); });
    rightClick(*lanes->viewport(),
               lanes->visualRect(lanes->model()->index(0, 0, lanes->model()->index(1, 0))).center());
    choose("alignHere");
    expectOffset(6'998'600'000);
}

TEST_F(CompareInWindow, TwoRangesOfOneRecording)
{
    drop(folder.write("jobs.toml", jobRule));
    drop(folder.write("one.data", JobFile().jobs("read", 10, 200).jobs("read", 10, 600).bytes()));
    session().setSelection({.areas = {{{1'000'000, 10'500'000}}, {{11'000'000, 20'000'000}}}});
    pick("Analyse", {"compareRanges"});
    retype("to1", "5ms");
    EXPECT_FALSE(find("compare").isEnabled());
    retype("to1", "15.5ms");
    click("compare");
    EXPECT_THAT(rowsText(), ContainsRegex("Count +10 +5 +-50%"));
    EXPECT_THAT(rowsText(), ContainsRegex("Max +200 ns +600 ns +\\+200%"));
}

TEST_F(CompareInWindow, LeadsWithAVerdictInWords)
{
    drop(folder.write("jobs.toml", jobRule));
    drop(folder.write("old.data", JobFile().jobs("read", 200, 200'000).bytes()));
    trigger("compareRecording");
    chooseFile(folder.write("new.data", JobFile().jobs("read", 200, 300'000).bytes()));
    const auto verdict = [this] { return find<QLabel>("verdict").text().toStdString(); };
    EXPECT_THAT(verdict(), testing::AllOf(HasSubstr("The second run is worse."), HasSubstr("50%")));
    EXPECT_THAT(rowsText(), ContainsRegex("p50 +200 µs +300 µs +\\+50% +worse"));
    click("swap");
    EXPECT_THAT(verdict(), HasSubstr("The second run is better."));
}

TEST_F(CompareInWindow, AFileThatIsNoRecordingIsReported)
{
    drop(sample());
    pick("Analyse", {"compareRecording"});
    chooseFile(folder.write("empty.data", ""));
    EXPECT_THAT(lastMessage(), HasSubstr("empty.data"));
    const QWidget* comparison = window.findChild<QWidget*>("comparison");
    EXPECT_FALSE(comparison && comparison->isVisible());
}

}  // namespace
}  // namespace tracelane::test
