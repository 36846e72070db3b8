#include "core/analysis/common/columns.h"
#include "core/analysis/device/io_lanes.h"
#include "core/analysis/f2fs/file_names.h"
#include "core/analysis/f2fs/iostat.h"
#include "core/analysis/f2fs/spans.h"
#include "core/analysis/f2fs/writes.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

using LanesByDevice = std::map<std::uint64_t, std::vector<Lane>>;

// A lane like `model` for each device. categoryOf is asked only about paired spans.
void addSpanLanes(LanesByDevice& lanes, const F2fsSpans& spans, Lane model,
                  const std::function<std::uint16_t(Row)>& categoryOf)
{
    struct Placed {
        Row row;
        std::uint16_t slot;
        std::uint16_t category;
    };
    const auto unpaired = static_cast<std::uint16_t>(model.categories.size());
    model.categories.push_back({"unpaired", palette::neutral});
    model.kind = LaneKind::Spans;

    std::map<std::uint32_t, std::pair<SlotPacker, std::vector<Placed>>> byDevice;
    for (Row row = 0; row < spans.rows.size(); ++row) {
        auto& [packer, placed] = byDevice[spans.rows[row].dev];
        placed.push_back({row, packer.place(spans.span(row)), spans.rows[row].isPaired() ? categoryOf(row) : unpaired});
    }
    for (auto& [dev, packed] : byDevice) {
        const auto placed = std::make_shared<const std::vector<Placed>>(std::move(packed.second));
        const auto get = [&spans, placed](std::size_t at) {
            const auto [row, slot, category] = (*placed)[at];
            return LaneItem{spans.span(row).start, spans.span(row).end, 0, row, slot, category};
        };
        lanes[dev].emplace_back(model).series = {{.items = {placed->size(), get}}};
    }
}

void addFsyncLanes(LanesByDevice& lanes, Context& context)
{
    const auto& fsyncs = context.get<Fsyncs>();
    const auto label = [&fsyncs, &names = context.get<FileNames>()](const LaneItem& item) {
        const auto ino = fsyncs.inoOf(item.row);
        const auto path = names.find(ino, fsyncs.rows[item.row].first());
        const std::string file = path ? std::string(*path) : fmt::format("inode {}", ino.value_or(0));
        const std::string thread = fsyncs.trace.thread(fsyncs.rows[item.row].first()).name.value_or("");
        return fmt::format("{}{}fsync {}{}", thread, thread.empty() ? "" : ": ", file,
                           fsyncs.rows[item.row].isPaired() ? "" : " (unpaired)");
    };
    addSpanLanes(lanes, fsyncs,
                 {.id = "fsync",
                  .title = "fsync",
                  .help = "Each fsync or fdatasync, from its entry into f2fs to its exit",
                  .categories = {{"fsync", palette::flush}, {"fsync with a checkpoint", palette::discard}},
                  .table = context.table(Fsyncs::tableName),
                  .label = label},
                 [&fsyncs](Row row) { return fsyncs.checkpoints(row) ? 1 : 0; });
}

void addUpkeepLanes(LanesByDevice& lanes, Context& context)
{
    const auto& checkpoints = context.get<Checkpoints>();
    const auto label = [&checkpoints, names = checkpoints.reasonNames()](const LaneItem& item) {
        const F2fsSpan& span = checkpoints.rows[item.row];
        const auto reason = checkpoints.reason(checkpoints.trace.payload(span.first()));
        return "checkpoint" + (reason ? " for " + display(*reason, Unit::Hex, &names) : "") +
               (span.isPaired() ? "" : " (unpaired)");
    };
    addSpanLanes(lanes, checkpoints,
                 {.id = "checkpoints",
                  .title = "Checkpoints",
                  .help = "File operations wait while f2fs writes a checkpoint",
                  .categories = {{"checkpoint", palette::discard}},
                  .table = context.table(Checkpoints::tableName),
                  .label = label},
                 [](Row) { return 0; });

    const auto& collections = context.get<GarbageCollections>();
    addSpanLanes(
        lanes, collections,
        {.id = "gc",
         .title = "GC",
         .help = "Garbage collection: f2fs moves live blocks to free whole segments",
         .categories = {{"background GC", palette::other}, {"foreground GC", palette::write}, {"GC", palette::other}},
         .table = context.table(GarbageCollections::tableName)},
        [&collections](Row row) {
            const auto foreground = collections.isForeground(row);
            return !foreground ? 2 : *foreground ? 1 : 0;
        });
}

std::vector<Lane> makeF2fsLanes(Context& context)
{
    constexpr std::size_t devicesOpenAtFirst = 2;
    LanesByDevice byDevice = makeIostatCharts(context);
    addFsyncLanes(byDevice, context);
    addUpkeepLanes(byDevice, context);

    std::vector<std::pair<std::size_t, std::uint64_t>> busiestFirst;
    for (const auto& [dev, ofDevice] : byDevice) {
        std::size_t items = 0;
        for (const Lane& lane : ofDevice)
            items += lane.series.front().items.size();
        busiestFirst.emplace_back(items, dev);
    }
    std::ranges::stable_sort(busiestFirst, std::greater(), [](const auto& entry) { return entry.first; });

    std::vector<Lane> lanes;
    for (std::size_t rank = 0; rank < std::min(busiestFirst.size(), deviceLaneLimit); ++rank) {
        const std::uint64_t dev = busiestFirst[rank].second;
        for (Lane& lane : byDevice[dev]) {
            lane.id = fmt::format("f2fs/{}/{}", deviceText(dev), lane.id);
            lane.group = "f2fs " + deviceText(dev);
            lane.collapsedByDefault = rank >= devicesOpenAtFirst;
            lanes.push_back(std::move(lane));
        }
    }
    return lanes;
}

template <typename Spans>
Item findF2fsSpan(Context& context, EventIndex event)
{
    const Row row = context.get<Spans>().rowOf(event);
    return row == noRow ? Item{} : Item{context.table(Spans::tableName).get(), row};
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
    offered.lanes.emplace_back(makeF2fsLanes);
    offered.owners.insert(offered.owners.end(),
                          {findF2fsSpan<Fsyncs>, findF2fsSpan<Checkpoints>, findF2fsSpan<GarbageCollections>});
}

}  // namespace tracelane
