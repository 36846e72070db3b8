#pragma once

#include "core/view/table.h"

#include <array>
#include <map>

namespace tracelane {

enum class StallCause : std::uint8_t {
    Device,
    Queue,
    Mapper,
    Resume,
    Recovery,
    Checkpoint,
    Gc,
    Journal,
    Lock,
    DirtyLimit,
    Cpu,
    Unknown,
};

struct CauseInfo {
    StallCause cause;
    std::string_view name;   // In tables: "dirty_limit".
    std::string_view title;  // For people: "Dirty limit".
    std::uint16_t color;
    std::string_view advice;
};

inline constexpr std::size_t stallCauseCount = static_cast<std::size_t>(StallCause::Unknown) + 1;

[[nodiscard]] const std::array<CauseInfo, stallCauseCount>& stallCauses();
[[nodiscard]] const CauseInfo& infoOf(StallCause cause);

// A cause, with what shows it.
struct Blame {
    StallCause cause = StallCause::Unknown;
    bool isRunning = false;           // For Cpu: the thread had the CPU, and did not wait for it.
    const Thread* culprit = nullptr;  // Whose requests, data, lock or use of the CPU it was.
    const Thread* through = nullptr;  // The thread that was waited for, if the cause is that thread's.
    Row state = noRow;                // In ThreadStates: the stalled thread's own row.
    Row io = noRow;                   // In TopIo.
    Row pause = noRow;                // In Pauses::all.
    std::uint32_t mappedDev = 0;      // For Mapper.
};

[[nodiscard]] std::string_view titleOf(const Blame& blame);  // Its cause's, or "Running".

struct CauseSlice {
    TimeRange range;
    Blame blame;
};

// Slices that do not overlap. Each step of an explanation adds some, and then revises those that it added.
class CauseSlices {
public:
    using Mark = std::size_t;

    [[nodiscard]] Mark mark() const { return slices_.size(); }
    [[nodiscard]] std::span<CauseSlice> since(Mark mark) { return std::span(slices_).subspan(mark); }

    // The part of `range` that lies `within`, if there is any.
    void add(TimeRange range, TimeRange within, const Blame& blame);

    void dropUnless(Mark mark, const std::function<bool(const Blame&)>& keep);
    void fillGaps(Mark mark, TimeRange range, const Blame& blame);
    void paintOver(Mark mark, TimeRange range, const Blame& blame);

    [[nodiscard]] std::vector<CauseSlice> takeInOrder();

private:
    void sortSince(Mark mark);

    std::vector<CauseSlice> slices_;
};

// Its duration is not positive if they share no time.
[[nodiscard]] constexpr TimeRange commonPart(TimeRange one, TimeRange other)
{
    return {std::max(one.start, other.start), std::min(one.end, other.end)};
}

// Adds up amounts for threads. The threads of a process count together, since they often share one job.
class ThreadTally {
public:
    void add(const Thread* thread, std::int64_t amount);

    // The leading thread of the leading process, if that process has at least so much.
    [[nodiscard]] const Thread* leader(std::int64_t atLeast) const;

private:
    std::map<const Thread*, std::int64_t> amounts_;
};

}  // namespace tracelane
