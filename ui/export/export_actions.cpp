#include "ui/export/export_actions.h"

#include "ui/export/export_dialog.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/session/settings.h"
#include "ui/shell/shell.h"
#include "ui/tables/table_page.h"
#include "ui/tables/table_tabs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

#include <QClipboard>
#include <QGuiApplication>

namespace tracelane::ui {

ExportActions::ExportActions(Shell& window, TableTabs& tables)
    : QObject(&window), window_(window), fileJob_(new LatestJob(this)), copyJob_(new LatestJob(this))
{
    QAction* rows = makeAction(this, "exportRows", tr("&Events or a Table…"), QKeySequence("Ctrl+E"),
                               [this, &tables] { ask(tables.currentPage().tableName()); });
    rows->setToolTip(tr("Export events or a table as CSV, JSON lines or text"));
    window.addMenuAction(Shell::Menu::Export, rows);
    window.addMenuAction(Shell::Menu::Export,
                         makeAction(this, "exportLanes", tr("&Lanes as Chrome Trace JSON…"), {}, [this] { ask({}); }));

    window.addProgress(*fileJob_, tr("Exporting"), "cancelExport", [this] { fileJob_->cancel(); });
    window.addProgress(*copyJob_, tr("Copying"), "cancelCopy", [this] { copyJob_->cancel(); });
    for (const LatestJob* job : {fileJob_, copyJob_}) {
        connect(job, &LatestJob::failed, this,
                [this](const QString& message) { window_.showMessage(message, Shell::Tone::Failure); });
    }
    connect(&tables, &TableTabs::copyRequested, this, &ExportActions::copy);
}

void ExportActions::ask(const std::string& tableName)
{
    if (fileJob_->isRunning()) {
        window_.showMessage(tr("An export is still being written. Wait for it, or cancel it."));
        return;
    }
    auto* dialog = new ExportDialog(window_.session(), tableName, &window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { askForFile(*dialog); });
    dialog->open();
}

void ExportActions::askForFile(const ExportDialog& choices)
{
    const std::filesystem::path recording = window_.currentPath();
    const QString stem = recording == "-" ? QString("trace") : fromPath(recording.stem());
    askToSave(&window_, tr("Export to"), {},
              toPath(Settings().exportFolder()) / toPath(stem + '-' + choices.fileEnding()),
              [this, plan = choices.plan(), options = choices.options(), recording](const std::filesystem::path& path) {
                  Settings().setExportFolder(fromPath(path.parent_path()));
                  write(plan, options, path, recording);
              });
}

void ExportActions::write(const ExportPlan& plan, const ExportOptions& options, const std::filesystem::path& target,
                          const std::filesystem::path& recording)
{
    fileJob_->start(
        [plan, options, target, recording](const Job& job) {
            FileOutput output(target, {&recording, 1});
            const std::size_t count = plan.write(options, output, job);
            job.checkStop();
            output.commit();
            return count;
        },
        [this, noun = plan.noun, target](std::size_t count) {
            window_.showMessage(tr("Wrote %1 to %2.").arg(countText(count, noun), plainText(pathText(target))));
        });
}

void ExportActions::copy(const RowList& rows, const std::vector<Column>& columns)
{
    constexpr std::size_t mostRows = 1'000'000;  // About what a spreadsheet holds.
    const QString amount = countText(rows.size(), "row");
    if (rows.size() > mostRows) {
        window_.showMessage(tr("%1 are too many for the clipboard. Export them instead.").arg(amount),
                            Shell::Tone::Warning);
        return;
    }
    copyJob_->start(
        [rows, columns](const Job& job) {
            StringOutput output;
            writeRows(rows, {.format = ExportFormat::Tsv, .columns = columns}, output, job);
            return qString(output.text);
        },
        [this, amount](const QString& text) {
            QGuiApplication::clipboard()->setText(text);
            window_.showMessage(tr("Copied %1.").arg(amount));
        });
}

}  // namespace tracelane::ui
