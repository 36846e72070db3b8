#pragma once

#include "core/document/report/report.h"
#include "ui/shell/shell.h"

namespace tracelane::ui {

// File > Export report.
void addReportAction(Shell& window);

// Asks where to, and writes in the background for as long as `parent` lives. `tell` hears how it goes.
void exportReport(QWidget* parent, ReportRequest request, std::function<void(const QString&, Shell::Tone)> tell);

}  // namespace tracelane::ui
