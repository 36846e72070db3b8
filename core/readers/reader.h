#pragma once

#include "core/trace/trace_builder.h"

#include <filesystem>

namespace tracelane {

// What reading a file does with the user's index cache. With FindOrKeepLater, the caller says when to start writing.
enum class CacheUse : std::uint8_t { None, Find, FindOrKeep, FindOrKeepLater };

struct ReadOptions {
    std::vector<EventFormat> formats;  // For a recording that has lost its own.
    SymbolMap kallsyms;                // Replaces the recording's kernel symbols unless empty.

    // If not 0, read only about this many bytes of events from the start, quickly, and report no cut.
    std::uint64_t previewBytes = 0;
};

// What a reader is given: the file with any archive, compression or UTF-16 taken off.
struct ReaderInput {
    std::string name;  // For messages.
    StoragePtr storage;
    std::vector<StoragePtr> parts;  // The other files of a recording that has several.
    const ReadOptions& options;
    const Job& job;
};

// A reader fills the builder and returns the storage that its payloads lie in. It keeps what is whole of a damaged
// file and adds a problem. If nothing is usable it throws Error, or Malformed for readTrace to word.
struct Reader {
    bool (*recognises)(Bytes file);
    StoragePtr (*read)(const ReaderInput& input, TraceBuilder& builder);
};

// Reads a recording of any format, picked by content. The path may be "-", a folder or ARCHIVE::MEMBER.
// Throws Error, which may be MemberNeeded, or Cancelled.
[[nodiscard]] TracePtr readTrace(const std::filesystem::path& path, const ReadOptions& options = {},
                                 const Job& job = {}, CacheUse cacheUse = CacheUse::None);
[[nodiscard]] TracePtr readTrace(const std::string& name, StoragePtr storage, const ReadOptions& options = {},
                                 const Job& job = {});

// The start of a large uncompressed file, or null if the file is not worth a preview or cannot give one.
[[nodiscard]] TracePtr readPreview(const std::filesystem::path& path, std::uint64_t bytes, ReadOptions options,
                                   const Job& job);

// For ReadOptions: the formats of a recording or a tracefs folder, and a kallsyms file. Both throw Error.
[[nodiscard]] std::vector<EventFormat> readFormats(const std::filesystem::path& source, const Job& job = {});
[[nodiscard]] SymbolMap readKallsyms(const std::filesystem::path& path, const Job& job = {});

}  // namespace tracelane
