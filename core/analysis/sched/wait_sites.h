#pragma once

#include "core/analysis/sched/thread_states.h"

#include <bitset>

namespace tracelane {

// What a kernel function says about a sleep in it. kernel_functions.txt has the functions.
enum class FunctionRole : std::uint8_t {
    Plumbing,
    IoWait,
    Lock,
    Page,
    Queue,
    DirtyLimit,
    Gc,
    Checkpoint,
    Journal,
    Resume,
    Storage,
    Idle,
    KernelThread,
    PageFault,
    Fsync,
    Read,
    Write,
};

using FunctionRoles = std::bitset<static_cast<std::size_t>(FunctionRole::Write) + 1>;

// Where in the kernel a thread blocked.
struct WaitSite {
    [[nodiscard]] bool has(FunctionRole role) const { return roles[static_cast<std::size_t>(role)]; }

    std::string function;  // The innermost that is not the scheduler's. Empty if unknown.
    FunctionRoles roles;   // Of every function that is known to be in the call chain.
    bool hasChain = false;
    std::optional<bool> isIoWait;
};

// Reads a sleep's site when it is asked for, from a blocked reason, a stack event or the switch's call chain.
class WaitSites {
public:
    static constexpr std::string_view toRecord =
        "sched:sched_blocked_reason, or call chains on sched:sched_switch with kernel symbols";

    [[nodiscard]] static WaitSites compute(Context& context);

    [[nodiscard]] bool areRecorded() const { return states_.events.reason || hasNamedChains_; }
    [[nodiscard]] WaitSite of(Row row) const;
    [[nodiscard]] ThreadState stateOf(Row row) const;  // Tells IoWait from Blocked.

private:
    explicit WaitSites(const ThreadStates& states) : trace_(states.trace), states_(states) {}

    [[nodiscard]] WaitSite fromChainOf(EventIndex event) const;
    [[nodiscard]] WaitSite fromChain(Row row) const;
    [[nodiscard]] Bytes functionAt(std::uint64_t address) const;

    const Trace& trace_;
    const ThreadStates& states_;
    NumberField ioWait_{states_.events.reason, "io_wait"};
    NumberField callerAddress_{states_.events.reason, "caller"};
    TextField caller_{states_.events.reason, "caller"};
    TextField callerText_{states_.events.reason, "caller_text"};
    const Field* callers_ = states_.events.stack ? states_.events.stack->format.field("caller") : nullptr;
    bool hasNamedChains_ = false;
};

}  // namespace tracelane
