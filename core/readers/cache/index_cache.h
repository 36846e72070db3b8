#pragma once

#include "core/trace/trace.h"

#include <filesystem>

namespace tracelane {

// A recording whose index may be in the cache.
struct CacheKey {
    std::string name;  // As the user gave it.
    std::filesystem::path path;
    std::string member;  // Of an archive; else empty.
    StoragePtr file;
};

// The indexes of large recordings and what was worked out from them, kept in a folder that only the user can read. Any
// number of programs may share it. Failing to find or keep anything is never an error: it is then worked out as usual.
struct IndexCache {
    std::filesystem::path folder;
    std::uint64_t mostBytes = std::uint64_t{8} << 30;  // The oldest files go first. 0 switches the cache off.
    std::size_t leastEvents = 1'000'000;               // Fewer are read in no time.
    std::chrono::nanoseconds leastWork{1'000'000};     // A result that is quicker to make is not worth a file.
    bool isReadOnly = false;

    // In the user's cache folder, with the cap of TRACELANE_CACHE_MIB. Throws Error if that is no number.
    [[nodiscard]] static IndexCache ofUser();

    // Null unless this program made the index, from the file as it is now, and all of it is intact.
    [[nodiscard]] TracePtr find(const CacheKey& key, const Job& job) const;

    // Gives the trace a ResultCache, which writes the index first.
    void keep(const CacheKey& key, Trace& trace) const;

    struct Usage {
        std::size_t indexes = 0;
        std::uint64_t bytes = 0;
    };
    [[nodiscard]] Usage usage() const;
    void clear() const;  // Throws Error.
};

}  // namespace tracelane
