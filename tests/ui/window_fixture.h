#pragma once

#include "tests/support/files.h"
#include "ui/session/settle.h"
#include "ui/window/main_window.h"

#include <QAbstractItemView>
#include <QMenu>
#include <QTest>
#include <gmock/gmock.h>

namespace tracelane::test {

using ui::settle;

// A real main window, shown and active, and what a user does to it. Each gesture waits for the work that it starts.
class WindowTest : public testing::Test {
protected:
    WindowTest();

    [[nodiscard]] static std::filesystem::path sample();
    [[nodiscard]] ui::Session& session() { return window.session(); }
    [[nodiscard]] const Table& table(const std::string& name) { return *session().presentation()->tables.at(name); }

    void startDrop(const std::filesystem::path& file);  // Does not wait.
    void drop(const std::filesystem::path& file);

    // A widget or an action by its object name; of several widgets, the one that is visible. Throws if there is none.
    template <typename T = QWidget>
    [[nodiscard]] T& find(const QString& name = {}, const QObject* within = nullptr)
    {
        const QList<T*> all = (within ? within : &window)->findChildren<T*>(name);
        if (all.isEmpty())
            throw std::runtime_error("the window has no " + name.toStdString());
        const auto visible = std::ranges::find_if(all, [](T* one) {
            const auto* widget = qobject_cast<QWidget*>(one);
            return widget && widget->isVisible();
        });
        return visible == all.end() ? *all.first() : **visible;
    }

    void trigger(const QString& actionName);
    void press(const QKeySequence& keys);  // Goes to the widget with the focus, as do typed keys.
    void type(const QString& text);
    void click(const QString& widgetName);
    static void click(QWidget& widget, QPoint point = {}, Qt::KeyboardModifiers modifiers = {});
    static void clickCell(QAbstractItemView& view, const QModelIndex& cell, Qt::KeyboardModifiers modifiers = {});
    static void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {});

    // Opens a context menu, and clicks the open menu's entry with this object name or text.
    static void rightClick(QWidget& widget, QPoint point);
    static void choose(const QString& entry);

    void chooseFile(const std::filesystem::path& file, bool waits = true);  // In the file dialog that is open.
    void activate();                                                        // As a window manager does after a dialog.

    TemporaryFolder folder;
    QStringList messages;
    ui::MainWindow window;
};

}  // namespace tracelane::test

QT_BEGIN_NAMESPACE
inline void PrintTo(const QString& text, std::ostream* out)  // NOLINT(readability-identifier-naming)
{
    *out << '"' << text.toStdString() << '"';
}
QT_END_NAMESPACE
