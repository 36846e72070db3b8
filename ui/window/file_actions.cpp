#include "ui/window/file_actions.h"

#include "ui/session/plain_text.h"
#include "ui/session/settings.h"
#include "ui/shell/shell.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/window/loader.h"
#include "ui/window/welcome_page.h"

#include <QInputDialog>
#include <QMenu>

namespace tracelane::ui {

FileActions::FileActions(Shell& window, Loader& loader, Banner& offers, QMenu& menu)
    : QObject(&window), window_(window), loader_(loader), offers_(offers)
{
    const auto add = [&](QAction* action) { window.addMenuAction(Shell::Menu::File, action); };
    menu.addAction(makeAction(this, "open", tr("&Open…"), QKeySequence::Open, &FileActions::browse));
    QMenu* recent = menu.addMenu(tr("Open &Recent"));
    recent->setObjectName("recentFiles");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(*recent); });
    menu.addAction(
        makeAction(this, "openSample", tr("Open the Sa&mple"), {}, [this] { window_.openFile(toPath(samplePath())); }));
    add(makeAction(this, "reload", tr("Re&load"), Qt::Key_F5, &FileActions::reload));

    auto* sources = new QMenu(tr("Reload &with"), &menu);
    sources->addAction(makeAction(this, "formatsFromRecording", tr("Formats from Another &Recording…"), {},
                                  [this] { chooseFormats(QFileDialog::ExistingFile); }));
    sources->addAction(makeAction(this, "formatsFromFolder", tr("Formats from a &tracefs Folder…"), {},
                                  [this] { chooseFormats(QFileDialog::Directory); }));
    sources->addAction(makeAction(this, "kallsyms", tr("Kernel Symbols from a &kallsyms File…"), {}, [this] {
        reloadWith(&OpenRequest::kallsyms, tr("Choose a copy of /proc/kallsyms"), QFileDialog::ExistingFile);
    }));
    add(sources->menuAction());
    add(makeAction(this, "close", tr("&Close"), QKeySequence("Ctrl+W"), [this] {
        window_.leaveRecording([this] {
            offers_.hide();
            loader_.close();
        });
    }));

    connect(&loader, &Loader::opened, this, &FileActions::noteOpened);
    connect(&loader, &Loader::memberNeeded, this, &FileActions::chooseMember);
    // Polled, since a watch is lost when a file is replaced and never fires on many shared folders.
    connect(&watch_, &QTimer::timeout, this, &FileActions::checkFile);
    watch_.start(500);
}

void FileActions::fillRecent(QMenu& menu)
{
    menu.clear();
    const QStringList paths = Settings().recentFiles();
    for (const QString& path : paths)
        menu.addAction(pathMenuText(path, menu.fontMetrics()), this, [this, path] { window_.openFile(toPath(path)); });
    menu.addSeparator();
    menu.addAction(tr("&Clear the List"), this, [] { Settings().clearRecentFiles(); })->setEnabled(!paths.isEmpty());
}

void FileActions::browse()
{
    askToOpen(&window_, tr("Open a recording"), {}, [this](const auto& path) { window_.openFile(path); });
}

void FileActions::reload()
{
    OpenRequest request = loader_.current();
    request.keepView = true;
    if (loader_.stamp().exists)
        window_.open(std::move(request));
    else
        window_.showMessage(tr("This recording came through a pipe, so it cannot be read again."));
}

void FileActions::reloadWith(std::filesystem::path OpenRequest::* source, const QString& title,
                             QFileDialog::FileMode mode)
{
    const auto reopen = [this, source](const std::filesystem::path& path) {
        OpenRequest request = loader_.current();
        request.keepView = true;
        request.*source = path;
        if (loader_.stamp().exists)
            window_.open(std::move(request));
        else
            reload();
    };
    askToOpen(&window_, title, {}, reopen, mode);
}

void FileActions::chooseFormats(QFileDialog::FileMode mode)
{
    const QString title = mode == QFileDialog::Directory ? tr("Choose a copy of /sys/kernel/tracing")
                                                         : tr("Choose a complete recording from the same boot");
    reloadWith(&OpenRequest::formats, title, mode);
}

void FileActions::chooseMember(const OpenRequest& request, const std::vector<std::string>& members,
                               const QString& refusal)
{
    const std::filesystem::path archive = splitMemberPath(request.path).file;
    QStringList names;
    for (const std::string& member : members)
        names.append(QString::fromStdString(member));
    auto* dialog = new QInputDialog(&window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(plainText(pathText(archive.filename())));
    dialog->setLabelText(tr("Which recording of this archive do you want to open?"));
    dialog->setOption(QInputDialog::UseListViewForComboBoxItems);
    dialog->setComboBoxItems(names);
    dialog->setOkButtonText(tr("Open"));
    connect(dialog, &QDialog::rejected, this, [this, refusal] { emit loader_.failed(refusal); });
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, archive, chosen = request](const QString& name) mutable {
                chosen.path = pathFromText(pathText(archive) + std::string(memberSeparator) + name.toStdString());
                window_.open(chosen);
            });
    dialog->open();
}

void FileActions::noteOpened()
{
    announced_ = loader_.stamp();
    if (announced_.exists && loader_.current().path != toPath(samplePath()))
        Settings().addRecentFile(fromPath(loader_.current().path));

    offers_.hide();
    const Problems& problems = window_.session().presentation()->problems;
    if (std::ranges::count(problems, problem_kind::noFormats, &Problem::kind) == 0)
        return;
    offers_.say(tr("The fields of this recording's events cannot be read, because the file lacks their formats. "
                   "Another recording "
                   "from the same boot has them, and so does a copy of /sys/kernel/tracing."),
                Tone::Warning,
                {{"pickRecording", tr("Choose a recording…"), [this] { chooseFormats(QFileDialog::ExistingFile); }},
                 {"pickFolder", tr("Choose a folder…"), [this] { chooseFormats(QFileDialog::Directory); }}});
}

void FileActions::checkFile()
{
    if (!loader_.stamp().exists || loader_.isLoading())
        return;
    const FileStamp now = FileStamp::of(loader_.current().path);
    if (std::exchange(announced_, now) == now)
        return;
    const QString name = plainText(pathText(loader_.current().path.filename()));
    const QString effect = window_.session().presentation()->document->trace().changed()
                               ? tr("The fields of its events can no longer be read.")
                               : tr("The window still shows what it held before.");
    if (!now.exists) {
        offers_.say(tr("%1 has been deleted or moved. %2").arg(name, effect), Tone::Warning);
        return;
    }
    offers_.say(tr("%1 has changed on disk. %2").arg(name, effect), Tone::Warning,
                {{"reloadChanged", tr("Reload"), [this] { reload(); }}});
}

}  // namespace tracelane::ui
