#pragma once

#include "core/base/bytes.h"
#include "core/base/job.h"

#include <filesystem>
#include <optional>
#include <string>

struct archive;

namespace tracelane {

[[nodiscard]] bool isArchive(Bytes file);       // zip or tar.
[[nodiscard]] bool isPackedStream(Bytes file);  // xz, bzip2 or lz4, which ArchiveReader reads as one member.

// Reads the ordinary files of an archive in turn. Their names are only ever text: nothing is written under them.
class ArchiveReader {
public:
    // Throws Error, naming the input, once more than maxOutput bytes have been unpacked.
    ArchiveReader(Bytes file, std::string inputName, std::uint64_t maxOutput, const Job& job);
    ArchiveReader(const ArchiveReader&) = delete;
    ArchiveReader& operator=(const ArchiveReader&) = delete;
    ~ArchiveReader();

    // The next file's name, with / between folders, or none at the end. Both throw Malformed at damage.
    [[nodiscard]] std::optional<std::string> next();
    void read(const std::function<void(Bytes)>& sink, std::uint64_t wanted = UINT64_MAX);

private:
    [[noreturn]] void fail() const;

    archive* archive_;
    Bytes file_;
    std::string inputName_;
    std::uint64_t maxOutput_;
    const Job& job_;
    std::string room_;
    bool isOpen_ = false;
    bool isEncrypted_ = false;
    std::uint64_t entries_ = 0;
    std::uint64_t unpacked_ = 0;
};

// ARCHIVE::MEMBER, taken apart.
struct MemberPath {
    std::filesystem::path file;
    std::string member;  // Empty if the path is a file's own, or if no part of it is.
};

inline constexpr std::string_view memberSeparator = "::";

[[nodiscard]] MemberPath splitMemberPath(const std::filesystem::path& path);

}  // namespace tracelane
