#include "ui/workspace/workspace_feature.h"

#include "core/analysis/rules/rule_files.h"
#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

#include <QInputDialog>

namespace tracelane::ui {
namespace {

QString workspaceFileFilter()
{
    return WorkspaceFeature::tr("Workspaces (*%1)").arg(qString(workspaceExtension));
}

QString shortName(const std::filesystem::path& path)
{
    return plainText(pathText(path.filename()));
}

}  // namespace

WorkspaceFeature::WorkspaceFeature(Shell& window) : QObject(&window), window_(window)
{
    using Menu = Shell::Menu;
    window.addMenuAction(Menu::File,
                         makeAction(this, "saveWorkspace", tr("&Save workspace"), QKeySequence::Save, [this] {
                             if (current_)
                                 save(*current_);
                             else
                                 saveAs();
                         }));
    window.addMenuAction(Menu::File, makeAction(this, "saveWorkspaceAs", tr("Save workspace &as…"),
                                                Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { saveAs(); }));
    window.addMenuAction(Menu::File, makeAction(this, "applyLayout", tr("Apply a workspace's la&yout…"), {}, [this] {
                             askToOpen(&window_, tr("Apply a workspace's layout"), workspaceFileFilter(),
                                       [this](const std::filesystem::path& file) { applyLayout(file); });
                         }));
    window.addMenuAction(Menu::Edit, makeAction(this, "editNotes", tr("&Notes…"), {}, [this] { editNotes(); }));
    window.addFileHandler([this](const std::filesystem::path& path) {
        const bool isOurs = isWorkspaceFile(path);
        if (isOurs)
            open(path);
        return isOurs;
    });
    connect(&window, &Shell::opened, this, &WorkspaceFeature::finishOpening);
    connect(&window, &Shell::openFailed, this, [this] { opening_.reset(); });
}

void WorkspaceFeature::open(const std::filesystem::path& file)
{
    window_.reportingErrors([&] {
        Workspace workspace = loadWorkspace(file);
        const std::filesystem::path recording = locateTrace(file, workspace);
        workspace.state.rules = withRules(window_.session().peekState().rules, workspace.state.rules);
        window_.open({.path = recording, .state = workspace.state});
        opening_ = {std::filesystem::absolute(file), recording, workspace.fingerprint};
    });
}

void WorkspaceFeature::finishOpening()
{
    std::optional<Opening> opened = std::exchange(opening_, std::nullopt);
    Session& session = window_.session();
    // A recording that is opened afresh has none of the saved work, and must not be saved over it unasked.
    current_.reset();
    if (!opened || opened->recording != window_.currentPath())
        return;
    if (opened->fingerprint == traceFingerprint(session.presentation()->document->trace())) {
        current_ = opened->file;
        return;
    }
    session.setState(withLayout({.view = session.homeView()}, session.state()));
    window_.showMessage(
        tr("%1 is not the recording that %2 was saved with. The layout and rules are applied, but not the view, "
           "bookmarks and notes.")
            .arg(shortName(opened->recording), shortName(opened->file)),
        Shell::Tone::Warning);
}

void WorkspaceFeature::save(const std::filesystem::path& file)
{
    const PresentationPtr& presentation = window_.session().presentation();
    if (!presentation)
        return;
    window_.reportingErrors([&] {
        if (window_.currentPath() == "-")
            throw Error(pathText(file), "a recording from standard input cannot be found again",
                        "Save the recording to a file and open that");
        const Trace& trace = presentation->document->trace();
        saveWorkspace(file, window_.currentPath(), trace, window_.session().state());
        window_.showMessage(tr("Saved %1.").arg(shortName(file)));
        current_ = file;
    });
}

void WorkspaceFeature::saveAs()
{
    askToSave(&window_, tr("Save workspace"), workspaceFileFilter(),
              current_.value_or(window_.currentPath().replace_extension(workspaceExtension)),
              [this](const std::filesystem::path& file) { save(file); });
}

void WorkspaceFeature::applyLayout(const std::filesystem::path& file)
{
    window_.reportingErrors(
        [&] { window_.session().setState(withLayout(window_.session().state(), loadWorkspace(file).state)); });
}

void WorkspaceFeature::editNotes()
{
    auto* dialog = new QInputDialog(&window_);
    dialog->setObjectName("notes");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Notes"));
    dialog->setLabelText(tr("Notes are saved in the workspace and shown in the report."));
    dialog->setOption(QInputDialog::UsePlainTextEditForTextInput);
    dialog->setTextValue(qString(window_.session().peekState().notes));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& text) {
        window_.session().changeState([&](ViewState& state) { state.notes = text.toStdString(); });
    });
    dialog->resize(560, 340);
    dialog->open();
}

}  // namespace tracelane::ui
