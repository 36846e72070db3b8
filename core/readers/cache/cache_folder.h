#pragma once

#include "core/readers/cache/index_cache.h"

#include <span>

// The files in the cache's folder. Those of one recording start with one stem. Another program may remove any of them.
namespace tracelane::cache_folder {

inline constexpr std::string_view indexSuffix = ".index";
inline constexpr std::string_view resultSuffix = ".result";

struct Entry {
    std::filesystem::path path;
    std::uint64_t bytes = 0;
    std::filesystem::file_time_type written;
};

// Oldest first, with the drafts that a killed program left.
[[nodiscard]] std::vector<Entry> entries(const std::filesystem::path& folder);

// Removes the oldest entries, but none whose name starts with `spared`. Gives whether that was enough.
bool shrinkTo(const std::filesystem::path& folder, std::uint64_t mostBytes, std::string_view spared = {});

void removeRecording(const std::filesystem::path& folder, std::string_view stem);

// Writes a checked file whole or not at all: not if there is no room, or if it is stale by the end.
void write(const IndexCache& cache, std::string_view stem, std::string_view suffix, std::span<const Bytes> sections,
           const std::function<bool()>& isStale, const Job& job);

}  // namespace tracelane::cache_folder
