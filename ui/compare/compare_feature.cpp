#include "ui/compare/compare_feature.h"

#include "ui/compare/compare_window.h"
#include "ui/compare/ranges_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

namespace tracelane::ui {
namespace {

CompareWindow& showComparison(Shell& window)
{
    auto* comparison = new CompareWindow(window.session().peekState(), &window);
    comparison->show();
    return *comparison;
}

void compareRanges(Shell& window)
{
    auto* dialog = new RangesDialog(window.session(), &window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, &window,
                     [&window, dialog, recording = window.session().presentation()] {
                         showComparison(window).setSides(
                             {ComparedSide{recording, *dialog->range(0)}, {recording, *dialog->range(1)}});
                     });
    dialog->open();
}

}  // namespace

void addCompareActions(Shell& window)
{
    const auto choose = [&window] {
        askToOpen(&window, QObject::tr("Compare with"), {},
                  [&window](const std::filesystem::path& path) { compareWith(window, path); });
    };
    for (QAction* action : {makeAction(&window, "compareRecording", QObject::tr("&Compare with Another Recording…"),
                                       QKeySequence("Ctrl+Shift+O"), choose),
                            makeAction(&window, "compareRanges", QObject::tr("Compare &Two Ranges…"), {},
                                       [&window] { compareRanges(window); })})
        window.addMenuAction(Shell::Menu::Analyse, action);
}

void compareWith(Shell& window, const std::filesystem::path& after)
{
    if (!window.session().presentation())
        return;
    CompareWindow& comparison = showComparison(window);
    QObject::connect(&comparison, &CompareWindow::loadFailed, &window, [&window, &comparison](const QString& message) {
        comparison.close();
        window.showMessage(message, Shell::Tone::Failure);
    });
    comparison.load({window.session().presentation()}, after);
}

}  // namespace tracelane::ui
