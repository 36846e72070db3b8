#include "core/document/workspace.h"
#include "tests/ui/features/feature_fixture.h"
#include "ui/session/latest_job.h"
#include "ui/session/made_lanes.h"
#include "ui/tables/row_view.h"

#include <QDialog>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QToolButton>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

class SqlInWindow : public FeatureTest {
protected:
    SqlInWindow()
    {
        drop(folder.write("perf.data", readFile(sample())));
        trigger("writeQuery");
    }

    [[nodiscard]] QPlainTextEdit& editor() { return find<QPlainTextEdit>("sqlEditor"); }
    [[nodiscard]] ui::RowView& rows() { return find<ui::RowView>({}, &find("sql")); }

    // A click on its button would not return until the menu closes.
    void openSavedMenu() { find<QToolButton>("sqlSaved").menu()->popup(window.geometry().center()); }

    void run(const QString& query)
    {
        editor().setPlainText(query);
        editor().setFocus();
        press(Qt::CTRL | Qt::Key_Return);
    }
};

TEST_F(SqlInWindow, CompletesRunsSortsAndExports)
{
    QTest::keyClicks(&editor(), "SELECT name, count(*) AS n FROM ufs_comm");
    ASSERT_TRUE(QApplication::activePopupWidget());
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Tab);
    EXPECT_TRUE(editor().toPlainText().endsWith(" FROM ufs_commands"));
    run(editor().toPlainText() + " GROUP BY name");
    ASSERT_EQ(rows().list().size(), table("ufs-summary").rowCount);
    EXPECT_FALSE(find("queryLane").isEnabled());

    const QHeaderView& header = *rows().horizontalHeader();
    click(*header.viewport(), {header.sectionViewportPosition(1) + 10, 5});
    ASSERT_TRUE(rows().list().order);
    EXPECT_EQ(rows().list().order->column.name, "n");

    trigger("exportRows");
    find<QDialog>().accept();
    settle();
    chooseFile(folder.path() / "out.csv");
    EXPECT_THAT(readFile(folder.path() / "out.csv"), testing::AllOf(HasSubstr("name,n\r\n"), HasSubstr("READ_10,")));
}

TEST_F(SqlInWindow, KeepsTheLaneOfEachResultAndPlotsIt)
{
    run("SELECT start_ns, end_ns, latency_ns, comm FROM fsyncs");
    click("queryLane");
    run("SELECT send_ns AS ts, size_bytes FROM ufs_commands");
    click("queryLane");
    const std::vector<IndexedLanePtr>& lanes = session().madeLanes().all();
    ASSERT_EQ(lanes.size(), 2U);
    EXPECT_EQ(lanes[0]->lane().kind, LaneKind::Spans);
    EXPECT_EQ(lanes[0]->items().size(), table("fsyncs").rowCount);
    EXPECT_EQ(lanes[0]->items()[0].end, table("fsyncs").span(0).end);
    EXPECT_EQ(lanes[1]->lane().kind, LaneKind::Scatter);

    click("plotQuery");
    EXPECT_EQ(find<QComboBox>({}, &find("plots")).currentText(), "Query");
}

TEST_F(SqlInWindow, MarksAMistakeAndCancelsAnEndlessQuery)
{
    run("SELECT 'é', latncy_ns FROM fsyncs");
    EXPECT_THAT(find<QLabel>("sqlMessage").text().toStdString(), HasSubstr("Did you mean latency_ns?"));
    EXPECT_EQ(editor().extraSelections().value(0).cursor.selectedText(), "latncy_ns");

    editor().setPlainText("WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n");
    auto& button = find<QToolButton>("runQuery");
    QTest::mouseClick(&button, Qt::LeftButton);
    QTest::qWait(50);
    ASSERT_EQ(button.text(), "Cancel");
    click(button);
    EXPECT_TRUE(ui::LatestJob::allIdle());
}

TEST_F(SqlInWindow, SavesAQueryThatOpeningDoesNotRun)
{
    run("SELECT 42");
    openSavedMenu();
    choose("Save This Query…");
    QTest::keyClicks(&find<QLineEdit>({}, &find<QDialog>()), "answer");
    find<QDialog>().accept();
    activate();
    press(QKeySequence::Save);
    chooseFile(folder.path() / "work");
    trigger("close");
    editor().clear();

    drop(folder.path() / "work.tracelane");
    openSavedMenu();
    choose("answer");
    EXPECT_EQ(editor().toPlainText(), "SELECT 42");
    EXPECT_FALSE(session().presentation()->tables.contains("query"));
}

}  // namespace
}  // namespace tracelane::test
