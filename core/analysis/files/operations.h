#pragma once

#include "core/analysis/files/file_system.h"

// What threads do to files, on every file system.
namespace tracelane {

struct Fsyncs : EventSpans {
    static constexpr std::string_view tableName = "fsyncs";

    [[nodiscard]] static Fsyncs compute(Context& context);

    [[nodiscard]] FileId fileOf(Row row) const { return files(rows[row].first()); }
    [[nodiscard]] const FileSystem& systemOf(Row row) const { return *systemOfType[trace.typeId(rows[row].first())]; }
    [[nodiscard]] std::optional<std::uint64_t> reasonOf(Row row) const;  // 0: it needed no checkpoint.
    [[nodiscard]] bool waitsForPause(Row row) const;

    FileFields files{trace};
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
