#include "tests/support/files.h"
#include "tests/ui/timeline/timeline_fixture.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QScrollBar>
#include <QTest>

namespace tracelane::ui {
namespace {

using test::steadyTime;
using testing::ElementsAre;
using testing::FieldsAre;

MATCHER_P2(IsFilledBy, first, last, "")
{
    const TimeRange range{steadyTime(first), steadyTime(last)};
    return arg.united(range) == arg && arg.duration() < range.duration() * 5 / 4;
}

TEST_F(Timeline, CtrlWheelZoomsAtThePointerDownToNanoseconds)
{
    const QPoint point = at("cpu/0", steadyTime(300));
    for (int notch = 0; notch < 8; ++notch)
        wheel(point, {0, 120}, Qt::ControlModifier);
    EXPECT_LT(session.view().duration(), 100'000'000);
    EXPECT_NEAR(xOf(steadyTime(300)), point.x(), 16) << "one pixel of the first view";
    for (int notch = 0; notch < 80; ++notch)
        wheel(point, {0, 120}, Qt::ControlModifier);
    EXPECT_EQ(session.view().duration(), 10);
    for (int notch = 0; notch < 80; ++notch)
        wheel(point, {0, -120}, Qt::ControlModifier);
    EXPECT_EQ(session.view(), session.viewLimits());
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_EQ(session.view(), session.homeView()) << "a run of notches is one step back";
    press(Qt::Key_Right, Qt::AltModifier);
    EXPECT_EQ(session.view(), session.viewLimits());
}

TEST_F(Timeline, DragsTrackpadsAndPinchesMoveTheView)
{
    session.setView({steadyTime(400), steadyTime(500)});
    drag(at("cpu/0", steadyTime(450)), at("cpu/0", steadyTime(420)), {}, Qt::MiddleButton);
    EXPECT_THAT(session.view(), FieldsAre(near(steadyTime(430)), near(steadyTime(530))));
    drag(at("cpu/0", steadyTime(450)), at("cpu/0", steadyTime(480)), Qt::ShiftModifier);
    EXPECT_THAT(session.view().start, near(steadyTime(400)));

    const QPoint point = at("cpu/0", steadyTime(450));
    wheel(point, {-80, 0}, {}, {-40, 0});
    EXPECT_NEAR(xOf(steadyTime(450)), point.x() - 40, 1);

    QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, point, point, point,
                              1.0, {});
    QApplication::sendEvent(view.viewport(), &pinch);
    EXPECT_EQ(session.view().duration(), 50'000'000);
    EXPECT_TRUE(session.selection().empty());
}

TEST_F(Timeline, KeysZoomAndPan)
{
    hover(at("cpu/0", steadyTime(700)));
    const int x = xOf(steadyTime(700));
    press(Qt::Key_W);
    press(Qt::Key_W);
    const TimeRange closer = session.view();
    EXPECT_LT(closer.duration(), 500'000'000);
    EXPECT_NEAR(xOf(steadyTime(700)), x, 3);
    press(Qt::Key_A);
    EXPECT_LT(session.view().start, closer.start);
    press(Qt::Key_D);
    EXPECT_EQ(session.view(), closer);
    press(Qt::Key_S);
    EXPECT_GT(session.view().duration(), closer.duration());
    press(Qt::Key_0);
    EXPECT_EQ(session.view(), session.homeView());

    QTest::keyPress(panel.windowHandle(), Qt::Key_W);
    EXPECT_TRUE(QTest::qWaitFor([this] { return session.view().duration() < 200'000'000; }, 60'000))
        << "held, it glides";
    QTest::keyRelease(panel.windowHandle(), Qt::Key_W);
}

TEST_F(Timeline, BurstsAreSteppedThroughAndDoubleClicked)
{
    press(Qt::Key_BracketRight);
    EXPECT_THAT(session.view(), IsFilledBy(100, 200));
    press(Qt::Key_BracketRight);
    press(Qt::Key_BracketRight);
    EXPECT_THAT(session.view(), IsFilledBy(600, 800));
    press(Qt::Key_BracketLeft);
    EXPECT_THAT(session.view(), IsFilledBy(100, 200));

    press(Qt::Key_0);
    doubleClick(at("jobs/spans", steadyTime(702)));
    EXPECT_THAT(session.view(), IsFilledBy(600, 800));
    doubleClick(at("jobs/spans", steadyTime(702)));
    EXPECT_THAT(session.view(), IsFilledBy(700, 705));
}

TEST_F(Timeline, TheBurstsOfAllDevicesAreSteppedThroughInOrder)
{
    auto shown = std::make_shared<Presentation>(*session.presentation());
    shown->marks.push_back({.noun = "burst", .isPrimary = true, .marks = {{{steadyTime(300), steadyTime(400)}}}});
    open(shown);
    press(Qt::Key_BracketRight);
    press(Qt::Key_BracketRight);
    EXPECT_THAT(session.view(), IsFilledBy(300, 400));
}

TEST_F(Timeline, TheOverviewDrawsAndMovesTheView)
{
    const auto whole = [this, home = session.view()](int event) {
        const TimeRange now = session.view();
        session.setView(home);
        const QPoint point = on("overview", steadyTime(event));
        session.setView(now);
        return point;
    };
    const auto startsAt = testing::AllOf(testing::Gt(steadyTime(497)), testing::Lt(steadyTime(503)));
    drag(whole(300), whole(400));
    drag(whole(350), whole(550));
    EXPECT_THAT(session.view().start, startsAt);
    drag(whole(600), whole(900));
    EXPECT_THAT(session.view().start, startsAt);
    EXPECT_NEAR(static_cast<double>(session.view().duration()), 400e6, 4e6);
    doubleClick(whole(150));
    EXPECT_THAT(session.view(), IsFilledBy(100, 200));
}

TEST_F(Timeline, DragsSelectAndModifiersExtend)
{
    const std::vector<Selection::Area>& areas = session.selection().areas;
    const auto area = [this](int first, int last, const std::vector<std::string>& lanes) {
        return FieldsAre(FieldsAre(near(steadyTime(first)), near(steadyTime(last))), lanes);
    };
    drag(at("cpu/2", steadyTime(300)), at("cpu/1", steadyTime(200)));
    EXPECT_THAT(areas, ElementsAre(area(200, 300, {"cpu/1", "cpu/2"})));
    EXPECT_NE(colorAt(at("cpu/1", steadyTime(250)) - QPoint(0, 10)),
              colorAt(at("cpu/3", steadyTime(250)) - QPoint(0, 10)));
    click(at("cpu/3", steadyTime(400)), Qt::ShiftModifier);
    drag(on("ruler", steadyTime(850)), on("ruler", steadyTime(900)), Qt::ControlModifier);
    EXPECT_THAT(areas, ElementsAre(area(200, 400, {"cpu/1", "cpu/2", "cpu/3"}), area(850, 900, {})));
    press(Qt::Key_F);
    EXPECT_THAT(session.view(), IsFilledBy(200, 900));

    click(on("ruler", steadyTime(700)));
    EXPECT_THAT(areas, ElementsAre(area(600, 800, {}))) << "the burst";
    press(Qt::Key_Escape);
    EXPECT_TRUE(session.selection().empty());
}

TEST_F(Timeline, ClicksAndArrowKeysPickItems)
{
    session.setView({steadyTime(400), steadyTime(440)});
    click(at("cpu/1", steadyTime(413)));
    EXPECT_EQ(session.current(), (Item{table("events"), 413}));
    press(Qt::Key_Right);
    EXPECT_EQ(session.current().row, 417U);
    press(Qt::Key_Down);
    press(Qt::Key_Left);
    EXPECT_EQ(session.current().row, 414U);

    click(at("jobs/spans", steadyTime(423)));
    EXPECT_EQ(session.current(), (Item{table("jobs"), 42}));
    click(at("jobs/spans", steadyTime(403)), Qt::ControlModifier);
    EXPECT_EQ(session.selection().rows, RowSet::of(std::vector<Row>{40, 42}));
    click(at("jobs/spans", steadyTime(418)));
    EXPECT_FALSE(session.current());
    EXPECT_TRUE(session.selection().empty());

    Item offered;
    QObject::connect(&panel, &TimelinePanel::contextMenuOpening, [&](QMenu* /*menu*/, Item item) { offered = item; });
    openMenu(at("cpu/0", steadyTime(420)))->close();
    EXPECT_EQ(offered, (Item{table("events"), 420}));
}

TEST_F(Timeline, RevealingAnItemOpensItsLane)
{
    click(titleOf("jobs/chart"));
    for (int row = 0; row < 3; ++row)
        press(Qt::Key_Up);
    press(Qt::Key_Space);
    ASSERT_TRUE(rowOf("jobs/spans").isEmpty());
    session.reveal({table("jobs"), 50});
    EXPECT_FALSE(rowOf("jobs/spans").isEmpty());
    EXPECT_GT(xOf(steadyTime(505)) - xOf(steadyTime(500)), 100);
}

TEST_F(Timeline, MarkersMeasureAndMove)
{
    const ViewState& state = session.peekState();
    hover(at("cpu/0", steadyTime(300)));
    press(Qt::Key_1);
    hover(at("cpu/0", steadyTime(400)));
    press(Qt::Key_2);
    drag(on("ruler", steadyTime(400)), on("ruler", steadyTime(450)));
    EXPECT_THAT(state.markerA, testing::Optional(near(steadyTime(300))));
    EXPECT_THAT(state.markerB, testing::Optional(near(steadyTime(450))));

    click(at("jobs/spans", steadyTime(872)));
    press(Qt::Key_M);
    EXPECT_EQ(std::pair(*state.markerA, *state.markerB), std::pair(steadyTime(870), steadyTime(875)));
    press(Qt::Key_M, Qt::ShiftModifier);
    EXPECT_FALSE(state.markerA || state.markerB);
}

TEST_F(Timeline, BookmarksAreNamedVisitedAndRemoved)
{
    drag(on("ruler", steadyTime(300)), on("ruler", steadyTime(400)));
    press(Qt::Key_B);
    answer("slow part");
    ASSERT_THAT(session.peekState().bookmarks, ElementsAre(testing::Field(&Bookmark::name, "slow part")));
    doubleClick(on("ruler", steadyTime(310)));
    EXPECT_THAT(session.view(), IsFilledBy(300, 399));
    QMenu* menu = openMenu(on("ruler", steadyTime(302)));
    menu->actions().back()->trigger();
    menu->close();
    EXPECT_THAT(session.peekState().bookmarks, ElementsAre());
}

TEST_F(Timeline, GoesToATimeInEitherDisplay)
{
    session.setView({steadyTime(0), steadyTime(10)});
    press(Qt::Key_G);
    answer("+250ms");
    EXPECT_EQ(session.view(), (TimeRange{steadyTime(245), steadyTime(255)}));

    trigger("timeFromStart");
    EXPECT_EQ(session.timeText(steadyTime(250)), "+0.250000000");
    trigger("timeOnTraceClock");
    EXPECT_EQ(session.timeText(steadyTime(250)), "5.250000000");
    press(Qt::Key_G);
    answer("0.75");
    EXPECT_TRUE(QApplication::activeModalWidget()) << "before the recording";
    answer("5.75");
    EXPECT_EQ(session.view(), (TimeRange{steadyTime(745), steadyTime(755)}));
    EXPECT_FALSE(panel.findChild<QAction*>("timeOnWallClock")->isEnabled());
}

TEST_F(Timeline, ATimeThatIsShownCanBeTypedInAFilter)
{
    const auto rewritten = [this](const QString& filter) {
        return withTraceTimes(filter, *session.presentation()).toStdString();
    };
    for (const char* display : {"timeOnTraceClock", "timeFromStart"}) {
        trigger(display);
        EXPECT_EQ(rewritten("ts >= " + session.timeText(steadyTime(250)) + " && cpu == 1"),
                  "ts >= 5.250000000s && cpu == 1");
    }
    EXPECT_EQ(rewritten("ts>5.25 s && ts < +300ms"), "ts>5.250000000s && ts < 5.300000000s");
    for (const char* valid : {"ts > 0.25s", "ts > 5250", "kind > 1.5", R"(comm == "ts > 1.5")", "ts > 1.5e9"})
        EXPECT_EQ(rewritten(valid), valid);
}

TEST_F(Timeline, AClickOnATitleSelectsItsLane)
{
    const auto selected = [this] {
        return selectedRows(*session.presentation(), session.selection(), *table("events")).size();
    };
    click(titleOf("cpu/0"));
    EXPECT_EQ(selected(), 250U);
    click(titleOf("cpu/2"), Qt::ShiftModifier);
    EXPECT_EQ(selected(), 750U);
    click(titleOf("cpu/1"), Qt::ControlModifier);
    EXPECT_THAT(session.selection().areas.at(0).laneIds, ElementsAre("cpu/0", "cpu/2"));
    click(titleOf("cpu/3"));
    click(titleOf("cpu/3"));
    EXPECT_TRUE(session.selection().empty());

    click(on("ruler", steadyTime(150)));
    click(titleOf("cpu/1"));
    EXPECT_EQ(selected(), 25U) << "the burst, on one CPU of four";
}

TEST_F(Timeline, ASelectionLeavesTheRulersLabels)
{
    const auto darkPixels = [this] {
        const QImage ruler = panel.findChild<QWidget*>("ruler")->grab().toImage();
        int count = 0;
        for (int y = 0; y < ruler.height() / 2; ++y) {
            for (int x = xOf(steadyTime(250)); x < xOf(steadyTime(450)); ++x)
                count += qGray(ruler.pixel(x, y)) < 150 && qBlue(ruler.pixel(x, y)) < 180 ? 1 : 0;
        }
        return count;
    };
    const int before = darkPixels();
    session.setSelection({.areas = {{{steadyTime(210), steadyTime(590)}}}});
    EXPECT_GT(before, 20);
    EXPECT_GE(darkPixels(), before * 9 / 10);
}

TEST_F(Timeline, TheViewIsCopiedAndSavedAsAPicture)
{
    trigger("copyPicture");
    const QImage copied = QGuiApplication::clipboard()->image();
    EXPECT_EQ(copied.pixelColor(at("jobs/spans", steadyTime(502))), categoryColor(palette::flush));

    const test::TemporaryFolder folder;
    const QString path = QString::fromStdString((folder.path() / "view.png").string());
    trigger("savePicture");
    answer(path);
    EXPECT_EQ(QImage(path).convertToFormat(copied.format()).copy(0, 200, 1000, 100), copied.copy(0, 200, 1000, 100));
}

TEST_F(Timeline, AStrayTimestampLeavesTheViewUsable)
{
    test::PerfFile file = test::steadyFile();
    file.sample("test:tick", {.time = latestTime});
    open(test::presentWithJobs(file));
    EXPECT_THAT(session.view(), IsFilledBy(0, 999));
    for (int notch = 0; notch < 40; ++notch) {
        wheel(at("cpu/0", session.view().start), {0, -240}, Qt::ControlModifier);
        wheel(at("cpu/0", session.view().start), {0, 120}, Qt::ShiftModifier);
        view.viewport()->repaint();
    }
    EXPECT_TRUE(session.view().contains(latestTime) && session.view().contains(steadyTime(0)));
    session.reveal({table("events"), 1000});
    press(Qt::Key_F);
    press(Qt::Key_D);
    EXPECT_TRUE(session.view().contains(latestTime));
    press(Qt::Key_0);
    EXPECT_THAT(session.view(), IsFilledBy(0, 999));
}

TEST_F(Timeline, KeepsItsPlaceWhenTheRecordingIsReplaced)
{
    panel.resize(1200, 200);
    press(Qt::Key_BracketRight);
    wheel(at("cpu/0", steadyTime(150)), {0, -120});
    const int scrolled = view.verticalScrollBar()->value();
    EXPECT_GT(scrolled, 0);
    session.setPresentation(test::presentWithJobs(), true);
    EXPECT_THAT(session.view(), IsFilledBy(100, 200));
    EXPECT_EQ(view.verticalScrollBar()->value(), scrolled);

    open(nullptr);
    press(Qt::Key_W);
    doubleClick({600, 120});
    EXPECT_THAT(shownIds(), ElementsAre());
}

}  // namespace
}  // namespace tracelane::ui
