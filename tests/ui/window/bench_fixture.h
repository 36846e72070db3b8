#pragma once

#include "tests/support/perf_file.h"
#include "tests/ui/window_fixture.h"
#include "ui/tables/row_view.h"
#include "ui/widgets/node_tree.h"

namespace tracelane::test {

// A recording whose every number is known: 20 reads of 512 KiB from second 1, then 20 writes from second 2, a
// millisecond apart. Command i has tag i, is sent on CPU 0 and completes on CPU 1 after 100 + i microseconds. The
// writes are of 4 KiB, but write 7 takes just under 9 ms, and write 12 is of 8 KiB and takes 12 ms. At second 3 come
// two f2fs_write_end events, and a note with awkward text: 83 events in all.
[[nodiscard]] PerfFile benchFile();

inline constexpr TimeNs second = 1'000'000'000;
inline constexpr TimeNs milli = 1'000'000;
inline const std::string awkwardText = "=1+1 <b>&x</b>,\"é\"\x1b[31m";

// The window with that recording open, and its events in front.
class BenchTest : public WindowTest {
protected:
    BenchTest();

    void applyFilter(const QString& filter);
    void showTable(const QString& title);
    void selectOnRuler(TimeRange range, Qt::KeyboardModifiers modifiers = {});
    [[nodiscard]] int xOf(TimeNs time);
    [[nodiscard]] QRect laneRect(const QString& id);  // In the viewport of "lanes", scrolled into view.

    // The table in front, or in place of the summary the events.
    [[nodiscard]] ui::RowView& rows();
    [[nodiscard]] int columnOf(const std::string& name);
    [[nodiscard]] QModelIndex cell(int row, const std::string& column);
    [[nodiscard]] QString cellText(int row, const std::string& column) { return cell(row, column).data().toString(); }
    [[nodiscard]] QPoint headingPoint(const std::string& column);
    void clickHeading(const std::string& column);
    void chooseOnCell(int row, const std::string& column, const QString& entry);

    [[nodiscard]] QString label(const QString& name);
    [[nodiscard]] QString statistics();                    // As an outline with single spaces.
    [[nodiscard]] QModelIndex field(const QString& name);  // In the inspector.

    // Finishes the export dialog that is open, and returns what it wrote.
    std::string finishExport();

    std::filesystem::path file = folder.write("bench.data", benchFile().bytes());
};

}  // namespace tracelane::test
