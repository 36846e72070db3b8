#include "tests/ui/timeline/timeline_fixture.h"
#include "ui/session/made_lanes.h"
#include "ui/timeline/views/color_legend.h"

#include <QMenu>
#include <QScrollBar>
#include <QTextDocumentFragment>
#include <QToolBar>
#include <ranges>

namespace tracelane::ui {
namespace {

using test::steadyTime;
using testing::ElementsAre;

MATCHER_P(Reads, part, "")
{
    *result_listener << arg.toStdString();
    return arg.toStdString().find(part) != std::string::npos;
}

TEST_F(Timeline, GroupsOpenAndCloseDownToThreads)
{
    click(titleOf("CPUs"));
    press(Qt::Key_Down);
    press(Qt::Key_Left);
    click(titleOf("Threads"));
    click(titleOf("process/10"));
    EXPECT_THAT(shownIds(),
                ElementsAre("CPUs", "Jobs", "Threads", "process/10", "thread/10/10", "thread/10/11", "process/12"));
    session.setView({steadyTime(400), steadyTime(440)});
    click(at("thread/10/11", steadyTime(412)));
    EXPECT_EQ(session.current(), (Item{table("events"), 412}));
    trigger("collapseLanes");
    EXPECT_THAT(shownIds(), ElementsAre("CPUs", "Jobs", "Threads"));
}

TEST_F(Timeline, LanesAreMovedResizedHiddenAndPinned)
{
    drag(titleOf("cpu/0"), titleOf("cpu/2"));
    drag(titleOf("Jobs"), titleOf("cpu/1"));
    click(titleOf("jobs/sizes"));
    press(Qt::Key_Up, Qt::AltModifier);
    click(titleOf("cpu/3"));
    press(Qt::Key_H, Qt::ShiftModifier);
    EXPECT_THAT(shownIds(), ElementsAre("Jobs", "jobs/sizes", "jobs/spans", "jobs/chart", "CPUs", "cpu/1", "cpu/2",
                                        "cpu/0", "Threads"));

    auto* hidden = panel.findChild<QMenu*>("hiddenLanes");
    hidden->popup({});
    EXPECT_EQ(hidden->actions().back()->text(), "CPUs: CPU 3");
    hidden->actions().back()->trigger();
    hidden->close();
    EXPECT_FALSE(rowOf("cpu/3").isEmpty());

    const QRect before = rowOf("jobs/sizes");
    drag({60, before.bottom()}, {60, before.bottom() + 400});
    EXPECT_EQ(rowOf("jobs/sizes").height(), before.height() + 400);

    press(Qt::Key_Down);
    press(Qt::Key_P);
    const QRect pinned = rowOf("jobs/spans");
    press(Qt::Key_End);
    EXPECT_GT(view.verticalScrollBar()->value(), 50);
    EXPECT_EQ(rowOf("jobs/spans"), pinned);
    click(at("jobs/spans", steadyTime(502)));
    EXPECT_EQ(session.current(), (Item{table("jobs"), 50}));

    trigger("resetLanes");
    EXPECT_EQ(session.peekState().lanes, LaneLayout());
}

TEST_F(Timeline, LanesAreSummarisedWhenFirstShown)
{
    panel.resize(1200, 220);
    open(test::presentWithJobs());
    const IndexedLanePtr chart = model.find("jobs/chart")->lane;
    EXPECT_TRUE(model.find("cpu/0")->lane->isSummarised());
    EXPECT_FALSE(chart->isSummarised());

    const auto* groups = panel.findChild<QToolBar*>("groupBar");
    ASSERT_TRUE(groups->isVisible());
    click(groups->mapTo(&panel, groups->actionGeometry(groups->actions().at(1)).center()));
    EXPECT_EQ(shownIds().front(), "Jobs");
    press(Qt::Key_End);
    EXPECT_TRUE(chart->isSummarised());
}

TEST_F(Timeline, AClosedGroupShowsItsActivity)
{
    session.setView({steadyTime(400), steadyTime(443)});
    click(titleOf("Jobs"));
    EXPECT_EQ(barColor("Jobs", steadyTime(412)), categoryColor(palette::flush));
    EXPECT_NE(barColor("Jobs", steadyTime(417)), categoryColor(palette::flush));
}

TEST_F(Timeline, AColumnBecomesALaneThatTheWorkspaceKeeps)
{
    session.madeLanes().add(session.presentation()->tables.at("events"), "comm");
    session.setView({steadyTime(400), steadyTime(443)});
    settle();
    EXPECT_THAT(hover(at("column/events/comm", steadyTime(412))), Reads("worker"));
    const ViewState stored = session.state();

    open(test::presentWithJobs());
    EXPECT_FALSE(model.find("column/events/comm"));
    session.setState(stored);
    settle();
    click(titleOf("column/events/comm"));
    EXPECT_EQ(selectedRows(*session.presentation(), session.selection(), *table("events")).size(), 1000U);
    press(Qt::Key_H, Qt::ShiftModifier);
    EXPECT_FALSE(model.find("column/events/comm"));
    EXPECT_THAT(session.peekState().columnLanes, ElementsAre());
}

TEST_F(Timeline, AnotherTablesAmountsBecomeDots)
{
    const auto result = std::make_shared<const Table>(*table("jobs"));
    session.madeLanes().add(result, "size_bytes");
    settle();
    const LaneNode& made = *model.groups().front()->children.at(0);
    const int y = rowOf(std::string(made.id)).top() + view.frameOf(&made)->valueY(8192);
    click({xOf(steadyTime(510)), y});
    EXPECT_EQ(session.current(), (Item{result.get(), 51}));
    EXPECT_THAT(session.peekState().columnLanes, ElementsAre());
}

TEST_F(Timeline, EventsTakeTheColourOfTheirTypeOrOfAField)
{
    session.setView({steadyTime(400), steadyTime(443)});
    EXPECT_EQ(barColor("cpu/0", steadyTime(404)), categoryColor(0));
    EXPECT_EQ(barColor("cpu/0", steadyTime(420)), categoryColor(1));

    session.changeState([](ViewState& state) { state.colorBy = "comm"; });
    EXPECT_EQ(barColor("cpu/0", steadyTime(408)), barColor("cpu/0", steadyTime(420)));
    EXPECT_NE(barColor("cpu/0", steadyTime(404)), barColor("cpu/0", steadyTime(412)));
    const auto* legend = panel.findChild<ColorLegend*>();
    EXPECT_THAT(QTextDocumentFragment::fromHtml(legend->text()).toPlainText(), Reads(test::markupName));
    trigger("colorByType");
    EXPECT_TRUE(legend->isHidden());

    applyTheme(Theme::Dark);
    EXPECT_EQ(barColor("cpu/0", steadyTime(404)), categoryColor(0));
    EXPECT_LT(barColor("cpu/0", steadyTime(406)).lightness(), 60);
    applyTheme(Theme::Light);
}

TEST_F(Timeline, AFilterDimsOrHidesAndACheckBoxHides)
{
    const QColor blank = Qt::white;
    session.setView({steadyTime(400), steadyTime(443)});
    session.changeState([](ViewState& state) { state.filter = "size_bytes == 4K"; });
    EXPECT_EQ(barColor("jobs/spans", steadyTime(424) + 500'000), categoryColor(palette::flush));
    EXPECT_THAT(barColor("jobs/spans", steadyTime(414) + 500'000),
                testing::Not(testing::AnyOf(categoryColor(palette::flush), blank)));
    EXPECT_THAT(barColor("cpu/0", steadyTime(404)), testing::Not(testing::AnyOf(categoryColor(0), blank)));
    press(Qt::Key_H);
    EXPECT_EQ(barColor("jobs/spans", steadyTime(414) + 500'000), blank);
    EXPECT_EQ(barColor("cpu/0", steadyTime(404)), blank);

    press(Qt::Key_H);
    session.changeState([](ViewState& state) {
        state.filter.clear();
        state.hiddenTypes = {"test:tick"};
    });
    EXPECT_EQ(barColor("cpu/0", steadyTime(404)), blank);
    EXPECT_EQ(barColor("cpu/1", steadyTime(425)), categoryColor(1));
}

TEST_F(Timeline, HoveringTellsWhatIsThereAndTextStaysText)
{
    EXPECT_THAT(hover(on("ruler", steadyTime(150))), Reads(test::markupName));
    EXPECT_THAT(hover(at("jobs/chart", steadyTime(700))), testing::AllOf(Reads("steps 3"), Reads(test::markupName)));
    session.setView({steadyTime(400), steadyTime(443)});
    EXPECT_THAT(hover(at("cpu/2", steadyTime(410))),
                testing::AllOf(Reads("test:mark"), Reads("5.410000000"), Reads(test::markupName)));
    EXPECT_THAT(hover(at("jobs/spans", steadyTime(412))),
                testing::AllOf(Reads(test::markupName), Reads("5 ms"), Reads("8 KiB")));
}

TEST_F(Timeline, LostRecordsAreAGapOnTheirCpu)
{
    test::PerfFile file = test::steadyFile();
    file.lost(steadyTime(1400), 2, 77);
    file.sample("test:tick", {.time = steadyTime(1400), .cpu = 2});
    open(test::presentWithJobs(file));
    EXPECT_THAT(hover(at("cpu/2", steadyTime(1250))), Reads("77 records lost"));
    EXPECT_EQ(colorAt({xOf(steadyTime(1250)), rowOf("cpu/2").top()}), categoryColor(palette::alarm));
    EXPECT_EQ(colorAt({xOf(steadyTime(1250)), rowOf("cpu/1").top()}), QColor(Qt::white));
}

TEST_F(Timeline, AChartStepsOnThePixelOfItsEventAtEveryZoom)
{
    for (const TimeNs reach : {400'000'000, 3'000'000, 7'000, 13}) {
        session.setView({steadyTime(500) - reach / 3, steadyTime(500) + reach});
        const int x = xOf(steadyTime(500));
        const int y = rowOf("jobs/chart").top() + view.frameOf(model.find("jobs/chart"))->valueY(2);
        EXPECT_EQ(barColor("cpu/0", steadyTime(500)), categoryColor(1));
        EXPECT_EQ(colorAt({x, y}), categoryColor(palette::discard)) << reach;
        EXPECT_NE(colorAt({x - 2, y}), categoryColor(palette::discard)) << reach;
        EXPECT_NE(colorAt({x + 2, y}), categoryColor(palette::discard)) << reach;
    }
}

TEST_F(Timeline, AChartDrawsNothingWhereItHasNoValue)
{
    auto shown = std::make_shared<Presentation>(*session.presentation());
    const LaneItems items({{steadyTime(0), steadyTime(200), 1}, {steadyTime(800), steadyTime(999), 3}});
    shown->lanes = {std::make_shared<const IndexedLane>(
        Lane{.id = "gaps", .group = "Jobs", .kind = LaneKind::Chart, .series = {{"a", palette::read, items}}})};
    open(shown);
    const QImage picture = panel.picture();
    const auto hasLineAt = [&](int event) {
        return std::ranges::any_of(std::views::iota(rowOf("gaps").top(), rowOf("gaps").bottom()), [&](int y) {
            return picture.pixelColor(xOf(steadyTime(event)), y) == categoryColor(palette::read);
        });
    };
    EXPECT_TRUE(hasLineAt(100) && hasLineAt(900));
    EXPECT_FALSE(hasLineAt(500));
}

TEST_F(Timeline, AChartsLegendSwitchesItsSeries)
{
    const QPoint entry = rowOf("jobs/chart").topLeft() + QPoint(xOf(session.view().start) + 20, 8);
    click(entry);
    EXPECT_THAT(hover(at("jobs/chart", steadyTime(700))), testing::Not(Reads("steps")));
    EXPECT_LE(view.frameOf(model.find("jobs/chart"))->axis.high(), 1) << "the axis fits what is left";
    click(entry);
    EXPECT_THAT(hover(at("jobs/chart", steadyTime(200))), Reads("steps 1"));
}

}  // namespace
}  // namespace tracelane::ui
