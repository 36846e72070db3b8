#pragma once

#include "core/analysis/common/event_spans.h"
#include "core/analysis/common/fields.h"

#include <map>

// What a file system offers. The code that follows I/O from a file to the flash knows only this.
namespace tracelane {

struct FileId {
    std::uint32_t dev = 0;  // The file system's device, in the kernel's encoding. 0 where an event names none.
    std::uint64_t ino = 0;  // 0: no file.

    explicit operator bool() const { return ino != 0; }
    auto operator<=>(const FileId&) const = default;
};
TRACELANE_STORED(FileId, dev, ino)

enum class Purpose : std::uint8_t { Unknown, Data, ReadAhead, Metadata, Journal, Checkpoint, Gc, Verity, Swap };

[[nodiscard]] std::optional<std::string_view> nameOf(Purpose purpose);

enum class Direction : std::uint8_t { Read, Write, Either };

// Where some of a file, or of the file system's own data, lies on the file system's device. In its blocks.
struct Extent {
    FileId file;  // Its inode is 0 for metadata.
    std::uint64_t fileBlock = 0;
    std::uint64_t block = 0;
    std::uint64_t blocks = 0;
    // Any extent explains a later read. Write also explains one write, and Either any number.
    Direction direction = Direction::Read;
};

// A thread says that it is about to read or write a file, but not where that lies.
struct Announcement {
    static constexpr std::uint64_t unknown = UINT64_MAX;
    enum class Kind : std::uint8_t { Pages, ReadAhead, Direct, Writeback, Done };

    Kind kind = Kind::Done;
    FileId file;
    std::uint64_t offset = unknown;  // Bytes.
    std::uint64_t bytes = unknown;
    Direction direction = Direction::Read;
};

// A bio as the file system hands it over, for recordings that lack the block layer's own event.
struct SubmittedBio {
    std::uint32_t dev = 0;
    std::uint64_t sector = 0;
    std::uint64_t bytes = 0;
    bool isWrite = false;
};

// Reads a T from each event of a type, if that event has one.
template <typename T>
struct EventReader {
    const EventType* type = nullptr;
    std::function<std::optional<T>(Bytes payload)> read;
};

// For readers: the file that two fields name, and an announcement from an event with `ino`, these fields and
// perhaps `dev` and `rw`.
[[nodiscard]] FileId fileIn(Bytes payload, const NumberField& dev, const NumberField& ino);
[[nodiscard]] EventReader<Announcement> announcing(const EventType* type, Announcement::Kind kind,
                                                   std::string_view offset = {}, std::string_view bytes = {},
                                                   int shift = 0);

// Whether pages are 16 KiB and not 4 KiB, as Android says in the kernel's release.
[[nodiscard]] bool hasLargePages(const Trace& trace);

struct FileSystem {
    std::string_view name;             // "f2fs". Empty for what the kernel does for any of them.
    int blockShift = 3;                // A block is 1 << blockShift sectors, until bios show another size.
    bool blockSizeVaries = false;      // Whether they may.
    bool flagsItsMetadata = false;     // Whether a bio without the M flag is always some file's data.
    bool remembersExtents = false;     // Whether it finds a file's next blocks without any event.
    bool seesAllWrites = true;         // Whether every buffered write has an event in this recording.
    std::uint64_t firstFileInode = 1;  // Lower ones hold its own data.

    SpanTypes fsync;                               // With `dev` and `ino`.
    std::vector<SpanTypes> transfers;              // Reads and writes of a file, with `ino`.
    std::vector<const EventType*> bufferedWrites;  // With `dev`, `ino`, `pos` and `copied`.
    std::vector<const EventType*> others;          // More whose `dev` is one of its volumes.
    std::vector<EventReader<Extent>> extents;
    std::vector<EventReader<Announcement>> announcements;
    std::vector<EventReader<SubmittedBio>> bios;
    std::vector<EventReader<bool>> flushes;  // In an fsync: whether it asked for a flush.

    // Of an fsync's last event: why it needed a checkpoint, or 0; and whether it waited for a pause of its volume.
    std::function<std::optional<std::uint64_t>(Bytes)> checkpointReason;
    std::function<bool(Bytes)> waitsForPause;
    SymbolTable checkpointReasons;

    std::vector<std::pair<std::string_view, Purpose>>
        workers;                                // How its own threads' names start. Unknown: it works for others.
    std::vector<std::string_view> pauseEvents;  // Without these its pauses are not seen.
    std::string_view recordForFsyncs;           // For hints.
    std::string_view recordForWrites;
    std::string_view recordForFiles;
};

struct FileSystems {
    [[nodiscard]] static FileSystems compute(Context& context);

    // A list for a hint, such as of every `recordForFiles`.
    [[nodiscard]] std::string list(std::string_view FileSystem::* events) const;

    std::vector<const FileSystem*> all;
};

// The mounted file systems that the events show.
struct Volumes {
    [[nodiscard]] static Volumes compute(Context& context);

    [[nodiscard]] const FileSystem* on(std::uint32_t dev) const;  // Null if there is none.
    [[nodiscard]] Value nameOn(std::uint32_t dev) const;

    std::map<std::uint32_t, const FileSystem*> byDev;
};

// The file that any event is about, where it has fields for one.
class FileFields {
public:
    explicit FileFields(const Trace& trace);

    [[nodiscard]] FileId operator()(EventIndex event) const
    {
        return {static_cast<std::uint32_t>(dev_(event).value_or(0)), ino_(event).value_or(0)};
    }

private:
    FieldByType dev_;
    FieldByType ino_;
};

}  // namespace tracelane
