#pragma once

#include "core/trace/event_run.h"
#include "core/trace/thread_registry.h"
#include "core/trace/trace.h"

namespace tracelane {

// What a reader fills. The add... calls that are not inline, and threads(), are safe from several threads.
class TraceBuilder {
public:
    explicit TraceBuilder(std::string fileName);

    // Types of one name become one type; the first one's format is kept. Throws Error past limits::eventTypes.
    TypeId addType(EventType type);

    // For a type that is described only after its events. One that is never defined is left out, and must have none.
    TypeId reserveType();
    void defineType(TypeId id, EventType type);

    // Takes a stretch of the file, best some 50,000 events, in any order of time, and leaves `events` empty.
    // Equal times keep the order of `sequence`, then their order here. A CPU past limits::cpus becomes noCpu, and a
    // time outside [0, latestTime] drops the event; both are reported.
    void addEvents(std::uint64_t sequence, std::vector<EventRecord>& events);

    // Takes back stretches that were read on a wrong guess. Both ends are included.
    void discardEvents(std::uint64_t firstSequence, std::uint64_t lastSequence);

    // Records were dropped just before this time. The gap starts at that CPU's previous event.
    void addLoss(CpuId cpu, TimeNs time, std::optional<std::uint64_t> count);

    // Buffers went round, so each CPU has a gap before its first event; or they filled up, so each has one at the end.
    void addLostStarts() { lostStarts_ = true; }
    void addLostEnds() { lostEnds_ = true; }

    // Records are missing at this place in the storage, where each CPU's lie in time order but not all together.
    void addHole(std::uint64_t offset) { holes_.push_back(offset); }

    // Records that were dropped at no known time, beyond those given to addLoss.
    void addUnplacedLoss(std::uint64_t count);

    // finish() adds the lost_events problem itself.
    void addProblem(Problem problem);

    [[nodiscard]] ThreadRegistry& threads() { return threads_; }
    [[nodiscard]] std::uint64_t eventCount() const;

    // For one thread at a time.
    TraceInfo info;
    KernelSymbols symbols;
    std::shared_ptr<const StackDecoder> stackDecoder;
    StoragePtr text;                                         // What EventType::textReference points into.
    std::string lossRemedy = "Record with a larger buffer";  // Ends the lost_events message.

    // Every payload must lie inside `storage`.
    [[nodiscard]] std::shared_ptr<Trace> finish(StoragePtr storage, const Job& job);

private:
    struct Stretch {
        EventRun sorted;
        std::uint64_t absurdCpus = 0;
        std::uint64_t absurdTimes = 0;
    };

    TypeId newType();
    [[nodiscard]] std::vector<Loss> findLosses(const Trace& trace);
    EventRun newRun(std::size_t count);

    mutable std::mutex mutex_;
    std::vector<EventType> types_;
    std::map<std::string, TypeId, std::less<>> typeIds_;
    RunAllocator runAllocator_;
    std::multimap<std::uint64_t, Stretch> runs_;
    std::uint64_t eventCount_ = 0;
    std::vector<Loss> losses_;
    std::vector<std::uint64_t> holes_;
    bool lostStarts_ = false;
    bool lostEnds_ = false;
    std::uint64_t unplacedLoss_ = 0;
    Problems problems_;
    ThreadRegistry threads_;
};

// For readers: a CPU number from a file, mapped so that TraceBuilder::addEvents reports one past the limit.
[[nodiscard]] constexpr CpuId toCpuId(std::uint64_t cpu)
{
    return cpu < noCpu ? static_cast<CpuId>(cpu) : noCpu - 1;
}

}  // namespace tracelane
