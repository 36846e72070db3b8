#pragma once

#include "core/document/workspace.h"
#include "ui/shell/shell.h"

namespace tracelane::ui {

// Saves, opens and applies workspaces, and edits the notes that they hold.
class WorkspaceFeature : public QObject {
    Q_OBJECT

public:
    explicit WorkspaceFeature(Shell& window);

private:
    struct Opening {
        std::filesystem::path file;
        std::filesystem::path recording;
        std::string fingerprint;
    };

    void open(const std::filesystem::path& file);
    void finishOpening();
    void save(const std::filesystem::path& file);
    void saveAs();
    void applyLayout(const std::filesystem::path& file);
    void editNotes();

    Shell& window_;
    std::optional<Opening> opening_;
    std::optional<std::filesystem::path> current_;  // What Save writes to, for as long as that recording is open.
};

}  // namespace tracelane::ui
