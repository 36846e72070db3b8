#include "core/analysis/sched/sched_events.h"

#include "core/view/table.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace tracelane {

std::string_view nameOf(ThreadState state)
{
    static constexpr std::array<std::string_view, 6> names{"running", "runnable", "sleeping",
                                                           "io_wait", "blocked",  "dead"};
    return names.at(static_cast<std::size_t>(state));
}

std::uint16_t colorOf(ThreadState state)
{
    static constexpr std::array colors{palette::running, palette::runnable, palette::sleeping,
                                       palette::ioWait,  palette::blocked,  palette::neutral};
    return colors.at(static_cast<std::size_t>(state));
}

// Linux 4.14 moved the higher bits, but no value that a switch reports has two meanings that matter here: 0x40 was a
// dead thread and is now a parked one, and the bit for a preempted thread has always been above these.
std::optional<ThreadState> SchedEvents::stateLeftIn(Bytes payload) const
{
    constexpr std::uint64_t uninterruptible = 0x02;
    constexpr std::uint64_t idleBefore414 = 0x400;
    constexpr std::uint64_t gone = 0x10 | 0x20 | 0x40;
    constexpr std::uint64_t sleepingOrStoppedOrIdle = 0x01 | 0x04 | 0x08 | 0x80;

    const std::optional<std::uint64_t> bits = previousState(payload);
    if (!bits)
        return std::nullopt;
    const Bytes letters = previousLetters(payload);  // Only where a text trace has one that stands for no bit.
    if ((*bits & uninterruptible) != 0) {
        const bool isIdle = (*bits & idleBefore414) != 0 || letters.ends_with('N');
        return isIdle ? ThreadState::Sleeping : ThreadState::Blocked;
    }
    if ((*bits & gone) != 0 || letters == "x")
        return ThreadState::Dead;
    // Older versions of trace-cmd print an idle thread as W.
    return (*bits & sleepingOrStoppedOrIdle) != 0 || letters == "W" ? ThreadState::Sleeping : ThreadState::Runnable;
}

InterruptTypes::InterruptTypes(const SchedEvents& events)
{
    const EventType* waking = events.waking ? events.waking : events.wakeup;
    if (!waking)
        return;
    const std::span<const TypeId> types = events.trace.typeIds();
    const auto first = static_cast<EventIndex>(std::ranges::find(types, waking->id) - types.begin());
    if (events.trace.cpuContext(first) != CpuContext::Unknown)
        return;
    const auto findBoth = [&](std::string_view entry, std::string_view exit) {
        const std::pair both(recordedType(events.trace, entry), recordedType(events.trace, exit));
        return both.first && both.second ? both : decltype(both)();
    };
    std::tie(hardEntry, hardExit) = findBoth("irq:irq_handler_entry", "irq:irq_handler_exit");
    std::tie(softEntry, softExit) = findBoth("irq:softirq_entry", "irq:softirq_exit");
}

}  // namespace tracelane
