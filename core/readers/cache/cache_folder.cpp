#include "core/readers/cache/cache_folder.h"

#include "core/base/text.h"
#include "core/io/draft.h"
#include "core/readers/cache/checked_file.h"

#include <algorithm>
#include <fmt/format.h>
#include <random>

namespace tracelane::cache_folder {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draftSuffix = ".part";

bool hasStem(const Entry& entry, std::string_view stem)
{
    return !stem.empty() && pathText(entry.path.filename()).starts_with(stem);
}

}  // namespace

std::vector<Entry> entries(const fs::path& folder)
{
    std::vector<Entry> found;
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
        const std::string suffix = pathText(entry.path().extension());
        const std::uint64_t bytes = entry.file_size(gone);
        if (!gone && (suffix == indexSuffix || suffix == resultSuffix || suffix == draftSuffix))
            found.push_back({entry.path(), bytes, entry.last_write_time(gone)});
    }
    std::ranges::sort(found, {}, &Entry::written);
    return found;
}

bool shrinkTo(const fs::path& folder, std::uint64_t mostBytes, std::string_view spared)
{
    const std::vector<Entry> all = entries(folder);
    std::uint64_t total = 0;
    std::uint64_t sparedBytes = 0;
    for (const Entry& entry : all) {
        total += entry.bytes;
        sparedBytes += hasStem(entry, spared) ? entry.bytes : 0;
    }
    std::error_code inUse;
    for (const Entry& entry : all) {
        if (total > mostBytes && sparedBytes <= mostBytes && !hasStem(entry, spared) && fs::remove(entry.path, inUse))
            total -= entry.bytes;
    }
    return total <= mostBytes;
}

void removeRecording(const fs::path& folder, std::string_view stem)
{
    std::error_code inUse;
    for (const Entry& entry : entries(folder)) {
        if (hasStem(entry, stem))
            fs::remove(entry.path, inUse);
    }
}

void write(const IndexCache& cache, std::string_view stem, std::string_view suffix, std::span<const Bytes> sections,
           const std::function<bool()>& isStale, const Job& job)
{
    const std::uint64_t bytes = checkedFileSize(sections);
    if (bytes > cache.mostBytes || !platform::makePrivateFolder(cache.folder) ||
        !shrinkTo(cache.folder, cache.mostBytes - bytes, stem))
        return;
    if (fs::space(cache.folder).available / 2 < bytes)
        return;  // The cache must not be what fills a disk.

    // No sync to disk: the checksum exposes a file that a crash has torn.
    const platform::Draft draft(cache.folder / fmt::format("{:08x}{}", std::random_device()(), draftSuffix));
    platform::File file = draft.create({});
    if (!file)
        return;
    fs::permissions(draft.path(), fs::perms::owner_read | fs::perms::owner_write);
    if (writeCheckedFile(file.get(), sections, job) && std::fclose(file.release()) == 0 && !isStale())
        fs::rename(draft.path(), cache.folder / fmt::format("{}{}", stem, suffix));
    shrinkTo(cache.folder, cache.mostBytes);  // Another program may have added one too.
}

}  // namespace tracelane::cache_folder
