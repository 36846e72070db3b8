#pragma once

#include "core/analysis/sched/thread_states.h"

namespace tracelane {

// Trace::findThread, without its search for the tid.
class TidLookup {
public:
    static constexpr ThreadId idleThread = StateSpan::noThread - 1;

    explicit TidLookup(const Trace& trace) : trace_(trace)
    {
        constexpr std::int32_t tidLimit = 1 << 22;  // The kernel's own.
        for (ThreadId id = 0; id < trace.threads().size(); ++id) {
            if (const std::int32_t tid = trace.threads()[id].tid; tid > 0 && tid < tidLimit) {
                const auto at = static_cast<std::size_t>(tid);
                byTid_.resize(std::max(byTid_.size(), at + 1));
                if (byTid_[at].count++ == 0)
                    byTid_[at].first = id;
            }
        }
    }

    [[nodiscard]] ThreadId operator()(std::optional<std::uint64_t> tid, EventIndex at) const
    {
        if (!tid || *tid == 0)
            return tid ? idleThread : StateSpan::noThread;
        if (*tid < byTid_.size() && byTid_[*tid].count > 0) {
            const auto [first, count] = byTid_[*tid];
            const Thread* all = trace_.threads().data();
            return count == 1 ? first : static_cast<ThreadId>(&Trace::holderAmong({all + first, count}, at) - all);
        }
        const Thread* found = trace_.findThread(static_cast<std::int32_t>(*tid), at);
        return found ? static_cast<ThreadId>(found - trace_.threads().data()) : StateSpan::noThread;
    }

private:
    struct Holders {
        ThreadId first = 0;
        std::uint32_t count = 0;
    };

    const Trace& trace_;
    std::vector<Holders> byTid_;
};

}  // namespace tracelane
