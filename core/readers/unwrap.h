#pragma once

#include "core/io/storage.h"
#include "core/trace/problems.h"

namespace tracelane {

// Whether the bytes start as gzip, zstd, xz, bzip2, lz4 or UTF-16 does.
[[nodiscard]] bool isWrapped(Bytes file);

// Takes off such wrappers, however nested. Damage is a problem if something was unpacked before it, else an Error.
[[nodiscard]] StoragePtr unwrap(const std::string& name, StoragePtr storage, Problems& problems, const Job& job,
                                std::optional<std::uint64_t> maxBytes = std::nullopt);

// Enough of the start of what a file's start unwraps to, to recognise it by.
[[nodiscard]] std::string unwrapStart(Bytes start, const Job& job);

// Throws Error if this is a binary recording that was treated as text on its way here.
void refuseMangled(const std::string& name, Bytes file);

}  // namespace tracelane
