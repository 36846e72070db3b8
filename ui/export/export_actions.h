#pragma once

#include "ui/export/export_plan.h"

#include <QObject>

namespace tracelane::ui {

class ExportDialog;
class LatestJob;
class Shell;
class TableTabs;

// Writes rows and lanes to a file, and rows to the clipboard, in the background.
class ExportActions : public QObject {
    Q_OBJECT

public:
    ExportActions(Shell& window, TableTabs& tables);

private:
    void ask(const std::string& tableName);
    void askForFile(const ExportDialog& choices);
    void write(const ExportPlan& plan, const ExportOptions& options, const std::filesystem::path& target,
               const std::filesystem::path& recording);
    void copy(const RowList& rows, const std::vector<Column>& columns);

    Shell& window_;
    LatestJob* fileJob_;
    LatestJob* copyJob_;
};

}  // namespace tracelane::ui
