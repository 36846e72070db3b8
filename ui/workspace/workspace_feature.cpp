#include "ui/workspace/workspace_feature.h"

#include "core/analysis/rules/rule_files.h"
#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

#include <QInputDialog>
#include <QMessageBox>
#include <QScopedValueRollback>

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
    window.addMenuAction(
        Menu::File, makeAction(this, "saveWorkspace", tr("&Save Workspace"), QKeySequence::Save, [this] { save(); }));
    window.addMenuAction(Menu::File, makeAction(this, "saveWorkspaceAs", tr("Save Workspace &As…"),
                                                Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { saveAs(); }));
    window.addMenuAction(Menu::File, makeAction(this, "applyLayout", tr("Apply a Workspace's La&yout…"), {}, [this] {
                             askToOpen(&window_, tr("Apply a workspace's layout"), workspaceFileFilter(),
                                       [this](const std::filesystem::path& file) { applyLayout(file); });
                         }));
    window.addMenuAction(Menu::Edit, makeAction(this, "editNotes", tr("&Notes…"), {}, [this] { editNotes(); }));
    window.addFileHandler([this](const std::filesystem::path& path) {
        const bool isOurs = isWorkspaceFile(path);
        if (isOurs)
            askBeforeLeaving([this, path] { open(path); });
        return isOurs;
    });
    window.setLeaveGuard([this](const std::function<void()>& proceed) { askBeforeLeaving(proceed); });
    connect(&window, &Shell::opened, this, &WorkspaceFeature::finishOpening);
    connect(&window, &Shell::openFailed, this, [this] {
        opening_.reset();
        hasLeft_ = false;
    });
}

void WorkspaceFeature::open(const std::filesystem::path& file)
{
    window_.reportingErrors([&] {
        const Workspace workspace = loadWorkspace(file);
        const std::filesystem::path recording = locateTrace(file, workspace);
        ViewState state = workspace.state;
        state.rules = withRules(window_.session().peekState().rules, state.rules);
        window_.open({.path = recording, .state = state});
        opening_ = {std::filesystem::absolute(file), recording, workspace};
    });
}

void WorkspaceFeature::finishOpening()
{
    if (!std::exchange(hasLeft_, false))
        return;
    std::optional<Opening> opened = std::exchange(opening_, std::nullopt);
    Session& session = window_.session();
    // A recording that is opened afresh has none of the saved work, and must not be saved over it unasked.
    current_.reset();
    saved_ = {};
    if (!opened || opened->recording != window_.currentPath())
        return;
    if (opened->workspace.fingerprint == traceFingerprint(session.presentation()->document->trace())) {
        current_ = opened->file;
        saved_ = opened->workspace;
        return;
    }
    session.setState(withLayout({.view = session.homeView()}, session.state()));
    window_.showMessage(
        tr("%1 is not the recording that %2 was saved with. The layout and rules are applied, but not the view, "
           "bookmarks and notes.")
            .arg(shortName(opened->recording), shortName(opened->file)),
        Shell::Tone::Warning);
}

void WorkspaceFeature::save(const std::function<void()>& then)
{
    if (current_)
        write(std::filesystem::path(*current_), then);
    else
        saveAs(then);
}

void WorkspaceFeature::saveAs(const std::function<void()>& then)
{
    askToSave(&window_, tr("Save workspace"), workspaceFileFilter(),
              current_.value_or(window_.currentPath().replace_extension(workspaceExtension)),
              [this, then](const std::filesystem::path& file) { write(file, then); });
}

// Another window may have saved to the file since this one read it, and what it added must stay.
void WorkspaceFeature::write(const std::filesystem::path& file, const std::function<void()>& then)
{
    Session& session = window_.session();
    if (!session.presentation())
        return;
    window_.reportingErrors([&] {
        if (window_.currentPath() == "-")
            throw Error(pathText(file), "a recording from standard input cannot be found again",
                        "Save the recording to a file and open that");
        const Trace& trace = session.presentation()->document->trace();
        std::error_code absent;
        const bool isCurrent = current_ && std::filesystem::equivalent(file, *current_, absent);
        ViewState state = session.state();
        if (const std::optional<Workspace> there = workspaceToReplace(file)) {
            if (there->fingerprint == (isCurrent ? saved_.fingerprint : traceFingerprint(trace)))
                state = withTheirChanges(state, isCurrent ? saved_.state : ViewState(), there->state);
            else if (isCurrent)
                throw Error(pathText(file), "it now holds the work on another recording", "Save under another name");
        }
        saveWorkspace(file, window_.currentPath(), trace, state);
        const bool hasGained = annotationsDiffer(state, session.peekState());
        session.setState(state);
        current_ = file;
        saved_ = {.fingerprint = traceFingerprint(trace), .state = std::move(state)};
        window_.showMessage(
            (hasGained ? tr("Saved %1. Another window had saved notes or bookmarks there, and those are kept too.")
                       : tr("Saved %1."))
                .arg(shortName(file)));
        if (then)
            then();
    });
}

void WorkspaceFeature::askBeforeLeaving(const std::function<void()>& proceed)
{
    const auto leave = [this, proceed] {
        const QScopedValueRollback leaving(isLeaving_, true);
        hasLeft_ = true;
        proceed();
    };
    const ViewState& state = window_.session().peekState();
    if (isLeaving_ || window_.currentPath().empty() || !annotationsDiffer(state, saved_.state) ||
        !annotationsDiffer(state, {})) {
        leave();
        return;
    }
    auto* question = new QMessageBox(
        QMessageBox::NoIcon, tr("Unsaved work"),
        tr("Your notes, bookmarks or markers on %1 are not saved.").arg(shortName(window_.currentPath())),
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question->setObjectName("unsavedWork");
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question, &QDialog::finished, this, [this, leave](int answer) {
        if (answer == QMessageBox::Save)
            save(leave);
        else if (answer == QMessageBox::Discard)
            leave();
    });
    question->open();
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
