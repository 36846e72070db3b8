#pragma once

#include "core/analysis/files/file_system.h"

#include <unordered_map>

namespace tracelane {

// The paths of inodes, from any event that names one, and from what the recorder stored. Inode numbers are reused, so
// a path holds from the event that names it until another does.
class FileNames {
public:
    [[nodiscard]] static FileNames compute(Context& context);

    [[nodiscard]] bool empty() const { return byFile_.empty() && byThread_.empty(); }

    // The path that the file had at this event. Without a device, only that event's thread can tell.
    [[nodiscard]] std::optional<Bytes> find(FileId file, EventIndex event) const;
    [[nodiscard]] std::string describe(FileId file, EventIndex event) const;  // Its path, or "inode 7", as bytes.

    static constexpr std::string_view toRecord = "f2fs:f2fs_data*_start or android_fs:*, or use tracelane-cli record";

private:
    class Reader;

    struct Name {
        EventIndex since = 0;
        std::string path;
    };
    friend TRACELANE_STORED(Name, since, path) using Names = std::vector<Name>;

    const Trace* trace_ = nullptr;
    std::map<FileId, Names> byFile_;
    std::map<std::pair<std::uint64_t, std::int32_t>, Names> byThread_;  // By inode and tid.
};

}  // namespace tracelane
