#pragma once

#include "core/base/error.h"
#include "core/io/storage.h"
#include "core/trace/problems.h"

namespace tracelane {

// The files of one recording, the main one first.
struct RecordingFiles {
    std::vector<std::string> names;  // Within their folder.
    std::vector<StoragePtr> contents;
    std::string member;  // Its name in an archive.
    Problems problems;
};

// An archive holds several recordings, and none of them was named.
class MemberNeeded : public Error {
public:
    MemberNeeded(const std::string& archive, const std::string& cause, std::vector<std::string> members);

    // Each opens as ARCHIVE::MEMBER. Printable.
    [[nodiscard]] const std::vector<std::string>& members() const { return members_; }

private:
    std::vector<std::string> members_;
};

struct ArchiveInput {
    std::string name;  // For messages.
    StoragePtr storage;
    std::uint64_t maxBytes = 0;  // What one pass over it may unpack.
    bool (*isRecording)(Bytes start) = nullptr;
};

// Unpacks that member, or without one the only recording. A member may be a folder that is a recording, and one of an
// inner archive is INNER::MEMBER. Throws MemberNeeded, Error or Cancelled.
[[nodiscard]] RecordingFiles unpackRecording(const ArchiveInput& archive, const std::string& member, const Job& job);

}  // namespace tracelane
