#pragma once

#include "core/analysis/follow/origins.h"
#include "core/analysis/stalls/thread_kinds.h"

namespace tracelane {

// A request, as the thread that submitted it sees it.
struct SubmittedIo {
    Row io = noRow;                 // In TopIo.
    Row bio = noRow;                // The one at the disk, where there is one.
    EventIndex entered = noEvent;   // Where it entered the stack: at a mapped device, that is before `bio`.
    EventIndex returned = noEvent;  // Where it left it.
};

// Completed I/O by its disk and by the thread that submitted it, each in the order of completion.
class ThreadIo {
public:
    [[nodiscard]] static ThreadIo compute(Context& context);

    // The thread's that returned up to an event, and after it.
    [[nodiscard]] std::span<const SubmittedIo> returnedBy(LifeId life, EventIndex event) const;
    [[nodiscard]] std::span<const SubmittedIo> returnedAfter(LifeId life, EventIndex event) const;

    // A disk's rows that completed after the range's start, up to its end.
    [[nodiscard]] std::span<const Row> completedIn(std::uint32_t unit, TimeRange range) const;
    [[nodiscard]] Row completedAt(EventIndex event) const;  // noRow if the event completes none.

    [[nodiscard]] SubmittedIo asSubmitted(Row io) const;
    [[nodiscard]] const Thread* submitterOf(Row io) const;  // Null if it is not known.
    // Whose work it is. Null where only a kernel worker is known.
    [[nodiscard]] const Thread* ownerOf(Row io) const;

private:
    explicit ThreadIo(Context& context);

    void indexByDisk(const Job& job);
    void indexByThread(const Job& job);
    [[nodiscard]] std::span<const SubmittedIo> ofLife(LifeId life) const;

    const Trace& trace_;
    const TopIo& io_;
    const Bios& bios_;
    const BioRoutes& routes_;
    const IoOrigins& origins_;
    const ThreadKinds& kinds_;
    std::vector<BigVector<Row>> byUnit_;
    std::vector<bool> isCompletion_;  // By event.
    BigVector<SubmittedIo> byLife_;
    std::vector<std::uint32_t> lifeStarts_;  // Into byLife_, and one more.
};

}  // namespace tracelane
