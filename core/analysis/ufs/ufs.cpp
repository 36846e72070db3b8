#include "core/analysis/common/pause.h"
#include "core/analysis/device/io_findings.h"
#include "core/analysis/ufs/ufs_activity.h"
#include "core/analysis/ufs/ufs_commands.h"
#include "core/analysis/ufs/ufs_details.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

// What fails in a recovery is told by that recovery's finding.
template <typename Activities>
void addFailedActivities(Failures& failures, Context& context)
{
    const auto& activities = context.get<Activities>();
    const auto isInRecovery = [&recoveries = context.get<UfsCommands>().log.recoveries](TimeRange range) {
        const auto next =
            std::ranges::partition_point(recoveries, [&](const IoRecovery& of) { return of.range.end < range.start; });
        return next != recoveries.end() && next->range.overlaps(range);
    };
    for (Row row = 0; row < activities.rows.size(); ++row) {
        if (activities.rows[row].failed && !isInRecovery(activities.rows[row].range))
            failures.add(
                {context.table(Activities::tableName).get(), row},
                fmt::format("The UFS driver's \"{}\" failed", activities.names[activities.rows[row].name].label), "");
    }
}

void addDriverErrors(Context& context, std::vector<Finding>& findings)
{
    Failures failures;
    addFailedActivities<UfsPower>(failures, context);
    addFailedActivities<UfsManagement>(failures, context);
    failures.report(findings, "driver_error", FindingRank::Note);
}

template <typename Activities>
void addUfsResumes(Context& context, std::vector<Pause>& pauses)
{
    const auto& activities = context.get<Activities>();
    for (Row row = 0; row < activities.rows.size(); ++row) {
        if (const UfsActivity& activity = activities.rows[row]; activity.wakes && activity.isTimed) {
            pauses.push_back({.kind = PauseKind::Resume,
                              .range = activity.range,
                              .begin = activity.begin,
                              .end = activity.end,
                              .log = UfsCommands::tableName,
                              .label = "a hibern8 exit or a resume",
                              .item = {context.table(Activities::tableName).get(), row}});
        }
    }
}

template <typename Activities>
Item findUfsActivity(Context& context, EventIndex event)
{
    const Row row = context.get<Activities>().rowOf(event);
    return row == noRow ? Item{} : Item{context.table(Activities::tableName).get(), row};
}

void offerUfsActivities(Offers& offered)
{
    offered.tables.push_back({.name = std::string(UfsPower::tableName),
                              .title = "UFS power",
                              .help = "A row for each power state or transition of a UFS host, link or device",
                              .whyEmpty = "Record ufs:*. Hibern8 that the controller enters by itself leaves no event.",
                              .make = [](Context& context) { return context.get<UfsPower>().makeTable("state"); }});
    offered.tables.push_back(
        {.name = std::string(UfsManagement::tableName),
         .title = "UFS management",
         .help = "A row for each query, task management request and UIC command",
         .whyEmpty = "Record ufs:ufshcd_upiu and ufs:ufshcd_uic_command.",
         .make = [](Context& context) { return context.get<UfsManagement>().makeTable("request"); }});
    offered.lanes.emplace_back(makeUfsPowerLanes);
    offered.pauses.insert(offered.pauses.end(), {addUfsResumes<UfsPower>, addUfsResumes<UfsManagement>});
    offered.findings.emplace_back(addDriverErrors);
    offered.owners.insert(offered.owners.end(), {findUfsActivity<UfsPower>, findUfsActivity<UfsManagement>});
}

}  // namespace

void ufs(Offers& offered)
{
    offerDeviceLog<UfsCommands>(offered,
                                {.id = "ufs",
                                 .title = "UFS",
                                 .noun = "command",
                                 .device = "UFS host",
                                 .record = "Record ufs:ufshcd_command, and ufs:ufshcd_upiu for the LUN and the status.",
                                 .makeTable = makeUfsCommandTable});
    offered.details.emplace_back(describeUfsItem);
    offerUfsActivities(offered);
}

}  // namespace tracelane
