#pragma once

#include "core/analysis/common/pause.h"
#include "core/analysis/files/file_system.h"
#include "core/analysis/mapping/bio_routes.h"

namespace tracelane {

// Some of one read or write: bytes with one origin, file and purpose.
struct IoShare {
    static constexpr std::uint32_t noSector = UINT32_MAX;

    Row io = noRow;                  // In TopIo. noRow if the recording has only bios.
    Row bio = noRow;                 // The bio that was submitted, where there is one.
    EventIndex submitted = noEvent;  // Where it entered the stack.
    EventIndex origin = noEvent;     // An event of the thread whose work caused it. noEvent if only a worker is known.
    std::uint32_t bytes = 0;
    std::uint32_t file = 0;  // Into IoOrigins::files, of which the first is no file.
    std::uint32_t fileSector = noSector;
    Purpose purpose = Purpose::Unknown;
    bool isInferred = false;  // See FilePiece.

    [[nodiscard]] bool isUnexplained() const { return file == 0 && purpose <= Purpose::ReadAhead; }
};

// Who and what each read and write is for, through workers, merges, splits and mapped devices.
struct IoOrigins {
    [[nodiscard]] static IoOrigins compute(Context& context);

    [[nodiscard]] std::span<const IoShare> sharesOf(Row io) const;  // None unless it is a read or a write.
    [[nodiscard]] const IoShare* mainShareOf(Row io) const;         // One of those with most bytes in common, or null.
    [[nodiscard]] FileId fileOf(const IoShare& share) const { return files[share.file]; }

    BigVector<IoShare> shares;  // By row.
    std::vector<FileId> files{FileId()};
    bool hasUnexplained = false;
    bool hasInferred = false;
    bool lacksOrigins = false;  // Some share is unexplained, and has no origin either.

    // The events without which origins, purposes or submitters are only inferred, for a hint. Empty if none is missing.
    std::string missingForOrigins;
    std::string missingForPurposes;
    std::string missingForSubmitters;
};
TRACELANE_STORED(IoOrigins, shares, files, hasUnexplained, hasInferred, lacksOrigins, missingForOrigins,
                 missingForPurposes, missingForSubmitters)

// What the file systems' own threads, and any thread in a pause, are doing.
class FileSystemWork {
public:
    [[nodiscard]] static FileSystemWork compute(Context& context);

    [[nodiscard]] Purpose purposeAt(EventIndex event) const;  // Unknown if it is no such work.
    [[nodiscard]] bool isForOthers(EventIndex event) const;   // Whether its thread is a worker.

    // The checkpoint or commit that the event's thread was writing, as a place in Pauses::all, or noRow.
    [[nodiscard]] Row commitAround(EventIndex event) const { return commits_.around(event); }

private:
    struct Role {
        Purpose purpose = Purpose::Unknown;
        bool isForOthers = false;
    };

    explicit FileSystemWork(Context& context);
    [[nodiscard]] Role roleNamed(Bytes name) const;
    [[nodiscard]] Role roleAt(EventIndex event) const;

    const Trace& trace_;
    const FileSystems& systems_;
    const Pauses& pauses_;
    ThreadSpans commits_;
    ThreadSpans collections_;
    std::vector<Role> roles_;  // By thread.
};

// The thread's name. Block events have it too, for a kernel thread that the recorder left out.
[[nodiscard]] std::optional<Bytes> threadNameAt(const Trace& trace, EventIndex event);

void addOriginColumns(Context& context, Table& requests);

}  // namespace tracelane
