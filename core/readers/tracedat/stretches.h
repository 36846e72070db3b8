#pragma once

#include "core/readers/tracedat/header.h"

namespace tracelane::tracedat {

struct PackedChunk {
    Bytes bytes;  // Empty for chunks that were lost.
    std::uint32_t plainSize = 0;
};

// Consecutive pages of one CPU: one worker's task.
struct Stretch {
    std::size_t buffer = 0;  // Into Header::buffers.
    std::uint32_t cpu = 0;
    std::uint32_t pageSize = 0;
    Bytes pages;  // In the file, if they are not in chunks.
    std::vector<PackedChunk> chunks;
};

struct Stretches {
    std::vector<Stretch> all;  // By buffer, then CPU, which is how trace-cmd orders equal times.
    bool isCut = false;
};

// With previewBytes, takes the same share of each CPU's data. Throws Malformed if the tables contradict the file's
// size.
[[nodiscard]] Stretches cutIntoStretches(Bytes file, const Header& header, std::uint64_t previewBytes);

}  // namespace tracelane::tracedat
