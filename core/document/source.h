#pragma once

#include "core/document/document.h"
#include "core/readers/reader.h"

namespace tracelane {

// A recording, and all that says how to read and analyse it.
struct Source {
    std::filesystem::path path;      // A file, a folder, ARCHIVE::MEMBER, or "-" for standard input.
    std::filesystem::path formats;   // Another recording or a tracefs folder, for a file that has lost its own.
    std::filesystem::path kallsyms;  // Both may be empty.
    AnalysisOptions analysis;
    CacheUse cacheUse = CacheUse::FindOrKeep;

    // If set, the recording is these bytes and `path` only names it: what a running recording holds so far.
    StoragePtr bytes;

    // What `formats` and `kallsyms` hold. Reading it beforehand lets copies of this source share it. Throws Error.
    const ReadOptions& readSupplements(const Job& job = {});
    std::shared_ptr<const ReadOptions> supplements;
};

// Throws Error or Cancelled.
[[nodiscard]] DocumentPtr openDocument(Source source, const Job& job = {});

// About this many bytes from the start of a large file, or null if the file is not worth a preview or cannot give one.
[[nodiscard]] DocumentPtr openPreview(Source source, std::uint64_t bytes, const Job& job);

}  // namespace tracelane
