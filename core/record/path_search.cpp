#include "core/record/path_search.h"

#include "core/base/text_scan.h"

#include <thread>

namespace tracelane::record {
namespace {

// One `find` over one file system.
struct Walk {
    std::uint32_t dev = 0;
    std::string mount;
    std::unordered_set<std::uint64_t> wanted;
    Process process;
    std::string received;

    // Each is "INODE PATH". Another mount point has the inode of what is mounted on it.
    void takeEntries(const std::set<std::string>& mountPoints, StorageLayout& layout)
    {
        Bytes rest = received;
        for (std::size_t end = rest.find('\0'); end != Bytes::npos; end = rest.find('\0')) {
            Bytes entry = rest.substr(0, end);
            rest.remove_prefix(end + 1);
            const auto inode = scan::takeNumber<std::uint64_t>(entry);
            if (!inode || !scan::takePrefix(entry, " ") || !wanted.contains(*inode))
                continue;
            if (entry == mount || !mountPoints.contains(std::string(entry))) {
                layout.paths[{dev, *inode}] = entry;
                wanted.erase(*inode);
            }
        }
        received = std::string(rest);
    }
};

// Inodes that hold the file system's own blocks have no path, and looking for one would walk everything.
void dropInternalInodes(std::unordered_set<std::uint64_t>& inodes, std::string_view fs)
{
    constexpr std::uint64_t f2fsRoot = 3;
    constexpr std::uint64_t ext4Root = 2;
    constexpr std::uint64_t ext4FirstOrdinary = 11;
    std::erase_if(inodes, [&](std::uint64_t inode) {
        return (fs == "f2fs" && inode < f2fsRoot) || (fs == "ext4" && inode < ext4FirstOrdinary && inode != ext4Root);
    });
}

}  // namespace

std::size_t findPaths(const Target& target, InodesByDevice wanted, const std::set<std::string>& mountPoints,
                      StorageLayout& layout, std::chrono::seconds patience)
{
    std::vector<Walk> walks;
    for (const StoredDevice& device : layout.devices) {
        std::unordered_set<std::uint64_t>& inodes = wanted[device.dev];
        dropInternalInodes(inodes, device.fs);
        if (inodes.empty() || !device.mount.starts_with('/'))
            continue;
        // It ends by itself should we be gone, since its output is then closed.
        walks.push_back(
            {device.dev, device.mount, std::move(inodes),
             target.startAsRoot({"find", device.mount, "-xdev", "-printf", "%i ", "-print0"}, Capture::Output)});
    }

    const auto deadline = Clock::now() + patience;
    while (!walks.empty() && Clock::now() < deadline) {
        bool isIdle = true;
        for (Walk& walk : walks) {
            const std::size_t before = walk.received.size();
            if (!walk.process->read(walk.received))
                walk.wanted.clear();
            isIdle = isIdle && walk.received.size() == before;
            walk.takeEntries(mountPoints, layout);
        }
        std::erase_if(walks, [](const Walk& walk) { return walk.wanted.empty(); });
        if (isIdle)
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    std::size_t missing = 0;
    for (const Walk& walk : walks)
        missing += walk.wanted.size();
    return missing;
}

}  // namespace tracelane::record
