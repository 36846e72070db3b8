#pragma once

#include "core/base/bytes.h"
#include "core/base/job.h"

#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

namespace tracelane {

// Read-only bytes at a fixed address. If a mapped file shrinks, its missing pages read as zeros and changed() is true.
class Storage {
public:
    Storage() = default;
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    virtual ~Storage() = default;

    [[nodiscard]] virtual Bytes bytes() const = 0;

    // Whether bytes() may no longer be what was first read. Costs a system call.
    [[nodiscard]] virtual bool changed() const { return false; }

    // Differs for another file, and after any change to this one. Empty if that cannot be promised.
    [[nodiscard]] virtual std::string identity() const { return {}; }
};

using StoragePtr = std::shared_ptr<const Storage>;

// Maps a file. "-" (standard input) and pipes are read to their end into a Spool. Throws Error.
[[nodiscard]] StoragePtr openFile(const std::filesystem::path& path, const Job& job = {});

[[nodiscard]] StoragePtr storageOf(std::string bytes);

// A small file, or one under /sys whose size is not known, as a whole. Throws Error, also past maxBytes.
[[nodiscard]] std::string readSmallFile(const std::filesystem::path& path, std::size_t maxBytes);

// Collects bytes, past the first few megabytes in an unlinked file in the cache folder, to be read as a Storage.
class Spool {
public:
    explicit Spool(std::string inputName);  // Named in errors.
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;
    ~Spool();

    // Returns where the bytes went. Safe from several threads. Throws Error if the disk is full.
    std::uint64_t append(Bytes bytes);

    [[nodiscard]] std::uint64_t size() const;
    [[nodiscard]] StoragePtr finish();

private:
    void flush(Bytes bytes);

    std::string inputName_;
    mutable std::mutex mutex_;
    std::string pending_;
    std::FILE* file_ = nullptr;
    std::uint64_t size_ = 0;
};

}  // namespace tracelane
