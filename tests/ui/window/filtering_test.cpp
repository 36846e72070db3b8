#include "tests/ui/window/bench_fixture.h"
#include "ui/filter/filter_box.h"

#include <QApplication>
#include <QTreeWidget>

namespace tracelane::test {
namespace {

using Filtering = BenchTest;

TEST_F(Filtering, OneFilterNarrowsEveryTableAndNeverBreaksAPair)
{
    applyFilter("opcode == WRITE_10 && transfer_len > 4K");
    EXPECT_EQ(rows().list().size(), 2U);
    EXPECT_TRUE(label("summary").endsWith("2 matching"));

    applyFilter("latency_ns > 2ms");
    EXPECT_EQ(rows().list().size(), 4U);
    showTable("UFS commands");
    EXPECT_EQ(label("caption"), "2 of 40 commands matching the filter");

    applyFilter("str_t == send_req && tag == 12 && opcode == 0x2a");
    ASSERT_EQ(rows().list().size(), 1U);
    EXPECT_TRUE(cellText(0, "latency_ns").startsWith("12"));
}

TEST_F(Filtering, AMistakeIsUnderlinedAndNotApplied)
{
    press(Qt::Key_Slash);
    type("cpu == 0 && opcdoe == 1");
    EXPECT_EQ(find<ui::FilterBox>().errorSpan(), std::pair(12, 6));
    EXPECT_TRUE(label("filterError").contains("opcode"));
    press(Qt::Key_Return);
    EXPECT_EQ(session().state().filter, "");
    press(QKeySequence("Ctrl+Shift+L"));
    EXPECT_EQ(find<ui::FilterBox>().text(), "");
    EXPECT_FALSE(find("filterError").isVisible());
}

TEST_F(Filtering, ATimeIsTypedAsTheWindowShowsIt)
{
    applyFilter("ts >= " + cellText(2, "ts"));
    EXPECT_EQ(rows().list().size(), 81U);
}

TEST_F(Filtering, WordsFindThreadsEventsAndValues)
{
    for (const auto& [words, count] : {std::pair("READER", "21 hits"),
                                       {"writer f2fs", "1 hit"},
                                       {"write_10", "41 hits"},
                                       {"1d84000 19456", "4 hits"},
                                       {"\"=1+1 <b>\"", "1 hit"},
                                       {"reader writer", "0 hits"}}) {
        find<ui::FilterBox>().setText(words);
        settle();
        EXPECT_EQ(label("hitCount"), count) << words;
        EXPECT_FALSE(find("filterError").isVisible()) << words;
    }
}

TEST_F(Filtering, HitsAreMarkedAndSteppedThrough)
{
    const QImage unmarked = find("overview").grab().toImage();
    press(QKeySequence::Find);
    type("f2fs write");
    EXPECT_FALSE(find("overview").grab().toImage() == unmarked);
    EXPECT_EQ(rows().list().size(), 83U);
    for (const auto& [keys, row] : {std::pair("Return", 80U), {"F3", 81U}, {"F3", 80U}, {"Shift+F3", 81U}}) {
        press(QKeySequence(keys));
        EXPECT_EQ(session().current().row, row) << keys;
    }
    EXPECT_EQ(label("hitCount"), "2 of 2 hits");
    press(Qt::Key_Escape);
    EXPECT_TRUE(session().hits().empty());

    activate();
    applyFilter("tag == 12");
    EXPECT_EQ(label("hitCount"), "4 hits");
}

TEST_F(Filtering, AFindingIsTheFirstHitAndItsEventsFollow)
{
    clickCell(rows(), cell(0, "event"));
    press(QKeySequence::Find);
    type("write_10 ");
    press(Qt::Key_Return);
    EXPECT_EQ(session().current().table->name, "findings");
    EXPECT_EQ(label("hitCount"), "1 of 41 hits");
    press(Qt::Key_F3);
    EXPECT_EQ(session().current(), (Item{&table("events"), 40}));
    press(QKeySequence("Shift+F3"));
    EXPECT_EQ(session().current().table->name, "findings");
}

TEST_F(Filtering, TheBoxCompletesNamesAndValuesAndKeepsAHistory)
{
    press(Qt::Key_Slash);
    type("opc");
    press(Qt::Key_Tab);
    type(" == WR");
    press(Qt::Key_Tab);
    press(Qt::Key_Return);
    EXPECT_EQ(session().state().filter, "opcode == WRITE_10");

    applyFilter("cpu == 1");
    press(Qt::Key_Slash);
    for (const Qt::Key key : {Qt::Key_Up, Qt::Key_Down, Qt::Key_Down, Qt::Key_Return})
        press(key);
    EXPECT_EQ(session().state().filter, "opcode == WRITE_10");
}

TEST_F(Filtering, ARightClickOnACellFiltersOrExcludes)
{
    chooseOnCell(0, "cpu", "filterOn");
    EXPECT_EQ(rows().list().size(), 43U);
    chooseOnCell(0, "comm", "exclude");
    EXPECT_EQ(rows().list().size(), 22U);
    EXPECT_EQ(find<ui::FilterBox>().text().toStdString(), session().state().filter);
}

TEST_F(Filtering, ARightClickOnAFieldAddsAColumnOrColours)
{
    clickCell(rows(), cell(0, "event"));
    auto& fields = find<ui::NodeTree>("fields");
    for (const char* entry : {"addColumn", "colorBy", "filterOn"}) {
        rightClick(*fields.viewport(), fields.visualRect(field("opcode")).center());
        choose(entry);
    }
    EXPECT_EQ(cellText(0, "opcode"), "READ_10");
    EXPECT_EQ(session().state().colorBy, "opcode");
    EXPECT_EQ(rows().list().size(), 40U);
}

TEST_F(Filtering, ACheckBoxHidesAType)
{
    auto& types = find<QTreeWidget>("eventTypes");
    find("typesPanel").raise();
    settle();
    QTreeWidgetItem* commands = types.findItems("ufshcd_command", Qt::MatchRecursive).at(0);
    EXPECT_EQ(commands->text(1), "80");
    click(*types.viewport(), types.visualItemRect(commands).topLeft() + QPoint(9, 8));
    EXPECT_EQ(rows().list().size(), 3U);
}

TEST_F(Filtering, FindStepsBothWaysAndSaysWhenThereIsNothing)
{
    press(QKeySequence("Ctrl+Shift+F"));
    type("tag: 3 ");
    type("(");
    press(Qt::Key_Return);
    EXPECT_EQ(session().current().row, 6U);
    for (const auto& [keys, row] : {std::pair("F3", 7U), {"F3", 46U}, {"Shift+F3", 7U}}) {
        press(QKeySequence(keys));
        EXPECT_EQ(session().current().row, row);
    }
    type("nowhere");
    press(Qt::Key_Return);
    EXPECT_TRUE(messages.value(0).startsWith("No row"));
}

}  // namespace
}  // namespace tracelane::test
