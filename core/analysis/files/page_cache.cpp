#include "core/analysis/files/file_system.h"

// What the kernel tells of any file system's files: pages that enter the cache, and direct I/O through iomap.
namespace tracelane {
namespace {

constexpr int pageShift = 12;

EventReader<Announcement> addedPages(const Trace& trace)
{
    const EventType* type = recordedType(trace, "filemap:mm_filemap_add_to_page_cache");
    const NumberField dev(type, "s_dev");
    const NumberField ino(type, "i_ino");
    const NumberField index(type, "index");
    const NumberField order(type, "order");
    const NumberField offset(type, "ofs");  // Text has this in place of the index.
    const int shift = hasLargePages(trace) ? pageShift + 2 : pageShift;
    return {type, [=](Bytes payload) -> std::optional<Announcement> {
                constexpr std::uint64_t largestOrder = 20;
                const auto page = index(payload);
                return Announcement{.kind = Announcement::Kind::Pages,
                                    .file = fileIn(payload, dev, ino),
                                    .offset = page ? *page << shift : offset(payload).value_or(Announcement::unknown),
                                    .bytes = std::uint64_t{1}
                                             << (shift + std::min(order(payload).value_or(0), largestOrder))};
            }};
}

// Up to 5.10 Android announces each read that goes to the disk, with its path.
EventReader<Announcement> androidReads(const Trace& trace)
{
    const EventType* type = recordedType(trace, "android_fs:android_fs_dataread_start");
    return announcing(type, Announcement::Kind::Pages, "offset", "bytes");
}

EventReader<Extent> iomapExtents(const Trace& trace)
{
    constexpr int sectorShift = 9;
    const EventType* type = recordedType(trace, "iomap:iomap_iter_dstmap");
    const NumberField dev(type, "dev");
    const NumberField ino(type, "ino");
    const NumberField address(type, "addr");
    const NumberField offset(type, "offset");
    const NumberField length(type, "length");
    return {type, [=](Bytes payload) -> std::optional<Extent> {
                const std::uint64_t at = address(payload).value_or(UINT64_MAX);
                if (at == UINT64_MAX || at == 0)
                    return std::nullopt;
                return Extent{fileIn(payload, dev, ino), offset(payload).value_or(0) >> sectorShift, at >> sectorShift,
                              length(payload).value_or(0) >> sectorShift, Direction::Write};
            }};
}

struct PageCache : FileSystem {
    [[nodiscard]] static PageCache compute(Context& context)
    {
        const Trace& trace = context.trace;
        const EventType* directBegin = recordedType(trace, "iomap:iomap_dio_rw_begin");
        const EventType* directEnd = recordedType(trace, "iomap:iomap_dio_complete");
        return {{.blockShift = 0,
                 .transfers = {{directBegin, directEnd}},
                 .extents = {iomapExtents(trace)},
                 .announcements = {addedPages(trace), androidReads(trace),
                                   announcing(directBegin, Announcement::Kind::Direct, "pos", "count"),
                                   announcing(directEnd, Announcement::Kind::Done)},
                 .recordForFiles = "filemap:mm_filemap_add_to_page_cache, iomap:iomap_dio_*"}};
    }
};

}  // namespace

void pageCache(Offers& offered)
{
    offered.fileSystems.emplace_back([](Context& context) -> const FileSystem& { return context.get<PageCache>(); });
}

}  // namespace tracelane
