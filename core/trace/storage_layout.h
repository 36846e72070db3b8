#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tracelane {

// A disk, a partition or a mapped device. Device numbers are as in events: major << 20 | minor.
struct StoredDevice {
    std::uint32_t dev = 0;
    std::string name;    // "sda21", or a mapped device's own name: "userdata".
    std::string kind;    // "disk", "partition", "mapped" or "loop".
    std::string target;  // Of a mapped device, where known: "linear", "verity", "default-key".

    std::optional<std::uint32_t> parentDev;    // Absent for a disk, and where there are several.
    std::optional<std::uint64_t> offsetBytes;  // Absent unless it is one stretch of its parent.
    std::string fs;                            // Empty if it is not mounted, as is the mount point.
    std::string mount;
};

// What the recorder learnt about the machine's storage besides the events. Most recordings have none of it.
struct StorageLayout {
    std::vector<StoredDevice> devices;

    // Absolute paths, by the file system's device and the inode number.
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::string> paths;
};

}  // namespace tracelane
