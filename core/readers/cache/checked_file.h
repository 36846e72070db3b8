#pragma once

#include "core/io/storage.h"

#include <span>
#include <vector>

// A file of aligned sections with a checksum over all of them. Only the machine that wrote it reads it.
namespace tracelane {

[[nodiscard]] std::uint64_t checksum(Bytes bytes);

[[nodiscard]] std::uint64_t checkedFileSize(std::span<const Bytes> sections);
[[nodiscard]] bool writeCheckedFile(std::FILE* file, std::span<const Bytes> sections, const Job& job);

class CheckedFile {
public:
    explicit CheckedFile(StoragePtr storage);  // Throws Malformed if the sections do not fit it.

    [[nodiscard]] const StoragePtr& storage() const { return storage_; }
    [[nodiscard]] std::span<const Bytes> sections() const { return sections_; }
    [[nodiscard]] bool isIntact(const Job& job) const;  // Reads all of it.

private:
    StoragePtr storage_;
    std::vector<Bytes> sections_;
    std::uint64_t checksum_ = 0;
};

}  // namespace tracelane
