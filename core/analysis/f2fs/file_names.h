#pragma once

#include "core/analysis/analysis.h"

namespace tracelane {

// The paths of inodes, from the events that Android's kernels give a path. These name no device, and inode numbers
// are reused, so a path is trusted only for the thread that used it, or if the number never had another.
class FileNames {
public:
    [[nodiscard]] static FileNames compute(Context& context);

    [[nodiscard]] bool empty() const { return uses_.empty(); }

    // The path of the inode that this event is about.
    [[nodiscard]] std::optional<Bytes> find(std::optional<std::uint64_t> ino, EventIndex event) const;

private:
    struct Use {
        EventIndex since = 0;
        Bytes path;
    };

    const Trace* trace_ = nullptr;
    std::map<std::pair<std::uint64_t, std::int32_t>, std::vector<Use>> uses_;  // By inode and tid.
    std::map<std::uint64_t, std::optional<Bytes>> onlyPath_;
};

}  // namespace tracelane
