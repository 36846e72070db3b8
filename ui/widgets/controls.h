#pragma once

#include <QAction>
#include <QPixmap>
#include <filesystem>

class QAbstractItemView;
class QBoxLayout;
class QFontMetrics;
class QInputDialog;
class QLabel;
class QMenu;
class QToolButton;

// The small parts that every panel is made of.
namespace tracelane::ui {

// Labels that never read their text as markup. A quiet one is greyed.
[[nodiscard]] QLabel* makeLabel(const QString& text = {});
[[nodiscard]] QLabel* makeQuietLabel(const QString& text = {});
void makeBold(QLabel& label);

[[nodiscard]] QToolButton* makeFlatButton(const QString& name, const QString& text);

// A menu that is filled each time it opens, and a flat button with one.
[[nodiscard]] QMenu* makeFilledMenu(QWidget* parent, std::function<void(QMenu&)> fill);
[[nodiscard]] QToolButton* makeMenuButton(const QString& name, const QString& text, std::function<void(QMenu&)> fill);

// A context menu that deletes itself. It is opened with popup(), so that no event loop nests inside a view.
[[nodiscard]] QMenu* makeContextMenu(QWidget* parent);

// Stacks widgets with no margins.
QBoxLayout* stackVertically(QWidget* parent, std::initializer_list<QWidget*> widgets);

// Gives the lines of a tree or a list the height of a table's.
void padRows(QAbstractItemView& view);

[[nodiscard]] QPixmap swatch(const QColor& color);

// Plain text as a tooltip that wraps.
[[nodiscard]] QString plainToolTip(const QString& text);

[[nodiscard]] std::filesystem::path toPath(const QString& text);
[[nodiscard]] QString fromPath(const std::filesystem::path& path);

[[nodiscard]] QString withoutMnemonic(QString text);  // A menu entry as it reads.
[[nodiscard]] QString pathMenuText(const QString& path, const QFontMetrics& metrics);

// Shows a window that may already be open behind others.
void bringUp(QWidget& window);

// Asks for a line of text, in a dialog that returns at once and deletes itself.
QInputDialog* askForLine(QWidget& parent, const QString& title, const QString& label, const QString& text,
                         const std::function<void(const QString&)>& accept);

[[nodiscard]] QAction* makeSeparator(QObject* owner);

template <typename Owner, typename Slot>
QAction* makeAction(Owner* owner, const QString& name, const QString& text, const QKeySequence& shortcut, Slot slot)
{
    auto* action = new QAction(text, owner);
    action->setObjectName(name);
    action->setShortcut(shortcut);
    QObject::connect(action, &QAction::triggered, owner, std::move(slot));
    return action;
}

}  // namespace tracelane::ui
