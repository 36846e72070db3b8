#include "ui/help/shortcut_sheet.h"

#include "ui/timeline/timeline_panel.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>
#include <QTextBrowser>

namespace tracelane::ui {
namespace {

using SheetLines = QList<std::pair<QString, QString>>;

void collectShortcuts(const QMenu& menu, SheetLines& lines)
{
    for (const QAction* action : menu.actions()) {
        if (action->menu())
            collectShortcuts(*action->menu(), lines);
        QStringList keys;
        for (const QKeySequence& key : action->shortcuts())
            keys << key.toString(QKeySequence::NativeText);
        if (!keys.isEmpty() && action->isVisible())
            lines.emplace_back(keys.mid(0, 2).join(ShortcutSheet::tr(" or ")), withoutMnemonic(action->text()));
    }
}

QString sheetHtml(const QList<std::pair<QString, SheetLines>>& sections)
{
    constexpr qsizetype columns = 3;
    qsizetype total = 0;
    for (const auto& [title, lines] : sections)
        total += lines.size() + 2;
    const QString newColumn = "<td width='33%'><table cellspacing='0' cellpadding='2'>";
    QString html = "<table width='100%' cellspacing='8'><tr>" + newColumn;
    qsizetype done = 0;
    qsizetype column = 1;
    for (const auto& [title, lines] : sections) {
        if (lines.isEmpty())
            continue;
        if (done + lines.size() / 2 > total * column / columns) {
            html += "</table></td>" + newColumn;
            ++column;
        }
        html += "<tr><td colspan='2' style='padding-top:10px'><h3>" + title.toHtmlEscaped() + "</h3></td></tr>";
        for (const auto& [keys, effect] : lines)
            html += "<tr><td style='padding-right:10px'><b>" + keys.toHtmlEscaped() + "</b></td><td>" +
                    effect.toHtmlEscaped() + "</td></tr>";
        done += lines.size() + 2;
    }
    return html + "</table></td></tr></table>";
}

}  // namespace

ShortcutSheet::ShortcutSheet(QMainWindow& window) : QDialog(&window)
{
    setWindowTitle(tr("Keys and gestures"));
    setAttribute(Qt::WA_DeleteOnClose);
    QList<std::pair<QString, SheetLines>> sections{
        {tr("Timeline"), TimelinePanel::gestures()},
        {tr("Tables"),
         {{tr("Click a heading"), tr("Sort")},
          {tr("Right click a heading"), tr("Group by the column, or make it a lane")},
          {tr("Drag a heading"), tr("Move the column")},
          {tr("Shift or Ctrl+click"), tr("Select rows")},
          {tr("Double click"), tr("Zoom to the row, or open the group")},
          {tr("Right click"), tr("Filter, plot or colour by the cell")}}}};
    for (const QAction* menu : window.menuBar()->actions())
        collectShortcuts(*menu->menu(), sections.emplace_back(withoutMnemonic(menu->text()), SheetLines()).second);

    auto* text = new QTextBrowser;
    text->setAccessibleName(windowTitle());
    text->setFrameShape(QFrame::NoFrame);
    text->setHtml(sheetHtml(sections));
    stackVertically(this, {text});
    addAction(makeAction(this, "closeSheet", {}, Qt::Key_Question, &QDialog::accept));
    resize(QSize(1240, 720).boundedTo(screen()->availableSize() * 0.95));
}

}  // namespace tracelane::ui
