#pragma once

#include "core/analysis/common/coverage.h"
#include "core/analysis/files/operations.h"
#include "core/analysis/follow/range_map.h"
#include "core/analysis/mapping/bios.h"

#include <unordered_map>

namespace tracelane {

// What one stretch of a read or a write is.
struct FilePiece {
    static constexpr std::uint64_t noSector = UINT64_MAX;

    std::uint32_t sectors = 0;
    Purpose purpose = Purpose::Unknown;
    bool isInferred = false;       // Only its place, right after that file's last read, says so.
    EventIndex dirtied = noEvent;  // The write() whose data it is.
    FileId file;
    std::uint64_t fileSector = noSector;
};

// Tells which file a read or a write is for, from what the file systems have said up to then.
class FileFinder {
public:
    explicit FileFinder(Context& context);

    // The events to learn from. None if the recording cannot tell any file.
    [[nodiscard]] const std::vector<const EventType*>& types() const { return types_; }

    // Both are called in time order. The pieces add up to the bio.
    void learn(EventIndex event);
    void explain(const Bio& bio, std::vector<FilePiece>& pieces);

private:
    struct Source {
        const FileSystem* system = nullptr;
        const EventReader<Extent>* extent = nullptr;
        const EventReader<Announcement>* announcement = nullptr;
    };

    struct Mapped {
        std::uint64_t ino = 0;
        std::uint64_t toFile = 0;  // Added to a sector of the volume.
        EventIndex event = noEvent;
        Direction direction = Direction::Read;
    };

    struct Volume {
        RangeMap<Mapped> extents;
        std::optional<int> blockShift;
    };

    struct Pending {
        Announcement said;
        EventIndex event = noEvent;
    };

    struct Submitter {
        std::vector<Pending> pending;  // Newest last.
        EventIndex lastExtent = noEvent;
        Bio lastRead;
        FilePiece lastPiece;
    };

    struct DirtyPages {
        RangeMap<EventIndex> writers;  // By byte.
        EventIndex last = noEvent;
    };

    [[nodiscard]] bool isOwnInode(FileId file) const;
    void addExtent(EventIndex event);
    void announce(Submitter& thread, Announcement said, EventIndex event);
    void addBufferedWrite(EventIndex event);
    void learnBlockSize(Submitter& thread, const Bio& bio);
    void findExtents(const Bio& bio, std::vector<FilePiece>& pieces);
    [[nodiscard]] FilePiece findAnnounced(Submitter& thread, const Bio& bio, const FilePiece* known);
    [[nodiscard]] FilePiece findByContext(const Submitter& thread, const Bio& bio) const;
    void addByWriter(const FilePiece& piece, std::vector<FilePiece>& pieces);

    const Trace& trace_;
    const Volumes& volumes_;
    const Fsyncs& fsyncs_;
    const BufferedWrites& writes_;
    Gaps gaps_;
    std::vector<const EventType*> types_;
    std::vector<Source> sources_;  // By type.
    std::map<std::uint32_t, Volume> byDev_;
    std::unordered_map<std::int32_t, Submitter> byTid_;
    std::map<FileId, DirtyPages> dirty_;
    std::vector<FilePiece> found_;
};

}  // namespace tracelane
