#pragma once

#include "core/readers/cache/index_cache.h"

#include <span>

namespace tracelane {

// The files in the cache's folder, as listed once and then changed through this. Those of one recording start with one
// stem. Another program may add or remove any meanwhile.
class CacheFolder {
public:
    static constexpr std::string_view indexSuffix = ".index";
    static constexpr std::string_view resultSuffix = ".result";

    struct Entry {
        std::filesystem::path path;
        std::uint64_t bytes = 0;
        std::filesystem::file_time_type written;
    };

    explicit CacheFolder(const IndexCache& cache);

    // Oldest first, with the drafts that a killed program left.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    // Removes the oldest entries, but none with the spared stem. Gives whether that was enough.
    bool shrinkTo(std::uint64_t mostBytes, std::string_view spared = {});
    void removeRecording(std::string_view stem);

    // Writes a checked file whole or not at all: not if there is no room, or if it is stale by the end.
    void write(std::string_view stem, std::string_view suffix, std::span<const Bytes> sections,
               const std::function<bool()>& isStale, const Job& job);

private:
    const IndexCache& cache_;
    std::vector<Entry> entries_;
};

}  // namespace tracelane
