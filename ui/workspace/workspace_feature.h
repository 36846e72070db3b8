#pragma once

#include "core/document/workspace.h"
#include "ui/shell/shell.h"

namespace tracelane::ui {

// Saves, opens and applies workspaces, edits the notes that they hold, and asks before unsaved ones are dropped.
class WorkspaceFeature : public QObject {
    Q_OBJECT

public:
    explicit WorkspaceFeature(Shell& window);

private:
    struct Opening {
        std::filesystem::path file;
        std::filesystem::path recording;
        Workspace workspace;
    };

    void open(const std::filesystem::path& file);
    void finishOpening();
    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    void write(const std::filesystem::path& file, const std::function<void()>& then);
    void askBeforeLeaving(const std::function<void()>& proceed);
    void applyLayout(const std::filesystem::path& file);
    void editNotes();

    Shell& window_;
    std::optional<Opening> opening_;
    std::optional<std::filesystem::path> current_;  // What Save writes to, for as long as that recording is open.
    Workspace saved_;                               // What that file held when it was last read or written.
    bool isLeaving_ = false;                        // The user has just agreed to leave.
    bool hasLeft_ = false;                          // What opens next is no reload.
};

}  // namespace tracelane::ui
