#include "tests/ui/window/bench_fixture.h"
#include "ui/tables/table_tabs.h"

#include <QApplication>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QToolButton>
#include <fstream>
#include <random>

namespace tracelane::test {
namespace {

// Does anything in any order without waiting for the work in flight. TRACELANE_MONKEY_STEPS makes it run longer, and
// TRACELANE_MONKEY_SEED picks another sequence.
class Monkey : public BenchTest {
protected:
    int below(qsizetype bound)
    {
        return static_cast<int>(random() % static_cast<unsigned>(std::max<qsizetype>(bound, 1)));
    }
    QPoint pointIn(const QWidget& widget) { return {below(widget.width()), below(widget.height())}; }

    template <typename T>
    T oneOf(const QList<T>& all)
    {
        return all.value(below(all.size()));
    }

    QWidget& anyView()
    {
        QList<QWidget*> views{&find("ruler"), &find("overview")};
        for (const auto* area : window.findChildren<QAbstractScrollArea*>())
            views << area->viewport();
        views.removeIf([&](const QWidget* view) { return !view->isVisible() || view->window() != &window; });
        return views.isEmpty() ? find("welcome") : *oneOf(views);
    }

    void useMenu(QMenu& menu)
    {
        QAction* action = oneOf(menu.actions());
        menu.close();
        if (action && action->isEnabled() && !action->menu())
            action->trigger();
    }

    void useDialog(QDialog& dialog)
    {
        const auto* files = qobject_cast<QFileDialog*>(&dialog);
        if (files && files->acceptMode() == QFileDialog::AcceptSave)
            chooseFile(folder.path() / ("out" + std::to_string(++outputs)), false);
        else if (auto* go = dialog.findChild<QWidget*>("export"))
            QTest::mouseClick(go, Qt::LeftButton);
        dialog.close();
    }

    void useMouse()
    {
        QWidget& view = anyView();
        const QPoint at = pointIn(view);
        const auto modifiers = oneOf<Qt::KeyboardModifiers>({{}, {}, Qt::ShiftModifier, Qt::ControlModifier});
        QWheelEvent wheel(at, view.mapToGlobal(at), {}, {0, 120 * (below(9) - 3)}, {}, modifiers, Qt::NoScrollPhase,
                          false);
        QContextMenuEvent menu(QContextMenuEvent::Mouse, at, view.mapToGlobal(at));
        const QPoint to = below(2) == 0 ? at : pointIn(view);
        QMouseEvent move(QEvent::MouseMove, to, view.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, modifiers);
        if (const int kind = below(6); kind < 2) {
            QApplication::sendEvent(&view, kind == 0 ? static_cast<QEvent*>(&wheel) : &menu);
        } else if (kind == 2) {
            QTest::mouseDClick(&view, Qt::LeftButton, {}, at);
        } else {
            QTest::mousePress(&view, Qt::LeftButton, modifiers, at);
            QApplication::sendEvent(&view, &move);
            QTest::mouseRelease(&view, Qt::LeftButton, modifiers, to);
        }
    }

    void useAction()
    {
        QList<QAction*> actions = window.findChildren<QAction*>();
        actions.removeIf(
            [](const QAction* action) { return action->objectName().isEmpty() || action->objectName() == "quit"; });
        if (QAction* action = oneOf(actions); action->isEnabled())
            action->trigger();
    }

    void useButton()
    {
        QList<QToolButton*> buttons = window.findChildren<QToolButton*>();
        buttons.removeIf([](const QToolButton* button) {
            return !button->isVisible() || button->menu() || button->objectName().startsWith("qt_");
        });
        if (QToolButton* button = oneOf(buttons))
            QTest::mouseClick(button, Qt::LeftButton);
    }

    void useFilter()
    {
        auto& box = find<QLineEdit>("filter");
        box.setText(oneOf<QString>(
            {"", "cpu == 1", "latency_ns > 1ms", "event ~ \"ufs:*\"", "count > 1", "tag ==", "cpu > 99"}));
        QTest::keyClick(&box, Qt::Key_Return);
    }

    void act()
    {
        const std::filesystem::path changing = folder.path() / "changing.data";
        const auto rewrite = [&] {
            std::ofstream(changing, std::ios::binary)
                << bytes.substr(0, below(2) == 0 ? bytes.size() : random() % bytes.size());
        };
        const auto mouse = [&] { useMouse(); };
        const auto action = [&] { useAction(); };
        oneOf<std::function<void()>>({
            mouse,
            mouse,
            mouse,
            mouse,
            mouse,
            action,
            action,
            rewrite,
            [&] { useButton(); },
            [&] { useFilter(); },
            [&] { find<QAction>("exportRows").trigger(); },
            [&] { find<ui::TableTabs>().setCurrentIndex(below(find<ui::TableTabs>().count())); },
            [&] {
                QTest::keyClick(anyView().parentWidget(),
                                oneOf<Qt::Key>({Qt::Key_Down, Qt::Key_End, Qt::Key_Right, Qt::Key_Return}));
            },
            [&] {
                startDrop(oneOf<std::filesystem::path>({file, file, changing, sample(), folder.path() / "missing"}));
            },
            [&] { settle(); },
        })();
    }

    std::mt19937 random{static_cast<unsigned>(qEnvironmentVariableIntValue("TRACELANE_MONKEY_SEED"))};
    std::string bytes = benchFile().bytes();
    int outputs = 0;
};

TEST_F(Monkey, LeavesAWindowThatStillWorks)
{
    const int steps = std::max(400, qEnvironmentVariableIntValue("TRACELANE_MONKEY_STEPS"));
    for (int step = 0; step < steps || QApplication::activePopupWidget() || QApplication::activeModalWidget(); ++step) {
        // Work goes on arriving while a menu or a dialog is open.
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (QWidget* popup = QApplication::activePopupWidget())
            popup->inherits("QMenu") ? useMenu(*static_cast<QMenu*>(popup)) : popup->hide();
        else if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
            useDialog(*dialog);
        else
            act();
    }
    session().setState({});  // Or it asks about the markers.
    drop(file);
    activate();
    trigger("resetPanels");
    applyFilter("cpu == 1");
    showTable("Events");
    EXPECT_EQ(label("caption"), "40 of 83 events matching the filter");

    startDrop(sample());  // The window closes while this loads.
}

}  // namespace
}  // namespace tracelane::test
