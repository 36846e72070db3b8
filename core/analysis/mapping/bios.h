#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/device/io_log.h"

namespace tracelane {

inline constexpr int bioSectorShift = 9;

// A bio at one device. What a mapped device or a partition passes down is a child of it.
struct Bio {
    std::uint64_t sector = 0;
    std::uint32_t sectors = 0;
    std::uint32_t dev = 0;           // In the kernel's encoding.
    EventIndex start = noEvent;      // Where it was queued; at a partition, where it was remapped.
    EventIndex allocated = noEvent;  // Where it got a request of its own.
    EventIndex complete = noEvent;   // Only where an event tells of the bio itself. See BioRoutes::completionOf.
    Row parent = noRow;
    std::uint32_t offsetInParent = 0;  // Sectors.
    IoKind kind = IoKind::Other;
    bool isReadAhead : 1 = false;
    bool isMetadata : 1 = false;
    bool flushes : 1 = false;  // It needs a flush before or after its data, or is one.
    bool hasChildren : 1 = false;
    bool isInferred : 1 = false;   // No remap event ties it to its parent: its size, place and thread do.
    bool isPartition : 1 = false;  // It was never queued here, but only passed through.

    [[nodiscard]] std::uint64_t end() const { return sector + sectors; }
    [[nodiscard]] std::uint64_t bytes() const { return std::uint64_t{sectors} << bioSectorShift; }
    [[nodiscard]] bool transfers() const { return kind == IoKind::Read || kind == IoKind::Write; }
};

struct Bios {
    static constexpr std::string_view tableName = "bios";
    static constexpr std::string_view queueEvent = "block:block_bio_queue";
    static constexpr std::string_view remapEvent = "block:block_bio_remap";
    static constexpr std::string_view completeEvent = "block:block_bio_complete";

    [[nodiscard]] static Bios compute(Context& context);

    // The bio that was submitted, and how many sectors into it this one starts.
    [[nodiscard]] std::pair<Row, std::uint64_t> rootOf(Row row) const;

    BigVector<Bio> rows;           // By start, so a parent comes before its children.
    bool fromFileSystems = false;  // The block layer's events are missing, so these are what file systems handed over.
};
TRACELANE_STORED(Bios, rows, fromFileSystems)

// Whether a thread of this name does work for others, so that what it submits is not its own.
[[nodiscard]] bool isKernelWorker(Bytes name);

}  // namespace tracelane
