#pragma once

#include "core/trace/lives.h"
#include "core/trace/thread_registry.h"

#include <unordered_map>

namespace tracelane {

// Turns the registry's ids, which readers put in events, into threads with the name that they had at the time.
class ThreadResolver {
public:
    explicit ThreadResolver(ThreadRegistry& registry);

    // One worker's view, quick for events in time order. It gives provisional ids, whose values depend on timing.
    class Cursor {
    public:
        explicit Cursor(ThreadResolver& resolver) : resolver_(resolver), slots_(slotCount) {}

        ThreadId resolve(ThreadId key, Moment when)
        {
            Slot& slot = slots_[key % slotCount];
            const bool isWellWithin = slot.key == key && when.time > slot.from.time && when.time < slot.until.time;
            if (!isWellWithin && (slot.key != key || !(when < slot.until) || when < slot.from)) [[unlikely]]
                slot = resolver_.lookUp(key, when);
            return slot.id;
        }

        struct Slot {
            ThreadId key = UINT32_MAX;
            ThreadId id = 0;
            Moment from;
            Moment until;
        };

    private:
        static constexpr std::size_t slotCount = 1024;

        ThreadResolver& resolver_;
        std::vector<Slot> slots_;
    };

    // Replaces the provisional ids in the events with indexes into the threads that it returns.
    [[nodiscard]] std::vector<Thread> finish(EventColumns& events, std::vector<LifeEvent> lifeEvents,
                                             const Job& job) const;

private:
    // A tid's name from a moment on. Null if it has none.
    struct Period {
        Moment from;
        const std::string* name = nullptr;
    };

    struct Identity {
        ThreadId key = 0;
        const std::string* name = nullptr;
    };

    Cursor::Slot lookUp(ThreadId key, Moment when);
    [[nodiscard]] std::span<const Period> periodsFrom(std::int32_t tid, Moment when) const;
    [[nodiscard]] std::vector<Thread> describe(const EventColumns& events, const Job& job) const;

    const ThreadRegistry& registry_;
    std::vector<const ThreadRegistry::Key*> keys_;
    std::vector<std::span<const Period>> periodsOfKey_;
    std::unordered_map<std::int32_t, std::vector<Period>> periods_;

    // The first identities are the keys under the name that they start with, which is all that most need.
    std::mutex mutex_;
    std::vector<Identity> identities_;
    std::vector<const std::string*> firstNames_;
    std::vector<std::map<std::optional<std::string_view>, ThreadId>> laterIdentities_;  // By key.
};

}  // namespace tracelane
