#include "core/view/display.h"
#include "tests/ui/window/bench_fixture.h"
#include "ui/inspector/hex_view.h"
#include "ui/timeline/model/lane_model.h"
#include "ui/timeline/views/lane_view.h"

#include <QApplication>
#include <QClipboard>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

using MainJob = BenchTest;

// From a drop to a CSV file, on the real recording. The counts are those of `perf report --stats`.
TEST_F(MainJob, FromADropToACsvFile)
{
    drop(sample());
    EXPECT_EQ(window.windowTitle(), "bench-6.1.data – Tracelane");
    EXPECT_THAT(label("summary").toStdString(), HasSubstr("6,567 events"));
    showTable("Events");
    const Trace& trace = session().presentation()->document->trace();
    for (const CpuId cpu : trace.cpus())
        EXPECT_FALSE(laneRect(QString("cpu/%1").arg(cpu)).isEmpty()) << cpu;

    // The first burst, then closer with the wheel.
    press(Qt::Key_BracketRight);
    const TimeRange burst = table("ufs-bursts").span(0);
    EXPECT_EQ(session().view().united(burst), session().view());
    EXPECT_LT(session().view().duration(), 2 * burst.duration());
    const EventIndex wanted = table("ufs-commands").events(table("ufs-commands").rowsStartingIn(burst).at(3)).front();
    QWidget& lanes = *find<ui::LaneView>().viewport();
    const int y = laneRect(QString("cpu/%1").arg(trace.cpu(wanted))).center().y();
    for (int turn = 0; turn < 60 && session().view().duration() > 200'000; ++turn) {
        const QPoint at(xOf(trace.time(wanted)), y);
        QWheelEvent wheel(at, lanes.mapToGlobal(at), {}, {0, 120}, {}, Qt::ControlModifier, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&lanes, &wheel);
    }
    settle();
    ASSERT_LE(session().view().duration(), 200'000);

    // A click fills the inspector and moves the table.
    click(lanes, {xOf(trace.time(wanted)), y});
    ASSERT_EQ(session().current(), (Item{&table("events"), wanted}));
    EXPECT_EQ(rows().cursorRow(), wanted);
    EXPECT_THAT(label("title").toStdString(), HasSubstr("ufs:ufshcd_"));
    EXPECT_TRUE(field("dev_name").isValid());

    const auto& laneModel = *static_cast<ui::LaneModel*>(find<ui::LaneView>().model());
    const auto isChart = [&](const IndexedLanePtr& lane) {
        return lane->lane().kind == LaneKind::Chart && lane->lane().id.starts_with("f2fs") &&
               laneModel.find(lane->lane().id);
    };
    EXPECT_GE(std::ranges::count_if(session().presentation()->lanes, isChart), 2);

    // A dragged range goes to CSV, with the bytes of the command line.
    press(Qt::Key_0);
    selectOnRuler({burst.start - 100 * milli, burst.end + 100 * milli});
    const TimeRange range = session().selection().areas.at(0).range;
    press(QKeySequence("Ctrl+E"));
    const std::string csv = finishExport();
    const std::string time = displaySeconds(range.start) + ',' + displaySeconds(range.end);
    EXPECT_EQ(csv, runShell(shellQuoted(programPath("tracelane-cli").string()) + " script --format csv --time " + time +
                            ' ' + shellQuoted(sample().string()))
                       .out);
    const auto inRange = std::ranges::count_if(trace.times(), [&](TimeNs at) { return range.contains(at); });
    EXPECT_GT(inRange, 100);
    EXPECT_EQ(std::ssize(parseCsv(csv)), inRange + 1);
}

TEST_F(MainJob, TheInspectorNamesEveryFieldAndMarksItsBytes)
{
    clickCell(rows(), cell(2, "event"));
    const auto line = [&](const QString& name) {
        QStringList cells;
        for (int column = 1; column < 4; ++column)
            cells << field(name).siblingAtColumn(column).data().toString();
        return cells.join('|');
    };
    EXPECT_EQ(line("opcode"), "READ_10 (40)|0x28|u8");
    EXPECT_EQ(line("transfer_len"), "524288|0x80000|int");
    EXPECT_EQ(line("dev_name"), "1d84000.ufshc||__data_loc char[]");
    EXPECT_EQ(label("prose"), "send_req: tag: 1 (READ_10)");
    EXPECT_TRUE(session().view().contains(second + milli));

    clickCell(find<ui::NodeTree>("fields"), field("transfer_len"));
    EXPECT_EQ(find<ui::HexView>().extraSelections().value(0).cursor.selectedText(), "00 00 08 00");
}

// Find the slowest 4 KiB write, see what else ran then, measure its burst, learn who wrote most, copy it all.
TEST_F(MainJob, FromTheSlowestWriteToABugReport)
{
    showTable("UFS commands");
    applyFilter("name == WRITE_10 && size_bytes == 4K");
    clickHeading("latency_ns");
    EXPECT_EQ(cellText(0, "tag"), "7");
    clickCell(rows(), cell(0, "tag"));
    EXPECT_TRUE(session().view().contains(2 * second + 7 * milli));

    press(QKeySequence("Ctrl+Shift+L"));
    click("selectDuringCurrent");
    EXPECT_EQ(rows().list().size(), 9U);  // Writes 7 to 15.

    chooseOnCell(0, "tag", "selectAround");
    EXPECT_THAT(statistics().toStdString(), HasSubstr("UFS commands 20 "));
    click("copyReport");
    const std::string report = QGuiApplication::clipboard()->text().simplified().toStdString();
    EXPECT_THAT(report, testing::StartsWith("bench.data"));
    EXPECT_THAT(report, HasSubstr("Transferred 84 KiB"));
    EXPECT_THAT(report, HasSubstr("Latency min 100"));
    EXPECT_THAT(report, HasSubstr("Latency max 12"));

    press(Qt::Key_Escape);
    showTable(QString::fromStdString(Document::findSpec("io-by-process")->title));
    clickHeading("buffered_bytes");
    EXPECT_EQ(cellText(0, "process_name"), "writer");
    trigger("copyPicture");
    EXPECT_GT(QGuiApplication::clipboard()->image().width(), 500);
}

}  // namespace
}  // namespace tracelane::test
