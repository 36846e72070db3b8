#pragma once

#include "core/analysis/sched/thread_states.h"

namespace tracelane {

// Trace::findThread, without a search for the many tids that have had only one name.
class TidLookup {
public:
    static constexpr ThreadId idleThread = StateSpan::noThread - 1;

    explicit TidLookup(const Trace& trace) : trace_(trace)
    {
        constexpr std::int32_t tidLimit = 1 << 22;  // The kernel's own.
        for (ThreadId id = 0; id < trace.threads().size(); ++id) {
            if (const std::int32_t tid = trace.threads()[id].tid; tid > 0 && tid < tidLimit) {
                const auto at = static_cast<std::size_t>(tid);
                only_.resize(std::max(only_.size(), at + 1), StateSpan::noThread);
                only_[at] = id > 0 && trace.threads()[id - 1].tid == tid ? StateSpan::noThread : id;
            }
        }
    }

    [[nodiscard]] ThreadId operator()(std::optional<std::uint64_t> tid, EventIndex at) const
    {
        if (!tid || *tid == 0)
            return tid ? idleThread : StateSpan::noThread;
        if (*tid < only_.size() && only_[*tid] != StateSpan::noThread)
            return only_[*tid];
        const Thread* found = trace_.findThread(static_cast<std::int32_t>(*tid), at);
        return found ? static_cast<ThreadId>(found - trace_.threads().data()) : StateSpan::noThread;
    }

private:
    const Trace& trace_;
    std::vector<ThreadId> only_;
};

}  // namespace tracelane
