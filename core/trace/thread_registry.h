#pragma once

#include "core/trace/trace.h"

#include <array>
#include <map>
#include <mutex>
#include <tuple>

namespace tracelane {

// A place in the recording: by time, and by position in the storage among equal times.
struct Moment {
    TimeNs time = 0;
    std::uint64_t offset = 0;

    auto operator<=>(const Moment&) const = default;
};

// Collects who ran under which name while a file is read, in any order and from any thread.
class ThreadRegistry {
public:
    // What goes into EventRecord::thread. With a name, the thread keeps it; without, it takes the one it has at each
    // event's time. An unknown pid is taken from setProcess. Throws Malformed past limits::threads.
    ThreadId intern(std::optional<std::int32_t> pid, std::int32_t tid, std::optional<Bytes> name = std::nullopt);

    // The name holds from then on, and also for that thread's earlier events that have none.
    void rename(std::int32_t tid, Moment when, Bytes name);

    // A new thread takes over the tid, with its parent's name.
    void fork(std::int32_t tid, std::int32_t parentTid, Moment when);

    void setProcess(std::int32_t tid, std::int32_t pid);

    // Used for a process in preference to its main thread's name.
    void setProcessName(std::int32_t pid, Bytes name);

private:
    friend class ThreadResolver;

    using Key = std::tuple<std::int32_t, std::optional<std::int32_t>, std::optional<std::string>>;  // tid, pid, name

    struct Change {
        Moment when;
        std::int32_t tid = 0;
        std::optional<std::int32_t> parentTid;  // Set for a fork.
        std::string name;
    };

    std::mutex mutex_;
    std::map<Key, ThreadId> keys_;
    std::vector<Change> changes_;
    std::map<std::int32_t, std::int32_t> processes_;
    std::map<std::int32_t, std::string> processNames_;
};

// One worker's shortcut to ThreadRegistry::intern for threads without a name, sparing the lock.
class ThreadCache {
public:
    explicit ThreadCache(ThreadRegistry& registry) : registry_(registry), slots_(slotCount) {}

    ThreadId intern(std::optional<std::int32_t> pid, std::int32_t tid)
    {
        Slot& slot = slots_[static_cast<std::uint32_t>(tid) % slotCount];
        if (slot.id == unused || slot.tid != tid || slot.pid != pid)
            slot = {pid, tid, registry_.intern(pid, tid)};
        return slot.id;
    }

private:
    static constexpr std::size_t slotCount = 4096;
    static constexpr ThreadId unused = UINT32_MAX;

    struct Slot {
        std::optional<std::int32_t> pid;
        std::int32_t tid = 0;
        ThreadId id = unused;
    };

    ThreadRegistry& registry_;
    std::vector<Slot> slots_;
};

}  // namespace tracelane
