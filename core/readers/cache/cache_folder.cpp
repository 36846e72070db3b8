#include "core/readers/cache/cache_folder.h"

#include "core/base/text.h"
#include "core/io/draft.h"
#include "core/readers/cache/checked_file.h"

#include <algorithm>
#include <fmt/format.h>
#include <random>

namespace tracelane {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draftSuffix = ".part";

bool hasStem(const CacheFolder::Entry& entry, std::string_view stem)
{
    return !stem.empty() && pathText(entry.path.filename()).starts_with(stem);
}

}  // namespace

CacheFolder::CacheFolder(const IndexCache& cache) : cache_(cache)
{
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(cache.folder, gone)) {
        const std::string suffix = pathText(entry.path().extension());
        const std::uint64_t bytes = entry.file_size(gone);
        if (!gone && (suffix == indexSuffix || suffix == resultSuffix || suffix == draftSuffix))
            entries_.push_back({entry.path(), bytes, entry.last_write_time(gone)});
    }
    std::ranges::sort(entries_, {}, &Entry::written);
}

bool CacheFolder::shrinkTo(std::uint64_t mostBytes, std::string_view spared)
{
    std::uint64_t total = 0;
    for (const Entry& entry : entries_)
        total += entry.bytes;
    if (total <= mostBytes)
        return true;
    std::uint64_t sparedBytes = 0;
    for (const Entry& entry : entries_)
        sparedBytes += hasStem(entry, spared) ? entry.bytes : 0;
    if (sparedBytes > mostBytes)
        return false;

    std::erase_if(entries_, [&](const Entry& entry) {
        if (total <= mostBytes || hasStem(entry, spared))
            return false;
        std::error_code inUse;
        fs::remove(entry.path, inUse);
        total -= inUse ? 0 : entry.bytes;
        return !inUse;
    });
    return total <= mostBytes;
}

void CacheFolder::removeRecording(std::string_view stem)
{
    std::error_code inUse;
    std::erase_if(entries_, [&](const Entry& entry) { return hasStem(entry, stem) && fs::remove(entry.path, inUse); });
}

void CacheFolder::write(std::string_view stem, std::string_view suffix, std::span<const Bytes> sections,
                        const std::function<bool()>& isStale, const Job& job)
{
    const std::uint64_t bytes = checkedFileSize(sections);
    if (bytes > cache_.mostBytes || !platform::makePrivateFolder(cache_.folder) ||
        !shrinkTo(cache_.mostBytes - bytes, stem))
        return;
    if (fs::space(cache_.folder).available / 2 < bytes)
        return;  // The cache must not be what fills a disk.

    // No sync to disk: the checksum exposes a file that a crash has torn.
    const platform::Draft draft(cache_.folder / fmt::format("{:08x}{}", std::random_device()(), draftSuffix));
    platform::File file = draft.create({});
    if (!file)
        return;
    fs::permissions(draft.path(), fs::perms::owner_read | fs::perms::owner_write);
    if (!writeCheckedFile(file.get(), sections, job) || std::fclose(file.release()) != 0 || isStale())
        return;
    const fs::path path = cache_.folder / fmt::format("{}{}", stem, suffix);
    fs::rename(draft.path(), path);
    entries_.push_back({path, bytes});
}

}  // namespace tracelane
