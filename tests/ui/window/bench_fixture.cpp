#include "tests/ui/window/bench_fixture.h"

#include "ui/tables/table_tabs.h"
#include "ui/timeline/model/lane_model.h"
#include "ui/timeline/model/timeline_style.h"
#include "ui/timeline/views/lane_view.h"

#include <QHeaderView>
#include <QLabel>
#include <QTabBar>
#include <QToolButton>

namespace tracelane::test {

PerfFile benchFile()
{
    PerfFile file;
    file.define(
        "ufs:ufshcd_command",
        {"__data_loc char[] dev_name", "enum ufs_trace_str_t str_t", "unsigned int tag", "u32 doorbell",
         "int transfer_len", "u32 intr", "u64 lba", "u8 opcode", "u8 group_id"},
        R"x("%s: tag: %u (%s)", __print_symbolic(REC->str_t, {0, "send_req"}, {1, "complete_rsp"}), REC->tag, )x"
        R"(__print_symbolic(REC->opcode, {0x28, "READ_10"}, {0x2a, "WRITE_10"}))");
    file.define("f2fs:f2fs_write_end", {"dev_t dev", "ino_t ino", "unsigned int len", "unsigned int copied"});
    file.define("test:note", {"__data_loc char[] words"}, R"("%s", __get_str(words))");
    file.comm(0, 100, 100, "reader");
    file.comm(0, 200, 200, "writer");
    file.comm(0, 300, 300, "<i>&odd");
    for (const bool writes : {false, true}) {
        for (std::int64_t tag = 0; tag < 20; ++tag) {
            const auto sent = static_cast<std::uint64_t>((writes ? 2 : 1) * second + tag * milli);
            const TimeNs latency = writes && tag == 7    ? 9 * milli - 50
                                   : writes && tag == 12 ? 12 * milli
                                                         : (100 + tag) * 1000;
            const std::int64_t size = !writes ? 512 * 1024 : tag == 12 ? 8192 : 4096;
            PerfFile::FieldValues values{{"dev_name", "1d84000.ufshc"},
                                         {"tag", tag},
                                         {"transfer_len", size},
                                         {"lba", tag * 1024},
                                         {"opcode", writes ? 0x2a : 0x28}};
            file.sample("ufs:ufshcd_command", {.time = sent, .cpu = 0, .tid = writes ? 200 : 100}, values);
            values["str_t"] = 1;
            file.sample("ufs:ufshcd_command", {.time = sent + static_cast<std::uint64_t>(latency), .cpu = 1, .tid = 0},
                        values);
        }
    }
    file.sample("f2fs:f2fs_write_end", {.time = 3 * second, .tid = 100}, {{"ino", 5}, {"len", 100}, {"copied", 100}});
    file.sample("f2fs:f2fs_write_end", {.time = 3 * second + 1, .tid = 200},
                {{"ino", 6}, {"len", 900}, {"copied", 900}});
    file.sample("test:note", {.time = 3 * second + 2, .tid = 300}, {{"words", awkwardText}});
    return file;
}

BenchTest::BenchTest()
{
    drop(file);
    showTable("Events");
}

void BenchTest::applyFilter(const QString& filter)
{
    press(QKeySequence("Ctrl+L"));
    type(filter);
    press(Qt::Key_Return);
    activate();
}

void BenchTest::showTable(const QString& title)
{
    QTabBar& bar = *find<ui::TableTabs>().tabBar();
    for (int tab = 0; tab < bar.count(); ++tab) {
        if (bar.tabText(tab) == title)
            return click(bar, bar.tabRect(tab).center());
    }
    QMenu& more = *find<QToolButton>("allTables").menu();
    emit more.aboutToShow();
    const QList<QAction*> entries = more.actions();
    const auto entry = std::ranges::find(entries, title, &QAction::text);
    ASSERT_NE(entry, entries.end()) << "no table is titled " << title.toStdString();
    (*entry)->trigger();
    settle();
}

ui::RowView& BenchTest::rows()
{
    if (find("cards").isVisible())
        showTable("Events");
    return find<ui::RowView>();
}

int BenchTest::xOf(TimeNs time)
{
    auto& lanes = find<ui::LaneView>();
    const int left = ui::TimelineStyle(lanes).headerWidth;
    return left + TimeScale(session().view(), lanes.viewport()->width() - left).column(time);
}

QRect BenchTest::laneRect(const QString& id)
{
    auto& lanes = find<ui::LaneView>();
    const auto& model = *static_cast<ui::LaneModel*>(lanes.model());
    const QModelIndex index = model.indexOf(model.find(id.toStdString()));
    lanes.scrollTo(index);
    settle();
    return lanes.visualRect(index);
}

void BenchTest::selectOnRuler(TimeRange range, Qt::KeyboardModifiers modifiers)
{
    drag(find("ruler"), {xOf(range.start), 5}, {xOf(range.end), 5}, modifiers);
}

int BenchTest::columnOf(const std::string& name)
{
    const std::vector<Column>& columns = rows().columns();
    const auto found = std::ranges::find(columns, name, &Column::name);
    return found == columns.end() ? -1 : static_cast<int>(found - columns.begin());
}

QModelIndex BenchTest::cell(int row, const std::string& column)
{
    return rows().model()->index(row, columnOf(column));
}

QPoint BenchTest::headingPoint(const std::string& column)
{
    rows().scrollTo(cell(0, column));
    const QHeaderView& header = *rows().horizontalHeader();
    return {header.sectionViewportPosition(columnOf(column)) + 15, header.height() / 2};
}

void BenchTest::clickHeading(const std::string& column)
{
    click(*rows().horizontalHeader()->viewport(), headingPoint(column));
}

void BenchTest::chooseOnCell(int row, const std::string& column, const QString& entry)
{
    rows().scrollTo(cell(row, column));
    rightClick(*rows().viewport(), rows().visualRect(cell(row, column)).topLeft() + QPoint(5, 5));
    choose(entry);
    activate();
}

QString BenchTest::label(const QString& name)
{
    return find<QLabel>(name).text();
}

QString BenchTest::statistics()
{
    return ui::outline(find<ui::NodeTree>({}, &find("statistics")).nodes()).simplified();
}

QModelIndex BenchTest::field(const QString& name)
{
    const QAbstractItemModel& model = *find<ui::NodeTree>("fields").model();
    return model.match(model.index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly | Qt::MatchRecursive).value(0);
}

std::string BenchTest::finishExport()
{
    const std::filesystem::path target = folder.path() / "exported.out";
    std::filesystem::remove(target);
    click("export");
    chooseFile(target);
    return readFile(target);
}

}  // namespace tracelane::test
