#include "core/record/growing_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <cerrno>
#include <fmt/format.h>

namespace tracelane::record {
namespace {

constexpr std::uint64_t pieceBytes = std::uint64_t{1} << 20;

Error recordingFileError(const std::filesystem::path& path, std::string_view verb)
{
    return {pathText(path), fmt::format("it cannot be {} ({})", verb, std::generic_category().message(errno)),
            "Free some space, or record to another disk"};
}

}  // namespace

GrowingFile::GrowingFile(FileOutput& output, std::filesystem::path path, const FileDescription& description)
    : path_(std::move(path)), head_(description), cpus_(description.cpus), pageSize_(description.page.size),
      regions_(cpus_.size(), {.offset = head_.size()}), end_(head_.size())
{
    output.write(head_.before(std::vector<std::uint64_t>(cpus_.size())));
    output.commit();
    file_.rdbuf()->pubsetbuf(nullptr, 0);
    file_.open(path_, std::ios::in | std::ios::out | std::ios::binary);
    if (!file_)
        throw recordingFileError(path_, "opened");
}

void GrowingFile::writeAt(std::uint64_t offset, Bytes bytes)
{
    file_.clear();
    if (!file_.seekp(static_cast<std::streamoff>(offset)).write(bytes.data(), std::ssize(bytes)).flush())
        throw recordingFileError(path_, "written");
}

std::string GrowingFile::readPiece(const Region& region, std::uint64_t from, std::uint64_t to)
{
    std::string piece(std::min(to - from, pieceBytes), '\0');
    file_.clear();
    if (!file_.seekg(static_cast<std::streamoff>(region.offset + from)).read(piece.data(), std::ssize(piece)))
        throw recordingFileError(path_, "read");
    return piece;
}

void GrowingFile::moveToEnd(Region& region, std::uint64_t room)
{
    if (region.offset + region.room != end_) {
        for (std::uint64_t at = 0; at < bytesOf(region); at += pieceBytes)
            writeAt(end_ + at, readPiece(region, at, bytesOf(region)));
        region.offset = end_;
    }
    region.room = room;
    end_ = region.offset + room;
}

void GrowingFile::writeTable()
{
    std::vector<tracedat::CpuExtent> extents;
    extents.reserve(cpus_.size());
    for (std::size_t index = 0; index < cpus_.size(); ++index)
        extents.push_back({cpus_[index], regions_[index].offset, bytesOf(regions_[index])});
    writeAt(head_.upToTable().size(), head_.table(extents));
}

void GrowingFile::extend(std::size_t cpu, Bytes pages)
{
    constexpr std::uint64_t growth = 3;
    const std::scoped_lock lock(mutex_);
    Region& region = regions_.at(cpu);
    const std::size_t kept = region.pageStarts.empty() ? 0 : region.pageStarts.size() - 1;
    if (const std::uint64_t needed = kept * pageSize_ + pages.size(); needed > region.room)
        moveToEnd(region, needed * growth);
    writeAt(region.offset + kept * pageSize_, pages);
    std::unique_lock indexLock(indexMutex_);
    region.pageStarts.resize(kept);
    for (std::size_t at = 0; at < pages.size(); at += pageSize_)
        region.pageStarts.push_back(loadUnchecked<TimeNs>(pages.data() + at));
    indexLock.unlock();
    writeTable();
}

std::pair<std::uint64_t, std::uint64_t> GrowingFile::offsetsAround(const Region& region, TimeRange range) const
{
    const std::vector<TimeNs>& starts = region.pageStarts;
    const auto last = std::ranges::upper_bound(starts, range.end) - starts.begin();
    const auto first =
        std::clamp<std::ptrdiff_t>(std::ranges::lower_bound(starts, range.start) - starts.begin() - 1, 0, last);
    return {static_cast<std::uint64_t>(first) * pageSize_, static_cast<std::uint64_t>(last) * pageSize_};
}

std::uint64_t GrowingFile::bytesAround(TimeRange range)
{
    const std::scoped_lock lock(indexMutex_);
    std::uint64_t bytes = 0;
    for (const Region& region : regions_) {
        const auto [from, to] = offsetsAround(region, range);
        bytes += to - from;
    }
    return bytes;
}

std::string GrowingFile::pagesAround(std::size_t cpu, TimeRange range, const Job& job)
{
    std::unique_lock lock(mutex_);
    const Region& region = regions_.at(cpu);
    const auto [from, to] = offsetsAround(region, range);
    std::string pages;
    while (from + pages.size() < to) {
        if (!file_.is_open())
            throw Cancelled();
        const std::string piece = readPiece(region, from + pages.size(), to);
        lock.unlock();  // The recording goes on meanwhile.
        job.checkStop();
        pages += piece;
        lock.lock();
    }
    return pages;
}

void GrowingFile::finish(const FileDescription& description)
{
    std::vector<std::uint64_t> sizes;
    sizes.reserve(regions_.size());
    for (const Region& region : regions_)
        sizes.push_back(bytesOf(region));
    FileOutput output(path_);
    output.write(FileHead(description).before(sizes));
    const std::scoped_lock lock(mutex_);
    for (const Region& region : regions_) {
        for (std::uint64_t at = 0; at < bytesOf(region); at += pieceBytes)
            output.write(readPiece(region, at, bytesOf(region)));
    }
    file_.close();  // Windows replaces no open file.
    output.commit();
}

}  // namespace tracelane::record
