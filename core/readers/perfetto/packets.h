#pragma once

#include "core/readers/reader.h"

namespace tracelane::perfetto {

[[nodiscard]] bool looksLikePerfetto(Bytes file);

// Takes one TracePacket from the front of a trace. Takes nothing if no whole one is there.
[[nodiscard]] std::optional<Bytes> takePacket(Bytes& trace);

// A trace of whole packets, none of them compressed.
struct PlainPackets {
    StoragePtr storage;
    std::vector<Bytes> stretches;     // Of whole packets. Between two of them, some are missing.
    std::uint64_t trailingBytes = 0;  // After the last whole packet.
    std::uint64_t damagedBytes = 0;
    std::uint64_t damagedPackets = 0;
};

[[nodiscard]] PlainPackets unpackPackets(const ReaderInput& input);

}  // namespace tracelane::perfetto
