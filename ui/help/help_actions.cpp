#include "ui/help/help_actions.h"

#include "ui/help/manual.h"
#include "ui/help/shortcut_sheet.h"
#include "ui/shell/shell.h"
#include "ui/widgets/controls.h"

#include <QCoreApplication>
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
    add("manual", QObject::tr("&Manual"), Qt::Key_F1, [&window] { showManual(window, "window.md"); });
    add("walkthrough", QObject::tr("&Walkthrough"), {}, [&window] { showManual(window, "walkthrough.md"); });
    add("shortcuts", QObject::tr("&Keys and Gestures"), Qt::Key_Question,
        [&window] { (new ShortcutSheet(window))->open(); });
    add("about", QObject::tr("&About Tracelane"), {}, [&window] { showVersion(window); });
}

}  // namespace tracelane::ui
