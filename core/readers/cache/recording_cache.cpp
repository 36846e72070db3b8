#include "core/readers/cache/recording_cache.h"

#include "core/base/text.h"
#include "core/io/platform.h"
#include "core/readers/cache/stored_trace.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

// The version, and a hash of the sources that make an index or a result.
constexpr std::string_view programId =
#include "generated/program_id.inc"
    ;

// A recording has one set of files, which a later state of it replaces.
std::string stemOf(const CacheKey& key)
{
    std::error_code unresolved;
    const std::string path = pathText(std::filesystem::weakly_canonical(key.path, unresolved));
    return fmt::format("{:016x}", checksum(path + '\0' + key.member));
}

std::string suffixOf(std::string_view name)
{
    return name.empty() ? std::string(CacheFolder::indexSuffix)
                        : fmt::format("-{:016x}{}", checksum(name), CacheFolder::resultSuffix);
}

// All that an index depends on. Samples of the content stand in where a file system's times cannot be trusted.
std::string fingerprintOf(const CacheKey& key)
{
    constexpr std::size_t samples = 64;
    constexpr std::size_t sampleBytes = 4096;
    const Bytes file = key.file->bytes();
    std::string sampled(file.substr(file.size() - std::min(file.size(), sampleBytes)));
    for (std::size_t sample = 0; sample < samples; ++sample)
        sampled += file.substr(file.size() / samples * sample, sampleBytes);
    return fmt::format("{} {} {:016x} {}\n", programId, key.file->identity(), checksum(sampled), key.member);
}

}  // namespace

RecordingCache::RecordingCache(IndexCache cache, CacheKey key)
    : cache_(std::move(cache)), key_(std::move(key)), stem_(stemOf(key_)), fingerprint_(fingerprintOf(key_))
{
}

// After a failure or Ctrl+C, the writer is stopped instead.
RecordingCache::~RecordingCache()
{
    std::unique_lock lock(mutex_);
    isClosing_ = true;
    lock.unlock();
    queueChanged_.notify_all();
    if (writer_.joinable() && std::uncaught_exceptions() == 0)
        writer_.join();
}

std::optional<CheckedFile> RecordingCache::read(std::string_view name, const Job& job)
{
    std::error_code missing;
    const std::filesystem::path path = cache_.folder / (stem_ + suffixOf(name));
    if (!std::filesystem::is_regular_file(path, missing) || !platform::makePrivateFolder(cache_.folder))
        return std::nullopt;
    try {
        CheckedFile file(openFile(path));
        if (file.sections().size() < 2 || file.sections().front() != fingerprint_ + std::string(name) ||
            !file.isIntact(job))
            return std::nullopt;
        const std::scoped_lock lock(mutex_);
        std::erase_if(mapped_, [](const auto& storage) { return storage.expired(); });
        mapped_.push_back(file.storage());
        return file;
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void RecordingCache::write(CacheFolder& folder, std::string_view name, std::vector<Bytes> sections,
                           const Job& job) const
{
    const std::string heading = fingerprint_ + std::string(name);
    sections.insert(sections.begin(), heading);
    folder.write(stem_, suffixOf(name), sections, [this] { return key_.file->changed() || changed(); }, job);
}

std::shared_ptr<Trace> RecordingCache::findIndex(const Job& job)
{
    const std::optional<CheckedFile> file = read({}, job);
    try {
        return file ? StoredTrace::restore(file->sections().subspan(1), file->storage(), key_.file, key_.name)
                    : nullptr;
    } catch (const std::exception&) {
        return nullptr;
    }
}

void RecordingCache::keepIndex(const Trace& trace)
{
    enqueue([this, &trace](CacheFolder& folder, const Job& job) {
        folder.removeRecording(stem_);
        write(folder, {}, StoredTrace(trace, *key_.file).sections(), job);
    });
}

std::optional<StoredResult> RecordingCache::find(std::string_view name, const Job& job)
{
    const std::optional<CheckedFile> file = read(name, {.stop = job.stop, .isOnScreen = job.isOnScreen});
    if (!file)
        return std::nullopt;
    StoredResult result{std::string(file->sections()[1])};
    for (const Bytes array : file->sections().subspan(2))
        result.arrays.push_back({array, file->storage()});
    return file->storage()->changed() ? std::nullopt : std::optional(std::move(result));
}

bool RecordingCache::isWorthKeeping(std::chrono::nanoseconds work) const
{
    return !cache_.isReadOnly && work >= cache_.leastWork;
}

void RecordingCache::keep(std::string_view name, StoredResult result)
{
    enqueue([this, name = std::string(name), result = std::move(result)](CacheFolder& folder, const Job& job) {
        std::vector<Bytes> sections{result.description};
        std::ranges::transform(result.arrays, std::back_inserter(sections), &SharedBytes::bytes);
        write(folder, name, std::move(sections), job);
    });
}

void RecordingCache::enqueue(Write next)
{
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(next));
    queueChanged_.notify_all();
}

void RecordingCache::startWriting()
{
    const std::scoped_lock lock(mutex_);
    try {
        if (!writer_.joinable() && !cache_.isReadOnly)
            writer_ = std::jthread([this](const std::stop_token& stop) { writeAll(stop); });
    } catch (const std::system_error&) {
        return;  // No thread can start.
    }
}

void RecordingCache::writeAll(const std::stop_token& stop)
{
    platform::lowerThreadPriority();
    const auto takeNext = [&](bool waits) {
        std::unique_lock lock(mutex_);
        queueChanged_.wait(lock, stop, [&] { return !waits || !queue_.empty() || isClosing_; });
        Write next;
        if (!queue_.empty() && !stop.stop_requested()) {
            next = std::move(queue_.front());
            queue_.pop_front();
        }
        return next;
    };
    // The folder can hold thousands of files, so it is listed for each batch of writes and not for each one.
    while (Write next = takeNext(true)) {
        try {
            for (CacheFolder folder(cache_); next; next = takeNext(false))
                next(folder, {.stop = stop});
            CacheFolder(cache_).shrinkTo(cache_.mostBytes);  // Another program may have added some too.
        } catch (const std::exception&) {
            continue;  // The next opening works it out again.
        }
    }
}

bool RecordingCache::changed() const
{
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(mapped_, [](const std::weak_ptr<const Storage>& file) {
        const StoragePtr inUse = file.lock();
        return inUse && inUse->changed();
    });
}

}  // namespace tracelane
