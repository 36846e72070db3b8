#include "core/analysis/common/columns.h"
#include "core/analysis/common/pause.h"
#include "core/analysis/f2fs/discards.h"
#include "core/analysis/f2fs/f2fs_files.h"
#include "core/analysis/f2fs/iostat.h"
#include "core/analysis/f2fs/spans.h"
#include "core/analysis/f2fs/writes.h"
#include "core/analysis/files/volume_lanes.h"
#include "core/view/display.h"
#include "core/view/ink.h"

namespace tracelane {
namespace {

void addUpkeepLanes(LanesByVolume& lanes, Context& context)
{
    const auto& checkpoints = context.get<Checkpoints>();
    const auto label = [&checkpoints, names = checkpoints.reasonNames()](const LaneItem& item) {
        const EventSpan& span = checkpoints.rows[item.row];
        const auto reason = checkpoints.reason(checkpoints.trace.payload(span.first()));
        return "checkpoint" + (reason ? " for " + display(*reason, Unit::Hex, &names) : "") +
               (span.isPaired() ? "" : " (unpaired)");
    };
    addSpanLanes(lanes, describeF2fs(context), checkpoints,
                 {.id = "checkpoints",
                  .title = "Checkpoints",
                  .help = "File operations wait while f2fs writes a checkpoint",
                  .categories = {{"checkpoint", palette::checkpoint}},
                  .table = context.table(Checkpoints::tableName),
                  .label = label},
                 [](Row) { return 0; });

    const auto& collections = context.get<GarbageCollections>();
    addSpanLanes(lanes, describeF2fs(context), collections,
                 {.id = "gc",
                  .title = "GC",
                  .help = "Garbage collection: f2fs moves live blocks to free whole segments",
                  .categories = {{"background GC", palette::other},
                                 {"foreground GC", palette::collection},
                                 {"GC", palette::other}},
                  .table = context.table(GarbageCollections::tableName)},
                 [&collections](Row row) {
                     const auto foreground = collections.isForeground(row);
                     return !foreground ? 2 : *foreground ? 1 : 0;
                 });
}

std::vector<Lane> makeF2fsLanes(Context& context)
{
    const FileSystem& system = describeF2fs(context);
    LanesByVolume lanes = makeIostatCharts(context);
    addFsyncLanes(lanes, context, system);
    addUpkeepLanes(lanes, context);
    addDiscardLanes(lanes, context);
    return groupByVolume(std::move(lanes), system);
}

void addF2fsPauses(Context& context, std::vector<Pause>& pauses)
{
    addPauses<Checkpoints>(context, pauses, PauseKind::Checkpoint, "a checkpoint");
    addPauses<GarbageCollections>(context, pauses, PauseKind::GarbageCollection, "f2fs GC");
}

void offerF2fsMetrics(Offers& offered)
{
    const std::string recordIostat = "Record f2fs:f2fs_iostat and f2fs:f2fs_iostat_latency, after writing 1 to "
                                     "/sys/fs/f2fs/DEVICE/iostat_enable.";
    const std::string recordWrites = "Record f2fs:f2fs_write_end. Direct and mapped writes do not emit it.";
    offered.tables.push_back({.name = "f2fs-iostat-events",
                              .title = "f2fs samples",
                              .help = "A row for each f2fs_iostat or f2fs_iostat_latency event",
                              .whyEmpty = recordIostat,
                              .make = makeIostatEventTable,
                              .listed = false});
    offered.tables.push_back({.name = "f2fs-counters",
                              .title = "f2fs counters",
                              .help = "A row for each device and iostat counter",
                              .whyEmpty = recordIostat,
                              .source = "f2fs-iostat-events",
                              .summarise = summariseIostat});
    offered.tables.push_back({.name = "f2fs-write-events",
                              .title = "Buffered pages",
                              .help = "A row for each f2fs_write_end event",
                              .whyEmpty = recordWrites,
                              .make = makeWriteEventTable,
                              .listed = false});
    offered.tables.push_back({.name = "f2fs-writes",
                              .title = "f2fs buffered writes",
                              .help = "A row for each thread, inode and device: buffered writes only",
                              .whyEmpty = recordWrites,
                              .source = "f2fs-write-events",
                              .summarise = summariseWrites});
    offered.tables.push_back({.name = "f2fs-write-totals",
                              .title = "f2fs buffered write totals",
                              .help = "One row for the trace: buffered writes only",
                              .whyEmpty = recordWrites,
                              .source = "f2fs-write-events",
                              .summarise = totalWrites});
}

}  // namespace

void f2fs(Offers& offered)
{
    offerF2fsMetrics(offered);
    offered.tables.push_back({.name = std::string(Checkpoints::tableName),
                              .title = "Checkpoints",
                              .help = "A row for each f2fs checkpoint",
                              .whyEmpty = "Record f2fs:f2fs_write_checkpoint.",
                              .make = makeCheckpointTable});
    offered.tables.push_back({.name = std::string(GarbageCollections::tableName),
                              .title = "f2fs GC",
                              .help = "A row for each f2fs garbage collection",
                              .whyEmpty = "Record f2fs:f2fs_gc_begin and f2fs:f2fs_gc_end.",
                              .make = makeGarbageCollectionTable});
    offered.tables.push_back({.name = std::string(discardTable),
                              .title = "f2fs discards",
                              .help = "A row for each range of free blocks that f2fs told the device to discard",
                              .whyEmpty = "Record f2fs:f2fs_issue_discard.",
                              .make = makeDiscardTable});
    offered.lanes.emplace_back(makeF2fsLanes);
    offered.owners.insert(offered.owners.end(), {findSpan<Checkpoints>, findSpan<GarbageCollections>});
    offered.fileSystems.emplace_back(describeF2fs);
    offered.pauses.emplace_back(addF2fsPauses);
}

}  // namespace tracelane
