#include "tests/ui/window/bench_fixture.h"
#include "ui/help/shortcut_sheet.h"
#include "ui/session/settings.h"
#include "ui/session/settle.h"
#include "ui/theme/theme.h"

#include <QAbstractItemModelTester>
#include <QAccessible>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QMenuBar>
#include <QScreen>
#include <QScrollBar>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

using Finish = BenchTest;

void collectMenuActions(const QWidget& menu, QList<QAction*>& all)
{
    for (QAction* action : menu.actions()) {
        all << action;
        if (action->menu())
            collectMenuActions(*action->menu(), all);
    }
}

TEST_F(Finish, StatisticsWaitUntilTheirTabIsInFront)
{
    const auto bringForward = [this](const char* dock) {
        find(dock).raise();
        ui::settle();
    };
    bringForward("statisticsPanel");
    bringForward("inspectorPanel");
    applyFilter("cpu == 1");
    EXPECT_FALSE(find<QLabel>("scope").text().contains("cpu == 1"));
    bringForward("statisticsPanel");
    EXPECT_TRUE(find<QLabel>("scope").text().contains("cpu == 1"));
}

TEST_F(Finish, EveryModelPassesQtsTester)
{
    QObject testers;
    for (const QAbstractItemView* view : window.findChildren<QAbstractItemView*>()) {
        // The models inside QTreeWidget and QListWidget are Qt's own, and fail.
        if (!view->model()->inherits("QTreeModel") && !view->model()->inherits("QListModel"))
            new QAbstractItemModelTester(view->model(), QAbstractItemModelTester::FailureReportingMode::Fatal,
                                         &testers);
    }
    EXPECT_GT(testers.children().size(), 10);

    drop(sample());
    for (const auto& [name, shown] : session().presentation()->tables) {
        session().changeState([wanted = name](ViewState& state) { state.currentTable = wanted; });
        settle();
        if (shown->rowCount == 0)
            continue;
        rows().setFocus();
        press(Qt::Key_End);
        clickHeading(rows().columns().front().name);
    }
    applyFilter("cpu == 2");
    press(QKeySequence::SelectAll);
    trigger("aboutRecording");
    QTest::keyClicks(&find("catalogueSearch"), "tag");
    trigger("close");
}

TEST_F(Finish, TextFromATraceStaysText)
{
    const QString shown = "=1+1 <b>&x</b>,\"é\"\\x1b[31m";
    rows().setFocus();
    press(Qt::Key_End);
    const int last = rows().model()->rowCount() - 1;
    EXPECT_EQ(cellText(last, "text"), shown);
    EXPECT_EQ(label("prose"), shown);
    for (const QString& tip : {cell(last, "text").data(Qt::ToolTipRole).toString(), find("prose").toolTip(),
                               field("words").data(Qt::ToolTipRole).toString()}) {
        QTextDocument read;
        read.setHtml(tip);
        EXPECT_THAT(read.toPlainText().toStdString(), HasSubstr(shown.toStdString()));
    }
    for (const QLabel* one : window.findChildren<QLabel*>())
        EXPECT_TRUE(one->textFormat() == Qt::PlainText || !one->text().contains("<i>")) << one->text().toStdString();

    press(QKeySequence::Copy);
    EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(), HasSubstr("'=1+1"));
    chooseOnCell(last, "comm", "filterOn");
    EXPECT_EQ(rows().list().size(), 1U);
}

TEST_F(Finish, EveryShortcutIsUniqueInAMenuAndOnTheSheet)
{
    QList<QAction*> inMenus;
    collectMenuActions(*window.menuBar(), inMenus);
    press(Qt::Key_Question);
    const QString sheet = find<QTextBrowser>({}, &find<ui::ShortcutSheet>()).toPlainText();
    std::set<QKeySequence> seen;
    for (QAction* action : window.findChildren<QAction*>()) {
        if (action->shortcut().isEmpty() || qobject_cast<QDialog*>(action->parent()) == &find<ui::ShortcutSheet>())
            continue;
        const std::string text = action->text().toStdString();
        EXPECT_TRUE(inMenus.contains(action)) << text;
        EXPECT_TRUE(!action->isVisible() || sheet.contains(action->text().remove('&').remove("…"))) << text;
        for (const QKeySequence& keys : action->shortcuts())
            EXPECT_TRUE(seen.insert(keys).second) << text;
    }
    EXPECT_GT(seen.size(), 40U);
}

TEST_F(Finish, EveryControlHasAnAccessibleName)
{
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if ((widget->focusPolicy() & Qt::TabFocus) == 0 || widget->focusProxy() || widget->window() != &window)
            continue;
        // A tab bar is named by its current tab, and Qt keeps hidden spares without any.
        if (const auto* tabs = qobject_cast<QTabBar*>(widget); tabs && tabs->count() == 0)
            continue;
        EXPECT_FALSE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
            << widget->metaObject()->className() << " in " << widget->parent()->metaObject()->className();
    }
}

TEST_F(Finish, FitsASmallScreenAndGivesTheTimelineTheMost)
{
    EXPECT_EQ(window.size(), QSize(1366, 768));
    EXPECT_LT(window.minimumSizeHint().width(), 1100);
    EXPECT_LT(window.minimumSizeHint().height(), 600);
    EXPECT_GT(find("timeline").height(), 400);
    for (const QSize size : {QSize(1366, 768), QSize(1920, 1080)}) {
        window.resize(size);
        settle();
        EXPECT_GE(xOf(session().view().end) - xOf(session().view().start), size.width() * 65 / 100);
    }
    const ui::MainWindow first;
    EXPECT_TRUE(first.screen()->availableGeometry().contains(QRect(QPoint(), first.size())));
}

TEST_F(Finish, ALayoutOfRelease1KeepsWhatWasClosedButNotItsCrowding)
{
    QSettings stored;
    writeFile(stored.fileName().toStdString(), readFile(sourcePath("tests/stored/settings-1.conf")));
    stored.sync();
    ui::MainWindow next;
    next.resize(1366, 768);
    next.show();
    next.openFile(file);
    settle();
    EXPECT_GT(find("timeline", &next).width(), 1080);
    EXPECT_FALSE(find("typesPanel", &next).isHidden());
    EXPECT_TRUE(find("statisticsPanel", &next).isHidden());
    EXPECT_EQ(ui::Settings().filters(), QStringList{"cpu == 1"});
}

TEST_F(Finish, CtrlKFindsCommandsTablesAndLanes)
{
    const auto run = [this](const QString& words) {
        press(QKeySequence("Ctrl+K"));
        type(words);
        press(Qt::Key_Return);
        activate();
    };
    run("bursts ufs table");
    EXPECT_EQ(session().state().currentTable, "ufs-bursts");
    session().changeState([](ViewState& state) { state.lanes.hidden = {"cpu/1"}; });
    run("cpu 1 lane");
    EXPECT_TRUE(session().state().lanes.hidden.empty());
    run("select all");
    EXPECT_FALSE(session().selection().empty());
}

TEST_F(Finish, TheBurstGapIsSetInTheWindow)
{
    EXPECT_EQ(table("ufs-bursts").rowCount, 2U);
    trigger("setThresholds");
    find<QDoubleSpinBox>("burstGap").setValue(1500);
    QTest::keyClick(&find("burstGap"), Qt::Key_Return);
    settle();
    EXPECT_EQ(table("ufs-bursts").rowCount, 1U);
    trigger("reload");
    EXPECT_EQ(table("ufs-bursts").rowCount, 1U);
}

TEST_F(Finish, TheStallThresholdIsSetInTheWindow)
{
    drop(sourcePath("resources/samples/stalls.data"));
    std::size_t longOnes = 0;
    for (Row row = 0; row < table("stalls").rowCount; ++row)
        longOnes += table("stalls").span(row).duration() >= 50 * milli ? 1 : 0;
    ASSERT_GT(longOnes, 0U);
    ASSERT_LT(longOnes, table("stalls").rowCount);
    trigger("setThresholds");
    QTest::keyClicks(&find("stallMin"), "50");
    QTest::keyClick(&find("stallMin"), Qt::Key_Return);
    settle();
    showTable("Stalls");
    EXPECT_EQ(rows().list().size(), longOnes);
}

TEST_F(Finish, ALongValueInTheInspectorWraps)
{
    rows().setFocus();
    press(Qt::Key_End);
    find<QMainWindow>().resizeDocks({&find<QDockWidget>("inspectorPanel")}, {220}, Qt::Horizontal);
    settle();
    const auto& fields = find<ui::NodeTree>("fields");
    ASSERT_LT(fields.columnWidth(1),
              fields.fontMetrics().horizontalAdvance(field("words").siblingAtColumn(1).data().toString()));
    EXPECT_GE(fields.visualRect(field("words")).height(), 2 * fields.fontMetrics().height());
}

TEST_F(Finish, TheThemeAndTheLayoutAreRemembered)
{
    press(QKeySequence("Ctrl+Shift+D"));
    EXPECT_LT(rows().viewport()->grab().toImage().pixelColor(1, 1).lightness(), 80);
    trigger("typesPanelShown");
    window.resize(780, 540);
    settle();
    const QSize size = window.size();
    window.close();
    EXPECT_EQ(QSettings().value("version"), 1);

    ui::applyTheme(Theme::Light);
    ui::MainWindow next;
    next.show();
    next.openFile(file);
    settle();
    EXPECT_EQ(ui::currentTheme(), Theme::Dark);
    EXPECT_EQ(next.size(), size);
    EXPECT_FALSE(find("typesPanel", &next).isVisible());
    find<QAction>("resetPanels", &next).trigger();
    EXPECT_TRUE(find("typesPanel", &next).isVisible());
}

TEST_F(Finish, EveryWidgetFollowsAChangeOfTheme)
{
    press(QKeySequence("Ctrl+Shift+D"));
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::ButtonText}) {
            EXPECT_GT(widget->palette().color(QPalette::Active, role).lightness(), 128)
                << widget->objectName().toStdString();
        }
    }
    ui::applyTheme(Theme::Light);
}

TEST_F(Finish, SettingsOfAnyVersionAreRead)
{
    QSettings stored;
    writeFile(stored.fileName().toStdString(),
              "[General]\nversion=7\ntheme=dark\nrecentFiles=/a, /b\nfilters=cpu == 1\n"
              "[window]\ngeometry=nonsense\npanels=nonsense\n");
    stored.sync();
    ui::MainWindow next;
    next.show();
    next.openFile(file);
    settle();
    EXPECT_TRUE(find("typesPanel", &next).isVisible());
    EXPECT_EQ(ui::Settings().recentFiles().mid(1), (QStringList{"/a", "/b"}));
    EXPECT_EQ(ui::Settings().filters(), QStringList{"cpu == 1"});
    EXPECT_EQ(stored.value("version").toInt(), 7);
}

TEST_F(Finish, TheManualHasEveryPageAndEachFits)
{
    press(Qt::Key_Slash);
    press(Qt::Key_F1);
    auto& manual = find<QDialog>("manualWindow");
    auto& pages = find<QListWidget>({}, &manual);
    EXPECT_TRUE(find<QTextBrowser>({}, &manual).toPlainText().startsWith("Filters"));
    EXPECT_EQ(pages.currentItem()->text(), "Filters");
    const auto isPage = [](const auto& entry) { return entry.path().extension() == ".md"; };
    EXPECT_EQ(pages.count(), std::ranges::count_if(std::filesystem::directory_iterator(sourcePath("docs")), isPage));
    for (int page = 0; page < pages.count(); ++page) {
        clickCell(pages, pages.model()->index(page, 0));
        EXPECT_TRUE(find<QTextBrowser>({}, &manual).toPlainText().startsWith(pages.item(page)->text())) << page;
        EXPECT_EQ(pages.currentRow(), page);
        EXPECT_LE(find<QTextBrowser>({}, &manual).horizontalScrollBar()->maximum(), 2) << page;  // A border.
    }
}

TEST_F(Finish, ALinkInTheManualGoesToItsHeading)
{
    press(Qt::Key_F1);
    auto& text = find<QTextBrowser>({}, &find<QDialog>("manualWindow"));
    text.setSource(QUrl("qrc:/manual/docs/stalls.md#what-to-record"));
    EXPECT_EQ(text.cursorForPosition({20, 8}).block().text(), "What to record");
}

}  // namespace
}  // namespace tracelane::test
