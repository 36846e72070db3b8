#include "core/analysis/files/volume_lanes.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/files/file_names.h"
#include "core/analysis/files/operations.h"
#include "core/trace/cached.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {

void addSpanLanes(LanesByVolume& lanes, const FileSystem& system, const EventSpans& spans, Lane model,
                  const std::function<std::optional<std::uint16_t>(Row)>& categoryOf)
{
    struct Placed {
        TimeRange range;  // Spans lie far apart among the events, so looking it up would slow a frame down.
        Row row;
        std::uint16_t slot;
        std::uint16_t category;
    };
    const auto unpaired = static_cast<std::uint16_t>(model.categories.size());
    model.categories.push_back({"unpaired", palette::neutral});
    model.kind = LaneKind::Spans;

    std::map<std::uint32_t, BigVector<Placed>> byVolume;
    const auto place = [&] {
        std::map<std::uint32_t, SlotPacker> packers;
        for (Row row = 0; row < spans.rows.size(); ++row) {
            if (const auto category = categoryOf(row)) {
                const EventSpan& span = spans.rows[row];
                byVolume[span.dev].push_back({spans.span(row), row, packers[span.dev].place(spans.span(row)),
                                              span.isPaired() ? *category : unpaired});
            }
        }
    };
    cached(spans.trace.cache(), fmt::format("{} lanes {}", system.name, model.id), {}, place, byVolume);
    for (auto& [dev, ofVolume] : byVolume) {
        const auto placed = std::make_shared<const BigVector<Placed>>(std::move(ofVolume));
        const auto get = [placed](std::size_t at) {
            const auto [range, row, slot, category] = (*placed)[at];
            return LaneItem{range.start, range.end, 0, row, slot, category};
        };
        lanes[dev].emplace_back(model).series = {{.items = {placed->size(), get}}};
    }
}

void addFsyncLanes(LanesByVolume& lanes, Context& context, const FileSystem& system)
{
    if (!system.fsync.begin && !system.fsync.end)
        return;
    const auto& fsyncs = context.get<Fsyncs>();
    const auto label = [&fsyncs, &names = context.get<FileNames>()](const LaneItem& item) {
        const EventSpan& span = fsyncs.rows[item.row];
        const std::string thread = fsyncs.trace.thread(span.first()).name.value_or("");
        return fmt::format("{}{}fsync {}{}", thread, thread.empty() ? "" : ": ",
                           names.describe(fsyncs.fileOf(item.row), span.first()), span.isPaired() ? "" : " (unpaired)");
    };
    addSpanLanes(lanes, system, fsyncs,
                 {.id = "fsync",
                  .title = "fsync",
                  .help = fmt::format("Each fsync or fdatasync, from its entry into {} to its exit", system.name),
                  .categories = {{"fsync", palette::flush}, {"fsync with a checkpoint", palette::other}},
                  .table = context.table(Fsyncs::tableName),
                  .label = label},
                 [&](Row row) -> std::optional<std::uint16_t> {
                     if (&fsyncs.systemOf(row) != &system)
                         return std::nullopt;
                     return system.checkpointReason && fsyncs.waitsForPause(row) ? 1 : 0;
                 });
}

std::vector<Lane> groupByVolume(LanesByVolume lanes, const FileSystem& system)
{
    constexpr std::size_t openAtFirst = 2;
    constexpr std::size_t mostVolumes = 32;
    std::vector<std::pair<std::size_t, std::uint64_t>> busiestFirst;
    for (const auto& [dev, ofVolume] : lanes) {
        std::size_t items = 0;
        for (const Lane& lane : ofVolume)
            items += lane.series.front().items.size();
        busiestFirst.emplace_back(items, dev);
    }
    std::ranges::stable_sort(busiestFirst, std::greater(), [](const auto& entry) { return entry.first; });

    std::vector<Lane> all;
    for (std::size_t rank = 0; rank < std::min(busiestFirst.size(), mostVolumes); ++rank) {
        const std::uint64_t dev = busiestFirst[rank].second;
        for (Lane& lane : lanes[dev]) {
            lane.id = fmt::format("{}/{}/{}", system.name, deviceText(dev), lane.id);
            lane.group = fmt::format("{} {}", system.name, deviceText(dev));
            lane.collapsedByDefault = rank >= openAtFirst;
            all.push_back(std::move(lane));
        }
    }
    return all;
}

}  // namespace tracelane
