#pragma once

#include "core/analysis/common/fields.h"

namespace tracelane {

// IoWait is an uninterruptible sleep that the kernel counts as waiting for I/O, and Blocked is any other.
enum class ThreadState : std::uint8_t { Running, Runnable, Sleeping, IoWait, Blocked, Dead };

[[nodiscard]] std::string_view nameOf(ThreadState state);
[[nodiscard]] std::uint16_t colorOf(ThreadState state);

[[nodiscard]] constexpr bool isUninterruptible(ThreadState state)
{
    return state == ThreadState::IoWait || state == ThreadState::Blocked;
}

[[nodiscard]] constexpr bool isAsleep(ThreadState state)
{
    return state == ThreadState::Sleeping || isUninterruptible(state);
}

// The scheduler's event types and their fields. Any type may be null.
struct SchedEvents {
    static constexpr std::string_view switchName = "sched:sched_switch";
    static constexpr std::string_view wakingName = "sched:sched_waking";

    // What a switch says of the thread that leaves the CPU. It cannot tell IoWait from Blocked.
    [[nodiscard]] std::optional<ThreadState> stateLeftIn(Bytes payload) const;

    [[nodiscard]] bool hasWakings() const { return waking || wakeup; }
    [[nodiscard]] bool isWaking(EventIndex event) const
    {
        return isOfType(trace, event, waking) || isOfType(trace, event, wakeup) || isOfType(trace, event, birth);
    }

    const Trace& trace;
    const EventType* change = recordedType(trace, switchName);
    const EventType* waking = recordedType(trace, wakingName);
    const EventType* wakeup = recordedType(trace, "sched:sched_wakeup");
    const EventType* birth = recordedType(trace, "sched:sched_wakeup_new");
    const EventType* reason = recordedType(trace, "sched:sched_blocked_reason");
    const EventType* stack = recordedType(trace, "ftrace:kernel_stack");

    NumberField previousTid{change, "prev_pid"};
    NumberField previousState{change, "prev_state"};
    TextField previousLetters{change, "prev_state_text"};
    NumberField nextTid{change, "next_pid"};
    TextField nextName{change, "next_comm"};
    NumberField wakingTid{waking, "pid"};
    NumberField wakeupTid{wakeup, "pid"};
    NumberField birthTid{birth, "pid"};
    NumberField reasonTid{reason, "pid"};
};

// The events that show interrupts, for a recording whose wakings carry no flags.
struct InterruptTypes {
    explicit InterruptTypes(const SchedEvents& events);

    const EventType* hardEntry = nullptr;
    const EventType* hardExit = nullptr;
    const EventType* softEntry = nullptr;
    const EventType* softExit = nullptr;
};

}  // namespace tracelane
