#include "core/analysis/block/block_requests.h"
#include "core/analysis/device/bursts.h"
#include "core/analysis/device/io_lanes.h"
#include "core/analysis/device/io_summary.h"
#include "core/analysis/follow/request_links.h"

#include <algorithm>

namespace tracelane {
namespace {

Table makeBlockSummary(Context& context, const RowSet& requests)
{
    return summariseIo(context.get<BlockRuns>(), requests, context.pickedTime, context.job);
}

Table makeBlockBursts(Context& context)
{
    const IoLog& log = context.get<BlockRequests>().log;
    return makeBurstTable(context.get<BlockRuns>(), [&log](Row row) { return log.rows[row].submitted(); }, context.job);
}

// Beside UFS bursts these would be the same again.
MarkSet makeBlockMarks(Context& context)
{
    const bool hasUfsBursts = context.table("ufs-bursts")->rowCount > 0;
    return hasUfsBursts ? MarkSet{.noun = "burst"} : makeBurstMarks(*context.table("block-bursts"));
}

std::vector<Lane> makeBlockLanes(Context& context)
{
    const auto& requests = context.get<BlockRequests>();
    const IoLog& log = requests.log;
    std::vector<std::uint16_t> busiestFirst;
    for (std::size_t disk = 0; disk < log.devices.size(); ++disk) {
        if (requests.devs[disk] != 0)  // Else it has only commands for logical units that are no disks.
            busiestFirst.push_back(static_cast<std::uint16_t>(disk));
    }
    std::ranges::stable_sort(busiestFirst, std::greater(), [&](auto disk) { return log.devices[disk].rows.size(); });
    busiestFirst.resize(std::min(busiestFirst.size(), deviceLaneLimit));

    std::vector<Lane> lanes;
    for (const std::uint16_t disk : busiestFirst) {
        const std::string group = "Block " + log.devices[disk].name;
        const bool isFolded = disk != busiestFirst.front() || RequestLinks(context).isOnUfs(disk);
        const IoLaneStyle style{.id = "block/" + log.devices[disk].name,
                                .group = group,
                                .extraGroup = isFolded ? group : group + " rates and addresses",
                                .spansTitle = "Requests",
                                .collapsed = isFolded};
        addIoLanes(lanes, log, disk, context.table(BlockRequests::tableName), style, context.job);
    }
    return lanes;
}

Item findBlockRequest(Context& context, EventIndex event)
{
    const auto& requests = context.get<BlockRequests>();
    if (!isOfType(context.trace, event, requests.fieldsOf(event).type))
        return {};
    Row row = requests.log.rowOf(event);
    if (row == noRow) {
        constexpr std::ptrdiff_t longestQueue = 1 << 16;
        const BigVector<Io>& rows = requests.log.rows;
        const auto later = std::ranges::lower_bound(rows, event, {}, &Io::first);
        const auto last = later + std::min(longestQueue, rows.end() - later);
        if (const auto found = std::ranges::find(later, last, event, &Io::queued); found != last)
            row = static_cast<Row>(found - rows.begin());
    }
    return row == noRow ? Item{} : Item{context.table(BlockRequests::tableName).get(), row};
}

}  // namespace

void block(Offers& offered)
{
    const std::string whyEmpty = "Record block:block_rq_issue and block:block_rq_complete, and block:block_rq_insert "
                                 "and block:block_rq_requeue for the queue time.";
    offered.tables.push_back({.name = std::string(BlockRequests::tableName),
                              .title = "Block requests",
                              .help = "A row for each block request, by issue time",
                              .whyEmpty = whyEmpty,
                              .make = makeBlockRequestTable});
    offered.tables.push_back({.name = "block-bursts",
                              .title = "Block bursts",
                              .help = "A row for each run of a disk's requests between idle gaps",
                              .whyEmpty = whyEmpty,
                              .make = makeBlockBursts});
    offered.tables.push_back({.name = "block-summary",
                              .title = "Block summary",
                              .help = "A row for each disk and operation",
                              .whyEmpty = whyEmpty,
                              .source = std::string(BlockRequests::tableName),
                              .summarise = makeBlockSummary});
    offered.lanes.emplace_back(makeBlockLanes);
    offered.marks.emplace_back(makeBlockMarks);
    offered.owners.emplace_back(findBlockRequest);
}

}  // namespace tracelane
