#include "ui/widgets/file_dialogs.h"

#include "ui/session/settings.h"
#include "ui/widgets/controls.h"

namespace tracelane::ui {
namespace {

QFileDialog* makeFileDialog(QWidget* parent, const QString& title, const QString& folder, const QString& kind,
                            const FileUse& use)
{
    auto* dialog =
        new QFileDialog(parent, title, folder, kind.isEmpty() ? kind : kind + QObject::tr(";;All files (*)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [use](const QString& path) { use(toPath(path)); });
    return dialog;
}

}  // namespace

void askToOpen(QWidget* parent, const QString& title, const QString& kind, const FileUse& use,
               QFileDialog::FileMode mode)
{
    const QStringList recent = Settings().recentFiles();
    QFileDialog* dialog =
        makeFileDialog(parent, title, recent.isEmpty() ? QString() : QFileInfo(recent.first()).path(), kind, use);
    dialog->setFileMode(mode);
    dialog->open();
}

void askToSave(QWidget* parent, const QString& title, const QString& kind, const std::filesystem::path& suggestion,
               const FileUse& use)
{
    QFileDialog* dialog = makeFileDialog(parent, title, fromPath(suggestion.parent_path()), kind, use);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(fromPath(suggestion.extension()));
    dialog->selectFile(fromPath(suggestion.filename()));
    dialog->open();
}

}  // namespace tracelane::ui
