#include "ui/help/help_actions.h"

#include "ui/help/manual.h"
#include "ui/help/shortcut_sheet.h"
#include "ui/shell/shell.h"
#include "ui/widgets/controls.h"

#include <QApplication>
#include <QFile>
#include <QMessageBox>

namespace tracelane::ui {
namespace {

void showManual(Shell& window, const QString& page)
{
    auto* manual = window.findChild<Manual*>();
    if (!manual)
        manual = new Manual(&window);
    manual->showPage(page);
    bringUp(*manual);
}

// The page that is named as the panel with the focus is, such as timeline.md.
QString pageForFocus()
{
    for (const QWidget* panel = QApplication::focusWidget(); panel; panel = panel->parentWidget()) {
        if (QFile::exists(":/manual/docs/" + panel->objectName() + ".md"))
            return panel->objectName() + ".md";
    }
    return QStringLiteral("window.md");
}

void showVersion(Shell& window)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, QObject::tr("About Tracelane"),
                                QObject::tr("Tracelane %1\nA viewer for kernel tracepoint recordings.\n\n"
                                            "Free software under the GNU GPL, version 3. Uses Qt %2.")
                                    .arg(QCoreApplication::applicationVersion(), qVersion()),
                                QMessageBox::Close, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

}  // namespace

void addHelpActions(Shell& window)
{
    const auto add = [&](const char* name, const QString& text, const QKeySequence& keys, auto slot) {
        window.addMenuAction(Shell::Menu::Help, makeAction(&window, name, text, keys, slot), false);
    };
    add("manual", QObject::tr("&Manual"), Qt::Key_F1, [&window] { showManual(window, pageForFocus()); });
    add("recipes", QObject::tr("Six &Recipes"), {}, [&window] { showManual(window, "recipes.md"); });
    add("shortcuts", QObject::tr("&Keys and Gestures"), Qt::Key_Question,
        [&window] { (new ShortcutSheet(window))->open(); });
    add("about", QObject::tr("&About Tracelane"), {}, [&window] { showVersion(window); });
}

}  // namespace tracelane::ui
