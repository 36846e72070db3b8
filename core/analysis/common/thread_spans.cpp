#include "core/analysis/common/thread_spans.h"

#include <algorithm>
#include <atomic>

namespace tracelane {

void ThreadSpans::add(EventIndex begin, EventIndex end, Row row)
{
    const std::vector<Thread>& threads = trace_->threads();
    for (auto id = static_cast<ThreadId>(firstOfTid_.size()); id < threads.size(); ++id)
        firstOfTid_.push_back(id > 0 && threads[id - 1].tid == threads[id].tid ? firstOfTid_.back() : id);
    spans_.resize(threads.size());
    latest_.resize(threads.size());
    spans_[firstOfTid_[trace_->threadId(begin)]].push_back({begin, end, row});
}

Row ThreadSpans::around(EventIndex event) const
{
    if (spans_.empty() || event == noEvent)
        return noRow;
    const ThreadId list = firstOfTid_[trace_->threadId(event)];
    const BigVector<Span>& spans = spans_[list];
    const std::atomic_ref latest(latest_[list]);
    std::size_t at = latest.load(std::memory_order_relaxed);
    if ((at > 0 && spans[at - 1].end >= event) || (at < spans.size() && spans[at].end < event)) {
        at = static_cast<std::size_t>(std::ranges::lower_bound(spans, event, {}, &Span::end) - spans.begin());
        latest.store(static_cast<std::uint32_t>(at), std::memory_order_relaxed);
    }
    return at < spans.size() && spans[at].begin <= event ? spans[at].row : noRow;
}

}  // namespace tracelane
