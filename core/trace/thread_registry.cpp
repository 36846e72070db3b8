#include "core/trace/thread_registry.h"

#include "core/base/limits.h"

#include <fmt/format.h>

namespace tracelane {

ThreadId ThreadRegistry::intern(std::optional<std::int32_t> pid, std::int32_t tid, std::optional<Bytes> name)
{
    Key key{tid, pid, name ? std::optional<std::string>(*name) : std::nullopt};
    const std::scoped_lock lock(mutex_);
    if (keys_.size() >= limits::threads)
        throw Malformed(fmt::format("it has more than the limit of {} threads", limits::threads));
    return keys_.try_emplace(std::move(key), static_cast<ThreadId>(keys_.size())).first->second;
}

void ThreadRegistry::rename(std::int32_t tid, Moment when, Bytes name)
{
    const std::scoped_lock lock(mutex_);
    changes_.push_back({when, tid, std::nullopt, std::string(name)});
}

void ThreadRegistry::fork(std::int32_t tid, std::int32_t parentTid, Moment when)
{
    const std::scoped_lock lock(mutex_);
    changes_.push_back({when, tid, parentTid, {}});
}

void ThreadRegistry::setProcess(std::int32_t tid, std::int32_t pid)
{
    const std::scoped_lock lock(mutex_);
    processes_[tid] = pid;
}

void ThreadRegistry::setProcessName(std::int32_t pid, Bytes name)
{
    const std::scoped_lock lock(mutex_);
    processNames_[pid] = name;
}

}  // namespace tracelane
