#include "core/readers/cache/index_cache.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/text_scan.h"
#include "core/io/platform.h"
#include "core/readers/cache/cache_folder.h"
#include "core/readers/cache/recording_cache.h"

namespace tracelane {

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
    if (mostBytes == 0 || key.file->identity().empty())
        return nullptr;
    auto recording = std::make_shared<RecordingCache>(*this, key);
    const std::shared_ptr<Trace> trace = recording->findIndex(job);
    if (trace)
        trace->cache_ = std::move(recording);
    return trace;
}

void IndexCache::keep(const CacheKey& key, Trace& trace) const
{
    if (isReadOnly || mostBytes == 0 || trace.size() < leastEvents || key.file->identity().empty())
        return;
    auto recording = std::make_shared<RecordingCache>(*this, key);
    recording->keepIndex(trace);
    trace.cache_ = std::move(recording);
}

IndexCache::Usage IndexCache::usage() const
{
    Usage used;
    for (const CacheFolder files(*this); const CacheFolder::Entry& entry : files.entries()) {
        used.indexes += pathText(entry.path.extension()) == CacheFolder::indexSuffix ? 1 : 0;
        used.bytes += entry.bytes;
    }
    return used;
}

void IndexCache::clear() const
{
    if (CacheFolder files(*this); !files.shrinkTo(0)) {
        throw Error(pathText(files.entries().back().path), "it cannot be removed",
                    "Close the recordings that are open in Tracelane, and check that the folder is yours");
    }
}

}  // namespace tracelane
