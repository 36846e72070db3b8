#pragma once

#include "core/document/view_state.h"

#include <filesystem>

namespace tracelane {

inline constexpr std::string_view workspaceExtension = ".tracelane";

// A user's work on one recording, as a *.tracelane file holds it.
struct Workspace {
    std::string relativePath;  // Of the recording, from the workspace's folder.
    std::string absolutePath;
    std::string fingerprint;
    ViewState state;

    bool operator==(const Workspace&) const = default;
};

// Tells recordings apart by their events, so it survives a copy, a new name and compression. Quick for any size.
[[nodiscard]] std::string traceFingerprint(const Trace& trace);

[[nodiscard]] std::string workspaceText(const Workspace& workspace);

// Throws Error if it is damaged or from a newer version. Its filter and its rules are checked too.
[[nodiscard]] Workspace parseWorkspace(const std::string& fileName, std::string_view text);

// By content, or failing that by extension, so that a damaged one is reported as what it is.
[[nodiscard]] bool isWorkspaceFile(const std::filesystem::path& file);

// The rest throw Error.
[[nodiscard]] Workspace loadWorkspace(const std::filesystem::path& file);

// What saving to a file would replace: none if it is absent or empty.
[[nodiscard]] std::optional<Workspace> workspaceToReplace(const std::filesystem::path& file);

// Writes whole or not at all, and never over anything but a workspace that this version can read.
void saveWorkspace(const std::filesystem::path& file, const std::filesystem::path& tracePath, const Trace& trace,
                   const ViewState& state);

// Where the recording is now: moved along with the workspace, where it was, or beside the workspace.
[[nodiscard]] std::filesystem::path locateTrace(const std::filesystem::path& file, const Workspace& workspace);

// `state` with all of `layout` that suits any recording. Its view, bookmarks, markers and notes stay, and rules add up.
[[nodiscard]] ViewState withLayout(ViewState state, const ViewState& layout);

// Whether two states differ in what a user writes by hand: notes, bookmarks and markers.
[[nodiscard]] bool annotationsDiffer(const ViewState& one, const ViewState& other);

// `ours` with what `theirs` has changed since both were `base`: its notes, bookmarks and markers, and any new rules.
// Where both changed the notes, both texts stay. Where both moved a marker, theirs becomes a bookmark.
[[nodiscard]] ViewState withTheirChanges(ViewState ours, const ViewState& base, const ViewState& theirs);

}  // namespace tracelane
