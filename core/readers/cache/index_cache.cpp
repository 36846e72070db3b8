#include "core/readers/cache/index_cache.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/text_scan.h"
#include "core/io/draft.h"
#include "core/readers/cache/checked_file.h"
#include "core/readers/cache/stored_trace.h"

#include <algorithm>
#include <fmt/format.h>
#include <random>
#include <thread>

namespace tracelane {
namespace {

namespace fs = std::filesystem;

// The version, and a hash of the sources that make an index.
constexpr std::string_view readersId =
#include "generated/readers_id.inc"
    ;

constexpr std::string_view indexSuffix = ".index";
constexpr std::string_view draftSuffix = ".part";

// A recording has one entry, which a later state of it replaces.
fs::path entryPath(const fs::path& folder, const CacheKey& key)
{
    std::error_code unresolved;
    const std::string path = pathText(fs::weakly_canonical(key.path, unresolved));
    return folder / fmt::format("{:016x}{}", checksum(path + '\0' + key.member), indexSuffix);
}

// All that an index depends on. Samples of the content stand in where a file system's times cannot be trusted.
std::string fingerprint(const CacheKey& key)
{
    constexpr std::size_t samples = 64;
    constexpr std::size_t sampleBytes = 4096;
    const Bytes file = key.file->bytes();
    std::string sampled(file.substr(file.size() - std::min(file.size(), sampleBytes)));
    for (std::size_t sample = 0; sample < samples; ++sample)
        sampled += file.substr(file.size() / samples * sample, sampleBytes);
    return fmt::format("{} {} {:016x} {}", readersId, key.file->identity(), checksum(sampled), key.member);
}

struct CacheEntry {
    fs::path path;
    std::uint64_t bytes = 0;
    fs::file_time_type written;
};

// Oldest first, with the drafts that a killed program left. Another program may remove any of them meanwhile.
std::vector<CacheEntry> entriesOf(const fs::path& folder)
{
    std::vector<CacheEntry> entries;
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
        const std::string suffix = pathText(entry.path().extension());
        const std::uint64_t bytes = entry.file_size(gone);
        if (!gone && (suffix == indexSuffix || suffix == draftSuffix))
            entries.push_back({entry.path(), bytes, entry.last_write_time(gone)});
    }
    std::ranges::sort(entries, {}, &CacheEntry::written);
    return entries;
}

void shrinkTo(const fs::path& folder, std::uint64_t mostBytes)
{
    const std::vector<CacheEntry> entries = entriesOf(folder);
    std::uint64_t total = 0;
    for (const CacheEntry& entry : entries)
        total += entry.bytes;
    std::error_code inUse;
    for (const CacheEntry& entry : entries) {
        if (total > mostBytes && fs::remove(entry.path, inUse))
            total -= entry.bytes;
    }
}

void writeEntry(const IndexCache& cache, const CacheKey& key, const Trace& trace, const Job& job)
{
    const std::string madeFrom = fingerprint(key);
    const StoredTrace stored(trace, *key.file);
    std::vector<Bytes> sections = stored.sections();
    sections.insert(sections.begin(), madeFrom);
    const std::uint64_t bytes = checkedFileSize(sections);
    if (bytes > cache.mostBytes || !platform::makePrivateFolder(cache.folder))
        return;
    shrinkTo(cache.folder, cache.mostBytes - bytes);
    if (fs::space(cache.folder).available / 2 < bytes)
        return;  // The cache must not be what fills a disk.

    // No sync to disk: the checksum exposes a file that a crash has torn.
    const platform::Draft draft(cache.folder / fmt::format("{:08x}{}", std::random_device()(), draftSuffix));
    platform::File file = draft.create({});
    if (!file)
        return;
    fs::permissions(draft.path(), fs::perms::owner_read | fs::perms::owner_write);
    if (writeCheckedFile(file.get(), sections, job) && std::fclose(file.release()) == 0 && !trace.changed() &&
        !key.file->changed())
        fs::rename(draft.path(), entryPath(cache.folder, key));
    shrinkTo(cache.folder, cache.mostBytes);  // Another program may have added one too.
}

// A trace whose index is being written.
class KeptTrace {
public:
    KeptTrace(IndexCache cache, CacheKey key, TracePtr trace)
        : trace_(std::move(trace)),
          writer_([this, cache = std::move(cache), key = std::move(key)](std::stop_token stop) {
              platform::lowerThreadPriority();
              try {
                  writeEntry(cache, key, *trace_, {.stop = std::move(stop)});
              } catch (const std::exception&) {
                  return;  // The next opening reads the recording again.
              }
          })
    {
    }
    KeptTrace(const KeptTrace&) = delete;
    KeptTrace& operator=(const KeptTrace&) = delete;

    // After a failure or Ctrl+C, the writer is stopped instead.
    ~KeptTrace()
    {
        if (std::uncaught_exceptions() == 0)
            writer_.join();
    }

private:
    TracePtr trace_;
    std::jthread writer_;
};

}  // namespace

IndexCache IndexCache::ofUser()
{
    constexpr const char* variable = "TRACELANE_CACHE_MIB";
    IndexCache cache{platform::cacheFolder() / "indexes"};
    if (const std::string cap = pathText(platform::pathFromEnvironment(variable)); !cap.empty()) {
        Bytes rest = cap;
        const auto mebibytes = scan::takeNumber<std::uint32_t>(rest);
        if (!mebibytes || !rest.empty())
            throw Error(variable, "it is no whole number", "Set it to the cache's size in MiB, or to 0 for no cache");
        cache.mostBytes = std::uint64_t{*mebibytes} << 20;
    }
    return cache;
}

TracePtr IndexCache::find(const CacheKey& key, const Job& job) const
{
    std::error_code missing;
    const fs::path path = entryPath(folder, key);
    if (mostBytes == 0 || key.file->identity().empty() || !fs::is_regular_file(path, missing) ||
        !platform::makePrivateFolder(folder))
        return nullptr;
    try {
        const CheckedFile entry(openFile(path));
        const std::span<const Bytes> sections = entry.sections();
        if (sections.empty() || sections.front() != fingerprint(key) || !entry.isIntact(job))
            return nullptr;
        return StoredTrace::restore(sections.subspan(1), entry.storage(), key.file, key.name);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        return nullptr;
    }
}

TracePtr IndexCache::keep(const CacheKey& key, TracePtr trace) const
{
    if (mostBytes == 0 || trace->size() < leastEvents || key.file->identity().empty())
        return trace;
    try {
        return {std::make_shared<KeptTrace>(*this, key, trace), trace.get()};
    } catch (const std::system_error&) {
        return trace;  // No thread can start.
    }
}

IndexCache::Usage IndexCache::usage() const
{
    Usage used;
    for (const CacheEntry& entry : entriesOf(folder)) {
        used.indexes += pathText(entry.path.extension()) == indexSuffix ? 1 : 0;
        used.bytes += entry.bytes;
    }
    return used;
}

void IndexCache::clear() const
{
    shrinkTo(folder, 0);
    if (const std::vector<CacheEntry> left = entriesOf(folder); !left.empty() && left.back().bytes != 0) {
        throw Error(pathText(left.back().path), "it cannot be removed",
                    "Close the recordings that are open in Tracelane, and check that the folder is yours");
    }
}

}  // namespace tracelane
