#pragma once

#include "core/base/job.h"
#include "core/io/output.h"
#include "core/record/file_head.h"
#include "core/trace/time.h"

#include <fstream>
#include <mutex>

namespace tracelane::record {

// A trace.dat that is valid at every moment while it grows, so that it outlives a killed recorder. The format wants a
// CPU's pages in one piece, so each CPU has room to spare, and moves to the end of the file when it has used that up.
// CPUs are given by their index in the description. Safe from several threads. All throws Error.
class GrowingFile {
public:
    // Commits `output`, which leads to `path`.
    GrowingFile(FileOutput& output, std::filesystem::path path, const FileDescription& description);

    // The first of these pages replaces that CPU's last one.
    void extend(std::size_t cpu, Bytes pages);

    [[nodiscard]] std::string pagesAround(std::size_t cpu, TimeRange range, const Job& job);
    [[nodiscard]] std::uint64_t bytesAround(TimeRange range);  // Of all CPUs.

    // Replaces the file with one without gaps, under this description. It stays as it was if that fails.
    void finish(const FileDescription& description);

private:
    struct Region {
        std::uint64_t offset = 0;
        std::uint64_t room = 0;
        std::vector<TimeNs> pageStarts;
    };

    [[nodiscard]] std::uint64_t bytesOf(const Region& region) const { return region.pageStarts.size() * pageSize_; }
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> offsetsAround(const Region& region, TimeRange range) const;
    void moveToEnd(Region& region, std::uint64_t room);
    void writeTable();
    void writeAt(std::uint64_t offset, Bytes bytes);
    std::string readPiece(const Region& region, std::uint64_t from, std::uint64_t to);  // Or the start of it.

    std::filesystem::path path_;
    FileHead head_;
    std::vector<std::uint32_t> cpus_;
    std::uint32_t pageSize_;
    std::mutex mutex_;
    std::mutex indexMutex_;  // Page starts change under both, so that bytesAround never waits for the disk.
    std::fstream file_;
    std::vector<Region> regions_;
    std::uint64_t end_;
};

}  // namespace tracelane::record
