#pragma once

#include "tests/support/steady_recording.h"
#include "ui/theme/theme.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/timeline/views/lane_view.h"

#include <QAbstractItemModelTester>
#include <gmock/gmock.h>

class QMenu;

namespace tracelane::ui {

// A timeline on screen, showing the steady recording. Points are in the panel, and input goes through its window.
class Timeline : public testing::Test {
protected:
    Timeline();

    void open(PresentationPtr presentation);
    static void settle();

    [[nodiscard]] const Table* table(const std::string& name) const
    {
        return session.presentation()->tables.at(name).get();
    }
    [[nodiscard]] int xOf(TimeNs time) const;
    [[nodiscard]] QRect rowOf(const std::string& id) const;  // Empty if it is not shown.
    [[nodiscard]] QPoint at(const std::string& id, TimeNs time) const { return {xOf(time), rowOf(id).center().y()}; }
    [[nodiscard]] QPoint titleOf(const std::string& id) const { return {60, rowOf(id).top() + 8}; }
    [[nodiscard]] QPoint on(const char* widget, TimeNs time) const;  // In its lower half.
    [[nodiscard]] std::vector<std::string> shownIds() const;
    [[nodiscard]] QColor colorAt(QPoint point);
    [[nodiscard]] QColor barColor(const std::string& id, TimeNs time);

    void click(QPoint point, Qt::KeyboardModifiers modifiers = {});
    void doubleClick(QPoint point);
    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}, Qt::MouseButton button = Qt::LeftButton);
    void wheel(QPoint point, QPoint angle, Qt::KeyboardModifiers modifiers = {}, QPoint pixels = {});
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void answer(const QString& text);  // To the open dialog.
    void trigger(const char* action);
    QString hover(QPoint point);  // The hover card as it reads.
    QMenu* openMenu(QPoint point);

    // Whether a time is where it should be, to the pixel.
    [[nodiscard]] testing::Matcher<TimeNs> near(TimeNs time) const;

    Session session;
    TimelinePanel panel{session};
    LaneView& view = *panel.findChild<LaneView*>();
    LaneModel& model = *qobject_cast<LaneModel*>(view.model());
    QAbstractItemModelTester tester{&model, QAbstractItemModelTester::FailureReportingMode::Fatal};
};

}  // namespace tracelane::ui
