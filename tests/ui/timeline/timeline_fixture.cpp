#include "tests/ui/timeline/timeline_fixture.h"

#include <QAction>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTest>
#include <QTextDocumentFragment>

namespace tracelane::ui {

Timeline::Timeline()
{
    applyTheme(Theme::Light);
    panel.resize(1200, 640);
    panel.show();
    view.setFocus();
    open(test::presentWithJobs());
}

void Timeline::open(PresentationPtr presentation)
{
    session.setPresentation(std::move(presentation), false);
    settle();
}

// A paint may start a job, whose result asks for a paint.
void Timeline::settle()
{
    for (int round = 0; round < 3; ++round) {
        QCoreApplication::processEvents();
        EXPECT_TRUE(QTest::qWaitFor(LatestJob::allIdle, 60'000));
    }
}

int Timeline::xOf(TimeNs time) const
{
    const int left = TimelineStyle(panel).headerWidth;
    const auto part = static_cast<double>(time - session.view().start) / static_cast<double>(session.view().duration());
    return left + static_cast<int>(part * (view.viewport()->width() - left));
}

testing::Matcher<TimeNs> Timeline::near(TimeNs time) const
{
    const TimeNs pixel = session.view().duration() / 900 + 1;
    return testing::AllOf(testing::Ge(time - pixel), testing::Le(time + pixel));
}

QRect Timeline::rowOf(const std::string& id) const
{
    return view.visualRect(model.indexOf(model.find(id))).translated(view.pos());
}

QPoint Timeline::on(const char* widget, TimeNs time) const
{
    return {xOf(time), panel.findChild<QWidget*>(widget)->geometry().bottom() - 6};
}

std::vector<std::string> Timeline::shownIds() const
{
    std::vector<std::string> ids;
    for (const LaneRow& row : view.rows().shown())
        ids.emplace_back(row.node->id);
    return ids;
}

QColor Timeline::colorAt(QPoint point)
{
    settle();
    return panel.picture().pixelColor(point * panel.devicePixelRatio());
}

QColor Timeline::barColor(const std::string& id, TimeNs time)
{
    return colorAt({xOf(time), rowOf(id).bottom() - 5});
}

void Timeline::click(QPoint point, Qt::KeyboardModifiers modifiers)
{
    QTest::mouseClick(panel.windowHandle(), Qt::LeftButton, modifiers, point);
    settle();
}

void Timeline::doubleClick(QPoint point)
{
    QTest::mouseDClick(panel.windowHandle(), Qt::LeftButton, {}, point);
    settle();
}

void Timeline::drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers, Qt::MouseButton button)
{
    QTest::mousePress(panel.windowHandle(), button, modifiers, from);
    for (const QPoint point : {(from + to) / 2, to})
        QTest::mouseEvent(QTest::MouseMove, panel.windowHandle(), Qt::NoButton, modifiers, point);
    QTest::mouseRelease(panel.windowHandle(), button, modifiers, to);
    settle();
}

void Timeline::wheel(QPoint point, QPoint angle, Qt::KeyboardModifiers modifiers, QPoint pixels)
{
    QWidget* target = panel.childAt(point);
    QWheelEvent event(target->mapFrom(&panel, point), panel.mapToGlobal(point), pixels, angle, {}, modifiers,
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(target, &event);
}

void Timeline::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    // Off screen, nothing gives the focus back after a menu or a dialog.
    panel.activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&panel));
    QTest::keyClick(panel.windowHandle(), key, modifiers);
    settle();
}

void Timeline::answer(const QString& text)
{
    QWidget* dialog = QApplication::activeModalWidget();
    ASSERT_TRUE(dialog);
    auto* line = dialog->findChild<QLineEdit*>();
    line->selectAll();
    QTest::keyClicks(line, text);
    QTest::keyClick(line, Qt::Key_Return);
    settle();
}

void Timeline::trigger(const char* action)
{
    panel.findChild<QAction*>(action)->trigger();
    settle();
}

QString Timeline::hover(QPoint point)
{
    QTest::mouseMove(panel.windowHandle(), point);
    const auto* card = panel.findChild<QLabel*>("hoverCard");
    return card && card->isVisible() ? QTextDocumentFragment::fromHtml(card->text()).toPlainText().simplified()
                                     : QString();
}

QMenu* Timeline::openMenu(QPoint point)
{
    QWidget* target = panel.childAt(point);
    QContextMenuEvent event(QContextMenuEvent::Mouse, target->mapFrom(&panel, point), panel.mapToGlobal(point));
    QApplication::sendEvent(target, &event);
    return qobject_cast<QMenu*>(QApplication::activePopupWidget());
}

}  // namespace tracelane::ui
