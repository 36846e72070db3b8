#include "tests/ui/window_fixture.h"

#include "ui/widgets/controls.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>

namespace tracelane::test {

WindowTest::WindowTest()
{
    QObject::connect(&window, &ui::MainWindow::messageShown, [this](const QString& text) { messages << text; });
    window.resize(1366, 768);
    window.show();
    activate();
}

void WindowTest::activate()
{
    window.activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
}

std::filesystem::path WindowTest::sample()
{
    return sourcePath("resources/samples/bench-6.1.data");
}

void WindowTest::startDrop(const std::filesystem::path& file)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(ui::fromPath(file))});
    const QPoint middle = window.rect().center();
    QDragEnterEvent enter(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.windowHandle(), &enter);
    EXPECT_TRUE(enter.isAccepted());
    QDropEvent release(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.windowHandle(), &release);
}

void WindowTest::drop(const std::filesystem::path& file)
{
    startDrop(file);
    settle();
}

void WindowTest::trigger(const QString& actionName)
{
    auto& action = find<QAction>(actionName);
    EXPECT_TRUE(action.isEnabled()) << actionName.toStdString();
    action.trigger();
    settle();
}

void WindowTest::press(const QKeySequence& keys)
{
    QWidget* popup = QApplication::activePopupWidget();
    QWidget* focus = QApplication::focusWidget();
    QTest::keySequence(popup ? popup : focus ? focus : &window, keys);
    settle();
}

void WindowTest::type(const QString& text)
{
    QTest::keyClicks(QApplication::focusWidget() ? QApplication::focusWidget() : &window, text);
    settle();
}

void WindowTest::click(const QString& widgetName)
{
    auto& widget = find(widgetName);
    EXPECT_TRUE(widget.isVisible() && widget.isEnabled()) << widgetName.toStdString();
    click(widget, {8, widget.height() / 2});  // A check box takes no click beyond its text.
}

void WindowTest::click(QWidget& widget, QPoint point, Qt::KeyboardModifiers modifiers)
{
    QTest::mouseClick(&widget, Qt::LeftButton, modifiers, point);
    settle();
}

void WindowTest::clickCell(QAbstractItemView& view, const QModelIndex& cell, Qt::KeyboardModifiers modifiers)
{
    view.scrollTo(cell);
    view.setFocus();
    click(*view.viewport(), (view.visualRect(cell) & view.viewport()->rect()).center(), modifiers);
}

void WindowTest::drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers)
{
    QTest::mousePress(&widget, Qt::LeftButton, modifiers, from);
    for (const QPoint point : {(from + to) / 2, to}) {
        QMouseEvent move(QEvent::MouseMove, point, widget.mapToGlobal(point), Qt::NoButton, Qt::LeftButton, modifiers);
        QApplication::sendEvent(&widget, &move);
    }
    QTest::mouseRelease(&widget, Qt::LeftButton, modifiers, to);
    settle();
}

void WindowTest::rightClick(QWidget& widget, QPoint point)
{
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget.mapToGlobal(point));
    QApplication::sendEvent(&widget, &event);
    settle();
}

void WindowTest::choose(const QString& entry)
{
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    ASSERT_NE(menu, nullptr) << "no menu is open";
    for (QAction* action : menu->actions()) {
        if (action->objectName() == entry || action->text().remove('&') == entry) {
            const QMenu* inner = action->menu();
            click(*menu, menu->actionGeometry(action).center());
            EXPECT_TRUE(QTest::qWaitFor([&] { return !inner || inner->isVisible(); }));
            return;
        }
    }
    menu->close();
    FAIL() << "the menu has no " << entry.toStdString();
}

void WindowTest::chooseFile(const std::filesystem::path& file, bool waits)
{
    auto& name = find<QLineEdit>("fileNameEdit", &find<QFileDialog>());
    name.setText(ui::fromPath(file));
    QTest::keyClick(&name, Qt::Key_Return);
    if (!waits)
        return;
    settle();
    activate();
}

}  // namespace tracelane::test
