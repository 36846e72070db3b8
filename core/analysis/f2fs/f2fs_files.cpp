#include "core/analysis/f2fs/f2fs_files.h"

#include "core/analysis/common/recorded.h"
#include "core/analysis/f2fs/spans.h"

namespace tracelane {
namespace {

constexpr std::uint64_t firstF2fsFile = 3;  // 1 holds the nodes and 2 the tables.

// 0 is a hole, and the highest few stand for blocks that have no place yet.
bool isRealBlock(std::uint64_t block)
{
    constexpr std::uint64_t firstSpecial = UINT32_MAX - 7;
    return block != 0 && block < firstSpecial;
}

// Each page that f2fs writes has an event, as has each page of its own data that it reads.
EventReader<Extent> submittedPages(const EventType* type)
{
    const NumberField dev(type, "dev");
    const NumberField ino(type, "ino");
    const NumberField index(type, "index");
    const NumberField address(type, {"new_blkaddr", "blkaddr"});
    return {type, [=](Bytes payload) -> std::optional<Extent> {
                const std::uint64_t block = address(payload).value_or(0);
                if (!isRealBlock(block))
                    return std::nullopt;
                return Extent{fileIn(payload, dev, ino), index(payload).value_or(0), block, 1, Direction::Write};
            }};
}

EventReader<Extent> mappedBlocks(const EventType* type)
{
    const NumberField dev(type, "dev");
    const NumberField ino(type, "ino");
    const NumberField from(type, "m_lblk");
    const NumberField address(type, "m_pblk");
    const NumberField length(type, "m_len");
    return {type, [=](Bytes payload) -> std::optional<Extent> {
                const std::uint64_t block = address(payload).value_or(0);
                if (!isRealBlock(block))
                    return std::nullopt;
                return Extent{fileIn(payload, dev, ino), from(payload).value_or(0), block, length(payload).value_or(0),
                              Direction::Write};
            }};
}

EventReader<SubmittedBio> submittedBios(const EventType* type, bool isWrite)
{
    const NumberField dev(type, {"target", "dev"});
    const NumberField sector(type, "sector");
    const NumberField size(type, "size");
    return {type, [=](Bytes payload) -> std::optional<SubmittedBio> {
                if (!sector(payload) || !size(payload))
                    return std::nullopt;
                return SubmittedBio{static_cast<std::uint32_t>(dev(payload).value_or(0)), *sector(payload),
                                    *size(payload), isWrite};
            }};
}

EventReader<bool> askedFlushes(const EventType* type)
{
    return {type, [skipped = NumberField(type, "nobarrier")](Bytes payload) -> std::optional<bool> {
                return skipped(payload) ? std::optional(*skipped(payload) == 0) : std::nullopt;
            }};
}

void describeCheckpointReasons(FileSystem& system)
{
    const NumberField reason(system.fsync.end, "cp_reason");
    const NumberField isNeeded(system.fsync.end, "need_cp");  // What kernels had before they gave a reason.
    system.checkpointReason = [=](Bytes payload) { return isNeeded(payload) == 0U ? 0 : reason(payload); };
    system.waitsForPause = [=](Bytes payload) { return reason(payload).value_or(isNeeded(payload).value_or(0)) != 0; };
    // Kernels number the other reasons differently, so only the recording can name them.
    const bool isNamed = reason.field() && !reason.field()->symbols.empty();
    system.checkpointReasons = isNamed ? reason.field()->symbols : SymbolTable{{{0, "no needed"}, {1, "non regular"}}};
    // A value shows its first name, and a filter takes any: the kernel's "no needed" still matches.
    system.checkpointReasons.entries.insert(system.checkpointReasons.entries.begin(), {0, "no checkpoint"});
}

struct F2fs : FileSystem {
    [[nodiscard]] static F2fs compute(Context& context)
    {
        using enum Announcement::Kind;
        const auto type = [&](const std::string& name) { return recordedType(context.trace, "f2fs:f2fs_" + name); };
        const int blockShift = hasLargePages(context.trace) ? 5 : 3;
        F2fs system{{
            .name = "f2fs",
            .blockShift = blockShift,
            .blockSizeVaries = true,
            .seesAllWrites = wasRecorded(context.trace, "f2fs:f2fs_write_end"),
            .firstFileInode = firstF2fsFile,
            .fsync = {type("sync_file_enter"), type("sync_file_exit")},
            .transfers = {{type("dataread_start"), type("dataread_end")},
                          {type("datawrite_start"), type("datawrite_end")},
                          {type("direct_IO_enter"), type("direct_IO_exit")}},
            .bufferedWrites = {type("write_end")},
            .others = {type("iostat"), type("write_checkpoint"), type("gc_begin"), type("issue_discard")},
            .extents = {submittedPages(type("submit_page_write")), submittedPages(type("submit_folio_write")),
                        submittedPages(type("submit_page_mbio")), submittedPages(type("submit_page_bio")),
                        submittedPages(type("submit_folio_bio")), mappedBlocks(type("map_blocks"))},
            .announcements = {announcing(type("readpages"), ReadAhead, "start", "nrpage", blockShift + 9),
                              announcing(type("direct_IO_enter"), Direct, "pos", "len"),
                              announcing(type("direct_IO_exit"), Done)},
            .bios = {submittedBios(type("submit_read_bio"), false), submittedBios(type("submit_write_bio"), true)},
            .flushes = {askedFlushes(type("issue_flush"))},
            .workers = {{"f2fs_gc", Purpose::Gc}, {"f2fs_ckpt", Purpose::Checkpoint}, {"f2fs_flush", Purpose::Unknown}},
            .pauseEvents = {Checkpoints::eventName, GarbageCollections::beginName, GarbageCollections::endName},
            .recordForFsyncs = "f2fs:f2fs_sync_file_*",
            .recordForWrites = "f2fs:f2fs_write_end",
            .recordForFiles = "f2fs:f2fs_submit_*, f2fs:f2fs_map_blocks",
        }};
        describeCheckpointReasons(system);
        return system;
    }
};

}  // namespace

const FileSystem& describeF2fs(Context& context)
{
    return context.get<F2fs>();
}

}  // namespace tracelane
