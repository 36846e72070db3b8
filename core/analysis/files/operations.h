#pragma once

#include "core/analysis/files/file_system.h"

// What threads do to files, on every file system.
namespace tracelane {

struct Fsyncs : EventSpans {
    static constexpr std::string_view tableName = "fsyncs";

    [[nodiscard]] static Fsyncs compute(Context& context);

    [[nodiscard]] FileId fileOf(Row row) const { return facts[row].file; }
    [[nodiscard]] const FileSystem& systemOf(Row row) const { return *systemOfType[trace.typeId(rows[row].first())]; }
    [[nodiscard]] std::optional<std::uint64_t> reasonOf(Row row) const { return facts[row].reason; }
    [[nodiscard]] bool waitsForPause(Row row) const { return facts[row].waitsForPause; }

    // What many ask of a row, read once since its payloads lie far from the next row's.
    struct Facts {
        FileId file;
        std::optional<std::uint64_t> reason;  // 0: it needed no checkpoint.
        bool waitsForPause = false;
    };

    BigVector<Facts> facts;
    std::vector<const FileSystem*> systemOfType;
    SymbolTable reasonNames;
};

// Reads and writes of a file, from a thread's entry into the file system to its exit. Of nested ones, the outermost.
struct FileTransfers {
    struct Transfer {
        EventIndex begin = noEvent;
        EventIndex end = noEvent;
        FileId file;                              // Its device may be 0.
        Direction direction = Direction::Either;  // Either: the events do not tell.
    };

    [[nodiscard]] static FileTransfers compute(Context& context);

    std::vector<Transfer> rows;  // By begin. All have both ends.
};

// An event for each page that a write() put in the page cache.
struct BufferedWrites {
    [[nodiscard]] static BufferedWrites compute(Context& context);

    FileFields files;
    FieldByType position;
    FieldByType copied;
    std::vector<const EventType*> types;
    BigVector<EventIndex> events;
};

}  // namespace tracelane
