#pragma once

#include "core/readers/perf/records.h"
#include "core/readers/reader.h"

namespace tracelane::perf {

// Plain records in one storage.
struct FlatRecords {
    StoragePtr storage;
    std::vector<RecordStream> streams;
    std::optional<std::string> damage;  // Why unpacking stopped early.
};

// Copies the streams into a spool, putting the content of compressed records in their place.
[[nodiscard]] FlatRecords flatten(std::span<const Bytes> streams, ByteOrder order, const ReaderInput& input);

}  // namespace tracelane::perf
