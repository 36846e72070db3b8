#include "ui/cache/cache_feature.h"
#include "ui/compare/compare_feature.h"
#include "ui/record/record_feature.h"
#include "ui/report/report_feature.h"
#include "ui/rules/rules_feature.h"
#include "ui/sql/sql_page.h"
#include "ui/thresholds/thresholds_feature.h"
#include "ui/window/main_window.h"
#include "ui/workspace/workspace_feature.h"

namespace tracelane::ui {

// A line for each feature. Each adds its own actions, and the window owns whatever it keeps.
void addFeatures(Shell& window)
{
    new WorkspaceFeature(window);  // Before the rules, whose text a workspace may hold.
    new RulesFeature(window);
    addThresholdsAction(window);
    new RecordFeature(window);
    new SqlPage(window);
    addCompareActions(window);
    addReportAction(window);
    addCacheAction(window);
}

}  // namespace tracelane::ui
