#pragma once

#include "core/base/job.h"
#include "core/io/storage.h"
#include "core/trace/event_columns.h"
#include "core/trace/problems.h"
#include "core/trace/result_cache.h"
#include "core/trace/storage_layout.h"
#include "core/tracepoint/event_format.h"
#include "core/tracepoint/kernel_symbols.h"

#include <span>

namespace tracelane {

struct EventType {
    std::string name;    // "system:name" where the system is known.
    EventFormat format;  // No fields if the recording has none.

    // For a text trace: where in the payload a u64 (offset << 20 | length) points into the original text.
    std::optional<std::uint32_t> textReference;

    bool switchedOn = false;  // The file says that it was recorded for the whole system, so none means none happened.

    // Set by the builder.
    TypeId id = 0;
    std::uint64_t count = 0;
    std::optional<std::size_t> flagsField;  // Among the fields: the kernel's flags, as bits or as letters.
};

// What the CPU was doing when an event happened. In an interrupt, the event's thread is only the one interrupted.
enum class CpuContext : std::uint8_t { Unknown, Task, SoftInterrupt, HardInterrupt };

// Each counts from 0, in the order of tid or pid and then of time.
using LifeId = std::uint32_t;
using ProcessId = std::uint32_t;

// A thread under one name. A tid that is renamed or reused has several.
struct Thread {
    std::optional<std::int32_t> pid;
    std::int32_t tid = -1;
    std::optional<std::string> name;
    std::optional<std::string> processName;  // Its main thread's.

    // Group by these, not by tid or pid: a rename keeps them, and a reused number does not.
    LifeId life = 0;
    ProcessId process = 0;  // Without a pid, the thread stands for a process of its own.

    EventIndex lifeStart = 0;  // The first event after its birth; 0 if that was not recorded.
    EventIndex firstEvent = noEvent;
    EventIndex lastEvent = noEvent;
};

// Records that one buffer dropped, some time between the two events at the range's ends.
struct Loss {
    CpuId cpu = noCpu;
    TimeRange range;
    std::optional<std::uint64_t> count;
};

struct TraceInfo {
    std::string fileName;  // For messages.
    std::string format;    // "perf.data", "trace.dat", "text", "perfetto".
    std::string recorder;
    std::string kernel;  // Its release.
    std::string device;
    std::string commandLine;
    std::string clock;
    std::optional<std::uint32_t> cpuCount;
    std::optional<TimeNs> wallClockOffset;                     // Add to a time for nanoseconds since 1970.
    std::vector<std::pair<std::string, std::string>> details;  // Anything else worth showing: label, value.
    bool hasRawPayloads = true;                                // False where the reader packed the payloads itself.
    bool countsTicks = false;  // Times give the order of events, but are no nanoseconds: durations are unknown.
    bool isPreview = false;    // Only the start of the file.
    StorageLayout layout;
};

struct StackFrame {
    std::uint64_t address = 0;
    std::string symbol;  // Empty if unknown, as is the module.
    std::uint64_t symbolOffset = 0;
    std::string module;
};

class Trace;

// Knows one container's call chains.
class StackDecoder {
public:
    virtual ~StackDecoder() = default;
    [[nodiscard]] virtual std::vector<StackFrame> decode(const Trace& trace, EventIndex event, Bytes chain) const = 0;
    [[nodiscard]] virtual std::string state() const
    {
        return {};
    }  // For the index cache: what the trace does not hold.
};

// Picks the events of some types among [first, last), a batch at a time. Null types are ignored.
class TypeScan {
public:
    TypeScan(const Trace& trace, std::span<const EventType* const> types, EventIndex first = 0,
             EventIndex last = noEvent);
    [[nodiscard]] bool done() const { return next_ >= end_; }
    std::span<const EventIndex> next();

private:
    const TypeId* column_;
    std::vector<std::uint8_t> wanted_;
    TypeId lowest_ = UINT16_MAX;
    TypeId highest_ = 0;
    BigVector<EventIndex> batch_;
    std::size_t next_;
    std::size_t end_ = 0;
};

// Events sorted by time. Immutable, so any thread reads it without locks.
class Trace {
public:
    [[nodiscard]] std::size_t size() const { return events_.time.size(); }
    [[nodiscard]] TimeNs time(EventIndex event) const { return events_.time[event]; }
    [[nodiscard]] TypeId typeId(EventIndex event) const { return events_.type[event]; }
    [[nodiscard]] const EventType& type(EventIndex event) const { return types_[typeId(event)]; }
    [[nodiscard]] CpuId cpu(EventIndex event) const { return events_.cpu[event]; }
    [[nodiscard]] ThreadId threadId(EventIndex event) const { return events_.threadAndOffset[event].thread(); }
    [[nodiscard]] const Thread& thread(EventIndex event) const { return threads_[threadId(event)]; }
    [[nodiscard]] Bytes payload(EventIndex event) const
    {
        return {bytes_.data() + events_.threadAndOffset[event].offset(), events_.payloadSize[event]};
    }

    // Payloads lie far apart, so a loop over many asks for the one that is fetchAhead turns away.
    static constexpr std::size_t fetchAhead = 24;
    [[gnu::always_inline]] void prefetch(EventIndex event) const
    {
        const Bytes bytes = payload(event);
        __builtin_prefetch(bytes.data() + std::min<std::size_t>(bytes.size(), 8));  // Past the common fields.
        __builtin_prefetch(bytes.data() + std::min<std::size_t>(bytes.size(), 72));
    }
    [[gnu::always_inline]] void prefetchAfter(std::span<const EventIndex> events, std::size_t at) const
    {
        if (at + fetchAhead < events.size())
            prefetch(events[at + fetchAhead]);
    }

    // The event as the kernel prints it, as bytes that are not yet escaped.
    void appendText(std::string& out, EventIndex event) const;
    [[nodiscard]] Bytes printedText(EventIndex event) const;  // As a text trace has it; empty in any other.

    [[nodiscard]] CpuContext cpuContext(EventIndex event) const;

    [[nodiscard]] bool hasStacks() const { return !events_.stackDistance.empty(); }
    [[nodiscard]] std::vector<StackFrame> stack(EventIndex event) const;  // Innermost first.

    [[nodiscard]] std::span<const TimeNs> times() const { return events_.time; }
    [[nodiscard]] std::span<const TypeId> typeIds() const { return events_.type; }
    [[nodiscard]] TimeRange range() const;                       // First to last event; {0, 0} without events.
    [[nodiscard]] EventIndex firstAtOrAfter(TimeNs time) const;  // size() if there is none.

    // By name, with unique names, indexed by TypeId. Types that were set up but never fired have count 0.
    [[nodiscard]] const std::vector<EventType>& types() const { return types_; }

    // "system:name" also finds a type whose system is unknown, and a bare name finds it in any system.
    [[nodiscard]] const EventType* findType(std::string_view name) const;

    [[nodiscard]] const std::vector<Thread>& threads() const { return threads_; }  // By tid, then by first event.
    [[nodiscard]] const std::vector<CpuId>& cpus() const { return cpus_; }         // Those with events, noCpu last.
    [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }      // By start.
    [[nodiscard]] std::uint64_t lostCount() const { return lostCount_; }           // Also those whose time is unknown.
    [[nodiscard]] const Problems& problems() const { return problems_; }
    [[nodiscard]] const TraceInfo& info() const { return info_; }
    [[nodiscard]] const KernelSymbols& symbols() const { return symbols_; }

    // For a tid that an event's field names: the thread that had it then. Null if no event is of that tid.
    [[nodiscard]] const Thread* findThread(std::int32_t tid, EventIndex at) const;
    [[nodiscard]] static const Thread& holderAmong(std::span<const Thread> ofOneTid, EventIndex at);

    // Whether the file has changed under the trace, so that payloads can no longer be trusted.
    [[nodiscard]] bool changed() const;
    void checkUnchanged() const;  // Throws Error. A job calls it before it publishes a result.

    [[nodiscard]] ResultCache* cache() const { return cache_.get(); }  // Null unless the index cache has this trace.

    // Calls visit(EventIndex) in time order for the events of these types in [first, last), fetching payloads ahead.
    // Null types are ignored.
    template <typename Visit>
    void forEach(std::span<const EventType* const> types, const Job& job, Visit visit, EventIndex first = 0,
                 EventIndex last = noEvent) const
    {
        TypeScan scan(*this, types, first, last);
        while (!scan.done()) {
            job.checkStop();
            const std::span<const EventIndex> batch = scan.next();
            for (std::size_t at = 0; at < std::min(fetchAhead, batch.size()); ++at)
                prefetch(batch[at]);
            for (std::size_t at = 0; at < batch.size(); ++at) {
                prefetchAfter(batch, at);
                visit(batch[at]);
            }
        }
    }

    template <typename Visit>
    void forEach(std::initializer_list<const EventType*> types, const Job& job, Visit visit) const
    {
        forEach(std::span(types.begin(), types.size()), job, visit);
    }

private:
    friend class TraceBuilder;
    friend class StoredTrace;
    friend struct IndexCache;

    ColumnSpans events_;
    EventColumns built_;  // Holds the events, unless a cached index does.
    StoragePtr index_;
    StoragePtr storage_;
    StoragePtr text_;
    Bytes bytes_;
    std::vector<EventType> types_;
    std::vector<Thread> threads_;
    std::vector<CpuId> cpus_;
    std::vector<Loss> losses_;
    std::uint64_t lostCount_ = 0;
    Problems problems_;
    TraceInfo info_;
    KernelSymbols symbols_;
    std::shared_ptr<const StackDecoder> stackDecoder_;
    std::shared_ptr<ResultCache> cache_;  // Last, since it may still be writing the others when the trace goes.
};

using TracePtr = std::shared_ptr<const Trace>;

}  // namespace tracelane
