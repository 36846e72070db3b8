#pragma once

#include "core/export/table_export.h"
#include "ui/models/row_request.h"

namespace tracelane::ui {

// Which part of a table, or of the lanes, is exported.
struct ExportScope {
    bool selected = false;
    bool filtered = false;
    bool inView = false;  // The view stands for the selection.
    bool inMark = false;  // The current burst does.
};

// One export, taken from the session on the UI thread so that a job can count it or write it.
struct ExportPlan {
    PresentationPtr presentation;
    std::function<std::size_t(const Job&)> count;  // Rows, or lanes.
    std::function<std::size_t(ExportOptions, Output&, const Job&)> write;
    std::string noun;
};

// With a layout, the table's columns, order and groups are as shown.
[[nodiscard]] ExportPlan planRows(const Session& session, const std::string& tableName, ExportScope scope,
                                  const std::optional<TableLayout>& layout);
[[nodiscard]] ExportPlan planLanes(const Session& session, ExportScope scope);

// The burst that is the current item, if it is in view; else null.
[[nodiscard]] const Mark* currentMark(const Session& session);

void writeRows(const RowList& list, ExportOptions options, Output& output, const Job& job);

}  // namespace tracelane::ui
