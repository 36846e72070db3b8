#pragma once

#include <QFileDialog>
#include <filesystem>

// File dialogs that return at once and delete themselves. `use` is not called if one is cancelled.
namespace tracelane::ui {

using FileUse = std::function<void(const std::filesystem::path&)>;

// Starts beside the latest recording. `kind` is as "Rule files (*.toml)", or empty; any file can be picked besides.
void askToOpen(QWidget* parent, const QString& title, const QString& kind, const FileUse& use,
               QFileDialog::FileMode mode = QFileDialog::ExistingFile);

// A name typed without an extension gets the suggestion's.
void askToSave(QWidget* parent, const QString& title, const QString& kind, const std::filesystem::path& suggestion,
               const FileUse& use);

}  // namespace tracelane::ui
