#include "core/analysis/device/bursts.h"
#include "core/analysis/device/io_lanes.h"
#include "core/analysis/device/io_summary.h"
#include "core/analysis/ufs/ufs_activity.h"
#include "core/analysis/ufs/ufs_commands.h"
#include "core/analysis/ufs/ufs_details.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr const char* recordUfsCommands = "Record ufs:ufshcd_command, and ufs:ufshcd_upiu for the LUN and the status.";

Table makeUfsSummary(Context& context, const RowSet& commands)
{
    return summariseIo(context.get<UfsRuns>(), commands, context.pickedTime, context.job);
}

Table makeUfsBursts(Context& context)
{
    const IoLog& log = context.get<UfsCommands>().log;
    return makeBurstTable(context.get<UfsRuns>(), [&log](Row row) { return log.rows[row].start; }, context.job);
}

std::vector<Lane> makeUfsLanes(Context& context)
{
    const auto& commands = context.get<UfsCommands>();
    const IoLog& log = commands.log;
    // The window shows these columns next, and must not be the one to compute them.
    static_cast<void>(commands.timings(context.job));

    std::vector<Lane> lanes;
    for (std::size_t host = 0; host < std::min(log.devices.size(), deviceLaneLimit); ++host) {
        const std::string group = log.devices.size() == 1 ? "UFS" : "UFS " + printable(log.devices[host].name);
        const IoLaneStyle style{.id = fmt::format("ufs/{}", host),
                                .group = group,
                                .extraGroup = group + " rates and addresses",
                                .spansTitle = "Commands"};
        addIoLanes(lanes, log, host, context.table(UfsCommands::tableName), style, context.job);
    }
    return lanes;
}

Item findUfsCommand(Context& context, EventIndex event)
{
    const Trace& trace = context.trace;
    const auto& commands = context.get<UfsCommands>();
    if (commands.fields.type && isOfType(trace, event, commands.upiuFields.type))
        event = commands.commandOf(event);
    if (event == noEvent || !isOfType(trace, event, commands.rowType()))
        return {};
    const Row row = commands.log.rowOf(event);
    return row == noRow ? Item{} : Item{context.table(UfsCommands::tableName).get(), row};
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
    offered.owners.insert(offered.owners.end(), {findUfsActivity<UfsPower>, findUfsActivity<UfsManagement>});
}

}  // namespace

void ufs(Offers& offered)
{
    offered.tables.push_back({.name = std::string(UfsCommands::tableName),
                              .title = "UFS commands",
                              .help = "A row for each SCSI command, by send time",
                              .whyEmpty = recordUfsCommands,
                              .make = makeUfsCommandTable});
    offered.tables.push_back({.name = "ufs-bursts",
                              .title = "Bursts",
                              .help = "A row for each run of UFS commands between idle gaps",
                              .whyEmpty = fmt::format("A burst takes at least {} reads, writes or unmaps with no idle "
                                                      "gap between them. {}",
                                                      IoRun::burstMinimum, recordUfsCommands),
                              .make = makeUfsBursts});
    offered.tables.push_back({.name = "ufs-summary",
                              .title = "UFS summary",
                              .help = "A row for each UFS host and command name",
                              .whyEmpty = recordUfsCommands,
                              .source = std::string(UfsCommands::tableName),
                              .summarise = makeUfsSummary});
    offered.lanes.emplace_back(makeUfsLanes);
    offered.marks.emplace_back([](Context& context) { return makeBurstMarks(*context.table("ufs-bursts")); });
    offered.owners.emplace_back(findUfsCommand);
    offered.details.emplace_back(describeUfsItem);
    offerUfsActivities(offered);
}

}  // namespace tracelane
