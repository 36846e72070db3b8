#include "tests/ui/window/bench_fixture.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/table_tabs.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QTabBar>
#include <QToolTip>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

using Tables = BenchTest;

TEST_F(Tables, SortBothWaysAndBack)
{
    showTable("UFS commands");
    for (const char* firstTag : {"12", "0"}) {
        clickHeading("latency_ns");
        EXPECT_EQ(cellText(0, "tag"), firstTag);
    }
    EXPECT_EQ(cellText(1, "name"), "WRITE_10");
    clickHeading("latency_ns");
    EXPECT_EQ(cellText(1, "name"), "READ_10");
}

TEST_F(Tables, ColumnsAreMovedAndHidden)
{
    QWidget& header = *rows().horizontalHeader()->viewport();
    drag(header, headingPoint("comm"), headingPoint("ts"));
    EXPECT_EQ(columnOf("comm"), 0);
    EXPECT_EQ(cellText(0, "comm"), "reader");
    rightClick(header, headingPoint("cpu"));
    choose("Hide CPU");
    EXPECT_EQ(columnOf("cpu"), -1);
}

TEST_F(Tables, AColumnBecomesALane)
{
    showTable("Commands");
    rightClick(*rows().horizontalHeader()->viewport(), headingPoint("size_bytes"));
    choose("laneFromColumn");
    EXPECT_FALSE(laneRect("column/ufs-commands/size_bytes").isEmpty());
}

TEST_F(Tables, GroupsCountAndSumAndOpen)
{
    showTable("UFS commands");
    rightClick(*rows().horizontalHeader()->viewport(), headingPoint("name"));
    choose("Group by " + QString::fromStdString(table("ufs-commands").findColumn("name")->title));
    ASSERT_EQ(rows().list().size(), 2U);
    const int writes = cellText(0, "name") == "WRITE_10" ? 0 : 1;
    EXPECT_EQ(cellText(writes, "count"), "20");
    EXPECT_EQ(cellText(writes, "size_bytes_sum"), "84 KiB");
    EXPECT_TRUE(cellText(writes, "latency_ns_p99").startsWith("12"));

    QTest::mouseDClick(rows().viewport(), Qt::LeftButton, {}, rows().visualRect(cell(writes, "name")).center());
    settle();
    EXPECT_EQ(label("caption"), "20 of 40 commands matching the filter");
}

TEST_F(Tables, StepToTheNextEventOfTheSameTypeThreadOrCommand)
{
    clickCell(rows(), cell(0, "event"));
    for (const auto& [keys, row] :
         {std::pair("R", 2U), {"C", 3U}, {"E", 4U}, {"Shift+E", 3U}, {"Shift+R", 1U}, {"Shift+C", 0U}}) {
        press(QKeySequence(keys));
        EXPECT_EQ(session().current().row, row) << keys;
        EXPECT_EQ(rows().cursorRow(), row);
    }
    press(QKeySequence("Shift+E"));
    EXPECT_EQ(messages, QStringList{"There is no earlier event like this one."});
}

TEST_F(Tables, StatisticsAndSummariesFollowTheSelection)
{
    selectOnRuler({second - 10 * milli, second + 300 * milli});
    EXPECT_TRUE(label("summary").endsWith("40 selected"));
    const std::string numbers = statistics().toStdString();
    for (const char* figure : {"UFS commands 20 IOPS 1,046", "Transferred 10 MiB", "Latency min 100", "Latency p50 109",
                               "Latency max 119", "ufs:ufshcd_command 40", "reader 100 20"})
        EXPECT_THAT(numbers, HasSubstr(figure));
    showTable("UFS summary");
    ASSERT_EQ(rows().list().size(), 1U);
    EXPECT_EQ(cellText(0, "name"), "READ_10");

    selectOnRuler({2 * second - 100 * milli, 2 * second + 300 * milli}, Qt::ControlModifier);
    EXPECT_EQ(rows().list().size(), 2U);
    press(QKeySequence::SelectAll);
    EXPECT_TRUE(label("summary").endsWith("83 selected"));
    press(Qt::Key_Escape);
    EXPECT_TRUE(session().selection().empty());
}

TEST_F(Tables, PickedRowsAreCopiedAsCells)
{
    clickCell(rows(), cell(0, "event"));
    clickCell(rows(), cell(1, "event"), Qt::ShiftModifier);
    clickCell(rows(), cell(4, "event"), Qt::ControlModifier);
    EXPECT_TRUE(label("summary").endsWith("3 selected"));
    press(QKeySequence::Copy);
    const QStringList lines = QGuiApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
    ASSERT_EQ(lines.size(), 4);
    EXPECT_EQ(lines[3], "1002000000\t0\t100\t100\treader\tufs:ufshcd_command\tsend_req: tag: 2 (READ_10)");
}

TEST_F(Tables, DraggingOverAPlotsTailSelectsThoseCommands)
{
    showTable("Plots");
    for (const char* name : {"latencyHistogram", "latencyTail", "sizes", "latencyByDepth"})
        EXPECT_TRUE(find(name).isVisible()) << name;
    auto& tail = find<ui::PlotView>("latencyTail");
    drag(*tail.canvas(), tail.pointAt(2 * milli), {tail.width() - 2, tail.height() / 2});
    showTable("UFS commands");
    ASSERT_EQ(rows().list().size(), 2U);
    EXPECT_EQ(cellText(0, "tag") + ' ' + cellText(1, "tag"), "7 12");
}

TEST_F(Tables, AFewHaveTabsAndAnyOtherGetsOneWhileInFront)
{
    const auto titles = [this] {
        const QTabBar& bar = *find<ui::TableTabs>().tabBar();
        QStringList all;
        for (int tab = 0; tab < bar.count(); ++tab)
            all << bar.tabText(tab);
        return all;
    };
    drop(sample());
    const QStringList first = titles();
    EXPECT_LE(first.size(), 6);
    EXPECT_THAT(first, testing::IsSupersetOf({"Summary", "Commands", "Files", "Events"}));
    showTable("UFS bursts");
    EXPECT_EQ(titles(), first + QStringList{"UFS bursts"});
    showTable("Commands");
    EXPECT_EQ(rows().list().table->name, "ufs-commands");
    EXPECT_EQ(titles(), first);
}

TEST_F(Tables, WhatTheRecordingCannotTellIsMarkedAndExplained)
{
    const auto made = std::make_shared<const Table>(Table{
        .rowCount = 1,
        .columns = {
            {.name = "a", .title = "Size", .get = [](Row) { return Value(); }, .hint = "Record x."},
            {.name = "b", .title = "Size", .get = [](Row) { return Value(7); }, .hint = "A bound.", .isEstimate = true},
            {.name = "c", .title = "Other", .get = [](Row) { return Value(); }}}});
    ui::PageModel page(session(), nullptr);
    page.setList({session().presentation(), made, RowSet::all(1)}, made->columns);
    page.setPage(0, 1);
    QStringList shown;
    for (int column = 0; column < 3; ++column)
        shown << page.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString() + '|' +
                     page.index(0, column).data().toString();
    EXPECT_EQ(shown, (QStringList{"Size*|?", "Size (b)*|≈ 7", "Other|"}));
    EXPECT_TRUE(page.index(0, 0).data(Qt::ToolTipRole).toString().contains("Record x."));
    EXPECT_TRUE(page.headerData(1, Qt::Horizontal, Qt::ToolTipRole).toString().contains("A bound."));

    // This recording has no block events.
    showTable("Files");
    EXPECT_EQ(cellText(0, "block_write_bytes"), "?");
    EXPECT_TRUE(find("hint").toolTip().contains("block"));
}

TEST_F(Tables, AnEventWithoutAPrintFormatShowsNamesForItsNumbers)
{
    using namespace std::string_literals;
    // A Perfetto packet with one sched_switch at time 100 on CPU 0, whose prev_state is 128.
    drop(folder.write("idle.pftrace", "\x0a\x0f\x0a\x0d\x08\x00\x12\x09\x08\x64\x10\x01\x22\x03\x20\x80\x01"s));
    ASSERT_EQ(rows().list().size(), 1U);
    EXPECT_EQ(cellText(0, "text"), "prev_state=I");
}

TEST_F(Tables, OnlyAClippedCellHasATooltip)
{
    const auto tipOf = [this](const std::string& column) {
        const QPoint at = rows().visualRect(cell(0, column)).center();
        QHelpEvent event(QEvent::ToolTip, at, rows().viewport()->mapToGlobal(at));
        QApplication::sendEvent(rows().viewport(), &event);
        return QToolTip::text();
    };
    EXPECT_FALSE(tipOf("comm").contains("reader"));
    rows().setColumnWidth(columnOf("comm"), 25);
    EXPECT_TRUE(tipOf("comm").contains("reader"));
}

TEST_F(Tables, ChoosingATabLeavesTheOthersInPlace)
{
    drop(sample());
    const QTabBar& bar = *find<ui::TableTabs>().tabBar();
    const QRect first = bar.tabRect(0);
    showTable("UFS commands");
    EXPECT_EQ(bar.tabRect(0), first);
}

TEST_F(Tables, NoNumberIsCutShortOnAnyPage)
{
    drop(sample());
    showTable("UFS commands");
    clickHeading("latency_ns");
    rows().setFocus();
    for (int page = 0; page < 8; ++page, press(Qt::Key_PageDown)) {
        for (int row = 0; row < rows().model()->rowCount(); ++row) {
            const QModelIndex size = cell(row, "size_bytes");
            EXPECT_LE(rows().sizeHintForIndex(size).width(), rows().columnWidth(size.column()));
        }
    }
}

TEST_F(Tables, AnEmptyTableSaysWhatToRecord)
{
    session().changeState([](ViewState& state) { state.currentTable = "fsyncs"; });
    settle();
    EXPECT_THAT(find<QLabel>("reason", &find("fsyncs")).text().toStdString(), HasSubstr("f2fs_sync_file"));
    showTable("Events");
    applyFilter("cpu == 9");
    EXPECT_EQ(find<QLabel>("reason", &find("events")).text(), "There are no rows matching the filter.");
}

TEST_F(Tables, ScrollToTheLastOfBillionsOfRows)
{
    for (const std::size_t count : {std::size_t{100'000'000}, std::size_t{4'000'000'000}}) {
        const auto huge = std::make_shared<const Table>(Table{
            .rowCount = count, .columns = {{.name = "n", .get = [](Row row) { return Value(std::uint64_t{row}); }}}});
        QScrollBar bar;
        ui::RowView view(session(), bar);
        view.show();
        view.setList({session().presentation(), huge, RowSet::all(count)}, huge->columns);
        settle();
        const auto lastShown = [&] {
            return view.model()->index(view.model()->rowCount() - 1, 0).data().toULongLong();
        };
        QTest::keyClick(&bar, Qt::Key_End);
        EXPECT_EQ(lastShown(), count - 1);
        QTest::keyClick(&view, Qt::Key_Home);
        EXPECT_LT(lastShown(), 100U);
        QTest::keyClick(&view, Qt::Key_End);
        QTest::keyClick(&view, Qt::Key_A, Qt::ControlModifier);
        EXPECT_EQ(view.cursorRow(), count - 1);
        EXPECT_EQ(view.picked().size(), count);
    }
}

}  // namespace
}  // namespace tracelane::test
