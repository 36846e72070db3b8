#include "core/analysis/common/pause.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/ext4/journal.h"
#include "core/analysis/files/volume_lanes.h"
#include "core/view/ink.h"

namespace tracelane {
namespace {

// `found` is positive where the blocks exist. A hole or a delayed allocation has none, or an impossible one.
EventReader<Extent> ext4Extents(const EventType* type, std::string_view found)
{
    constexpr std::uint64_t highestBlock = (std::uint64_t{1} << 48) - 1;
    const NumberField dev(type, "dev");
    const NumberField ino(type, "ino");
    const NumberField from(type, "lblk");
    const NumberField address(type, "pblk");
    const NumberField length(type, "len");
    const NumberField isFound(type, found);
    return {type, [=](Bytes payload) -> std::optional<Extent> {
                const std::uint64_t block = address(payload).value_or(0);
                if (isFound.withSign(payload).value_or(0) <= 0 || block == 0 || block > highestBlock)
                    return std::nullopt;
                return Extent{fileIn(payload, dev, ino), from(payload).value_or(0), block, length(payload).value_or(0),
                              Direction::Either};
            }};
}

struct Ext4 : FileSystem {
    [[nodiscard]] static Ext4 compute(Context& context)
    {
        using enum Announcement::Kind;
        constexpr std::uint64_t firstFile = 11;  // The root folder is among those before, with the journal.
        const Trace& trace = context.trace;
        const auto type = [&](const std::string& name) { return recordedType(trace, "ext4:ext4_" + name); };
        return {{
            .name = "ext4",
            .blockSizeVaries = true,
            .flagsItsMetadata = true,
            .remembersExtents = !type("es_lookup_extent_exit"),
            .seesAllWrites = notRecorded(trace, {"ext4:ext4_da_write_end", "ext4:ext4_write_end"}).empty(),
            .firstFileInode = firstFile,
            .fsync = {type("sync_file_enter"), type("sync_file_exit")},
            .transfers = {{type("direct_IO_enter"), type("direct_IO_exit")}},
            .bufferedWrites = {type("da_write_end"), type("write_end"), type("journalled_write_end")},
            .others = {recordedType(trace, JournalCommits::beginName)},
            .extents = {ext4Extents(type("ext_map_blocks_exit"), "ret"),
                        ext4Extents(type("ind_map_blocks_exit"), "ret"),
                        ext4Extents(type("es_lookup_extent_exit"), "found")},
            .announcements = {announcing(type("direct_IO_enter"), Direct, "pos", "len"),
                              announcing(type("direct_IO_exit"), Done),
                              announcing(type("writepages_result") ? type("writepages") : nullptr, Writeback),
                              announcing(type("writepages_result"), Done)},
            .waitsForPause = [](Bytes) { return true; },
            .workers = {{"jbd2/", Purpose::Journal}},
            .pauseEvents = {JournalCommits::beginName, JournalCommits::endName},
            .recordForFsyncs = "ext4:ext4_sync_file_*",
            .recordForWrites = "ext4:ext4_*write_end",
            .recordForFiles = "ext4:ext4_*_map_blocks_exit, ext4:ext4_es_lookup_extent_exit",
        }};
    }
};

std::vector<Lane> makeExt4Lanes(Context& context)
{
    const auto& system = context.get<Ext4>();
    LanesByVolume lanes;
    addFsyncLanes(lanes, context, system);
    addSpanLanes(lanes, system, context.get<JournalCommits>(),
                 {.id = "commits",
                  .title = "Journal commits",
                  .help = "An fsync waits until jbd2 has committed its transaction",
                  .categories = {{"commit", palette::commit}},
                  .table = context.table(JournalCommits::tableName)},
                 [](Row) { return 0; });
    return groupByVolume(std::move(lanes), system);
}

}  // namespace

void ext4(Offers& offered)
{
    offered.tables.push_back(
        {.name = std::string(JournalCommits::tableName),
         .title = "Journal commits",
         .help = "A row for each commit of an ext4 journal",
         .whyEmpty = "Record jbd2:jbd2_start_commit, jbd2:jbd2_end_commit and jbd2:jbd2_run_stats.",
         .make = makeJournalCommitTable});
    offered.lanes.emplace_back(makeExt4Lanes);
    offered.owners.emplace_back(findSpan<JournalCommits>);
    offered.fileSystems.emplace_back([](Context& context) -> const FileSystem& { return context.get<Ext4>(); });
    offered.pauses.emplace_back([](Context& context, std::vector<Pause>& pauses) {
        addPauses<JournalCommits>(context, pauses, PauseKind::JournalCommit, "a journal commit");
    });
}

}  // namespace tracelane
