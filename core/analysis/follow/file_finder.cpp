#include "core/analysis/follow/file_finder.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace tracelane {
namespace {

bool allows(Direction direction, IoKind kind)
{
    return direction == Direction::Either || (direction == Direction::Write) == (kind == IoKind::Write);
}

Purpose dataPurpose(const Bio& bio)
{
    return bio.isReadAhead ? Purpose::ReadAhead : Purpose::Data;
}

}  // namespace

FileFinder::FileFinder(Context& context)
    : trace_(context.trace), volumes_(context.get<Volumes>()), fsyncs_(context.get<Fsyncs>()),
      writes_(context.get<BufferedWrites>()), gaps_(context.trace), sources_(context.trace.types().size())
{
    bool fsyncsTell = false;
    for (const FileSystem* system : context.get<FileSystems>().all) {
        const auto add = [&](const EventType* type, Source source) {
            if (type) {
                types_.push_back(type);
                sources_[type->id] = source;
            }
        };
        for (const EventReader<Extent>& reader : system->extents)
            add(reader.type, {.system = system, .extent = &reader});
        for (const EventReader<Announcement>& reader : system->announcements)
            add(reader.type, {.system = system, .announcement = &reader});
        fsyncsTell |= system->flagsItsMetadata && system->fsync.begin;
    }
    if (!types_.empty() || fsyncsTell)
        types_.insert(types_.end(), writes_.types.begin(), writes_.types.end());
}

void FileFinder::learn(EventIndex event)
{
    const Source& source = sources_[trace_.typeId(event)];
    Submitter& thread = byTid_[trace_.thread(event).tid];
    if (source.extent) {
        addExtent(event);
        thread.lastExtent = event;
    } else if (!source.announcement) {
        // The pages that a write() adds to the cache are not read.
        std::erase_if(thread.pending, [](const Pending& one) { return one.said.kind == Announcement::Kind::Pages; });
        addBufferedWrite(event);
    } else if (const auto said = source.announcement->read(trace_.payload(event))) {
        announce(thread, *said, event);
    }
}

bool FileFinder::isOwnInode(FileId file) const
{
    const FileSystem* system = volumes_.on(file.dev);
    return file.ino < (system ? system->firstFileInode : 1);
}

void FileFinder::addExtent(EventIndex event)
{
    constexpr std::uint64_t highest = std::uint64_t{1} << 54;  // So that no sum or shift below overflows.
    const Source& source = sources_[trace_.typeId(event)];
    const auto extent = source.extent->read(trace_.payload(event));
    if (!extent || std::max({extent->block, extent->blocks, extent->fileBlock}) > highest)
        return;
    Volume& volume = byDev_[extent->file.dev];
    const int usual = source.system->blockShift;
    const int shift = source.system->blockSizeVaries ? volume.blockShift.value_or(usual) : usual;
    const Mapped mapped{isOwnInode(extent->file) ? 0 : extent->file.ino, (extent->fileBlock - extent->block) << shift,
                        event, extent->direction};
    volume.extents.put(extent->block << shift, (extent->block + extent->blocks) << shift, mapped,
                       [this](const Mapped& earlier, const Mapped& later) {
                           return earlier.ino == later.ino && earlier.direction == later.direction &&
                                  (earlier.ino == 0 || earlier.toFile == later.toFile) &&
                                  !gaps_.during({trace_.time(earlier.event), trace_.time(later.event)});
                       });
}

void FileFinder::announce(Submitter& thread, Announcement said, EventIndex event)
{
    constexpr std::size_t mostPending = 4;
    using enum Announcement::Kind;
    if (said.kind == Pages && said.file.dev != 0 && said.file.dev >> 20 == 0) {
        // No disk is under it, unless it is a device's own cache, whose inode number is the device's.
        if (said.file.ino > UINT32_MAX || said.file.ino >> 20 == 0)
            return;
        said.file = {static_cast<std::uint32_t>(said.file.ino)};
    }
    const auto same =
        std::ranges::find(thread.pending, said.file.ino, [](const Pending& one) { return one.said.file.ino; });
    if (same != thread.pending.end()) {
        const Announcement before = same->said;
        if (said.kind == ReadAhead && before.kind == Pages && before.offset == said.offset)
            return;
        if (said.kind == Pages && before.kind == Pages && before.file == said.file &&
            before.offset + before.bytes == said.offset) {
            said.offset = before.offset;
            said.bytes += before.bytes;
        }
        if (said.file.dev == 0)
            said.file.dev = before.file.dev;
        thread.pending.erase(same);
    }
    if (said.kind == Done)
        return;
    if (thread.pending.size() == mostPending)
        thread.pending.erase(thread.pending.begin());
    thread.pending.push_back({said, event});
}

void FileFinder::addBufferedWrite(EventIndex event)
{
    constexpr std::uint64_t pageBytes = 4096;
    DirtyPages& pages = dirty_[writes_.files(event)];
    pages.last = event;
    const auto position = writes_.position(event);
    if (!position || *position > UINT64_MAX / 2)
        return;
    const std::uint64_t end = *position + std::min<std::uint64_t>(writes_.copied(event).value_or(0), UINT32_MAX);
    pages.writers.put(
        *position / pageBytes * pageBytes, (end + pageBytes - 1) / pageBytes * pageBytes, event,
        [this](EventIndex one, EventIndex other) { return trace_.threadId(one) == trace_.threadId(other); });
}

// No event tells a volume's block size. The first bio that starts at a block which its thread has just mapped does.
void FileFinder::learnBlockSize(Submitter& thread, const Bio& bio)
{
    const EventIndex event = std::exchange(thread.lastExtent, noEvent);
    if (event == noEvent || !sources_[trace_.typeId(event)].system->blockSizeVaries)
        return;
    const auto extent = sources_[trace_.typeId(event)].extent->read(trace_.payload(event));
    if (!extent || extent->file.dev != bio.dev || byDev_[bio.dev].blockShift)
        return;
    Volume& volume = byDev_[bio.dev];
    for (const int shift : {1, 2, 3, 5}) {
        if (extent->block << shift != bio.sector)
            continue;
        volume.blockShift = shift;
        if (shift != sources_[trace_.typeId(event)].system->blockShift) {
            volume.extents = {};
            addExtent(event);
        }
    }
}

void FileFinder::findExtents(const Bio& bio, std::vector<FilePiece>& pieces)
{
    const auto volume = byDev_.find(bio.dev);
    if (volume == byDev_.end()) {
        pieces.push_back({.sectors = bio.sectors});
        return;
    }
    std::vector<std::tuple<std::uint64_t, std::uint64_t, Mapped>> written;
    volume->second.extents.forEach(bio.sector, bio.end(), [&](std::uint64_t from, std::uint64_t to, const Mapped* is) {
        FilePiece& piece = pieces.emplace_back(FilePiece{.sectors = static_cast<std::uint32_t>(to - from)});
        if (!is || (bio.kind == IoKind::Write && is->direction == Direction::Read) ||
            gaps_.during({trace_.time(is->event), trace_.time(bio.start)}))
            return;
        piece.purpose = is->ino == 0 ? Purpose::Metadata : dataPurpose(bio);
        if (is->ino != 0) {
            piece.file = {bio.dev, is->ino};
            piece.fileSector = from + is->toFile;
        }
        if (bio.kind == IoKind::Write && is->direction == Direction::Write)
            written.emplace_back(from, to, Mapped{is->ino, is->toFile, is->event, Direction::Read});
    });
    for (const auto& [from, to, mapped] : written)
        volume->second.extents.put(from, to, mapped, [](const Mapped&, const Mapped&) { return false; });
}

// Takes the bio out of what its thread has announced: of that file, where an extent has already told it.
FilePiece FileFinder::findAnnounced(Submitter& thread, const Bio& bio, const FilePiece* known)
{
    constexpr TimeNs longestWait = 1'000'000'000;
    using enum Announcement::Kind;
    for (auto& [said, event] : thread.pending | std::views::reverse) {
        const TimeRange since{trace_.time(event), trace_.time(bio.start)};
        const bool isHere = said.file.dev == bio.dev || (said.file && (said.file.dev == 0 || !volumes_.on(bio.dev)));
        const bool isAlike = said.kind == Pages || bio.isReadAhead == (said.kind == ReadAhead);
        const bool isSame = !known || (known->file ? known->file.ino == said.file.ino : isOwnInode(said.file));
        if (!isHere || !isAlike || !allows(said.direction, bio.kind) || said.bytes < bio.bytes() || !isSame ||
            since.duration() > longestWait || gaps_.during(since))
            continue;
        const FileId file{said.file.dev != 0 ? said.file.dev : volumes_.on(bio.dev) ? bio.dev : 0, said.file.ino};
        FilePiece piece{.purpose = volumes_.on(file.dev) ? Purpose::Metadata : Purpose::Unknown};
        if (!isOwnInode(file)) {
            piece = {.purpose = dataPurpose(bio), .file = file.dev != 0 ? file : FileId()};
            if (said.offset != Announcement::unknown)
                piece.fileSector = std::exchange(said.offset, said.offset + bio.bytes()) >> bioSectorShift;
        }
        if (said.bytes != Announcement::unknown)
            said.bytes -= bio.bytes();
        return piece;
    }
    return {};
}

FilePiece FileFinder::findByContext(const Submitter& thread, const Bio& bio) const
{
    if (bio.kind == IoKind::Write) {
        const Row fsync = fsyncs_.onThreads.around(bio.start);
        const bool isItsData = fsync != noRow && fsyncs_.systemOf(fsync).flagsItsMetadata &&
                               (fsyncs_.rows[fsync].dev == bio.dev || !volumes_.on(bio.dev));
        return isItsData ? FilePiece{.purpose = Purpose::Data, .file = fsyncs_.fileOf(fsync)} : FilePiece();
    }
    constexpr TimeNs longestPause = 1'000'000'000;
    const FileSystem* system = volumes_.on(bio.dev);
    const Bio& last = thread.lastRead;
    if (!system || !system->remembersExtents || !thread.lastPiece.file || last.dev != bio.dev ||
        last.end() != bio.sector || thread.lastPiece.fileSector == FilePiece::noSector)
        return {};
    const TimeRange since{trace_.time(last.start), trace_.time(bio.start)};
    if (since.duration() > longestPause || gaps_.during(since))
        return {};
    return {.purpose = dataPurpose(bio),
            .isInferred = true,
            .file = thread.lastPiece.file,
            .fileSector = thread.lastPiece.fileSector + thread.lastPiece.sectors};
}

// Cuts a write where its pages were dirtied by different threads.
void FileFinder::addByWriter(const FilePiece& piece, std::vector<FilePiece>& pieces)
{
    const auto pages = dirty_.find(piece.file);
    if (pages == dirty_.end() || piece.fileSector > UINT64_MAX >> (bioSectorShift + 1)) {
        pieces.push_back(piece);
        pieces.back().dirtied = pages == dirty_.end() ? noEvent : pages->second.last;
        return;
    }
    const std::uint64_t start = piece.fileSector << bioSectorShift;
    const std::uint64_t end = start + (std::uint64_t{piece.sectors} << bioSectorShift);
    pages->second.writers.forEach(start, end, [&](std::uint64_t from, std::uint64_t to, const EventIndex* writer) {
        FilePiece& part = pieces.emplace_back(piece);
        part.sectors = static_cast<std::uint32_t>((to - from) >> bioSectorShift);
        part.fileSector = from >> bioSectorShift;
        part.dirtied = writer ? *writer : noEvent;
    });
    pages->second.writers.erase(start, end);
}

void FileFinder::explain(const Bio& bio, std::vector<FilePiece>& pieces)
{
    if (bio.isMetadata) {
        pieces.push_back({.sectors = bio.sectors, .purpose = Purpose::Metadata});
        return;
    }
    Submitter& thread = byTid_[trace_.thread(bio.start).tid];
    learnBlockSize(thread, bio);
    found_.clear();
    findExtents(bio, found_);

    // What is said of the whole bio fills in what no extent covers.
    const auto explained =
        std::ranges::find_if(found_, [](const FilePiece& of) { return of.purpose != Purpose::Unknown; });
    FilePiece whole = findAnnounced(thread, bio, explained == found_.end() ? nullptr : &*explained);
    if (whole.purpose == Purpose::Unknown && explained == found_.end())
        whole = findByContext(thread, bio);
    if (whole.purpose == Purpose::Unknown && bio.isReadAhead)
        whole.purpose = Purpose::ReadAhead;

    for (FilePiece& piece : found_) {
        whole.sectors = piece.sectors;
        if (piece.purpose == Purpose::Unknown)
            piece = whole;
        if (whole.fileSector != FilePiece::noSector)
            whole.fileSector += whole.sectors;
        if (bio.kind == IoKind::Write && piece.file)
            addByWriter(piece, pieces);
        else
            pieces.push_back(piece);
    }
    if (bio.kind == IoKind::Read && !found_.empty()) {
        thread.lastRead = bio;
        thread.lastPiece = found_.back();
    }
}

}  // namespace tracelane
