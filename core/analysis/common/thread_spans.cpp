#include "core/analysis/common/thread_spans.h"

#include <algorithm>

namespace tracelane {

void ThreadSpans::add(EventIndex begin, EventIndex end, Row row)
{
    const std::vector<Thread>& threads = trace_->threads();
    for (auto id = static_cast<ThreadId>(firstOfTid_.size()); id < threads.size(); ++id)
        firstOfTid_.push_back(id > 0 && threads[id - 1].tid == threads[id].tid ? firstOfTid_.back() : id);
    spans_.resize(threads.size());
    spans_[firstOfTid_[trace_->threadId(begin)]].push_back({begin, end, row});
}

Row ThreadSpans::around(EventIndex event) const
{
    if (spans_.empty() || event == noEvent)
        return noRow;
    const BigVector<Span>& spans = spans_[firstOfTid_[trace_->threadId(event)]];
    const auto span = std::ranges::lower_bound(spans, event, {}, &Span::end);
    return span != spans.end() && span->begin <= event ? span->row : noRow;
}

}  // namespace tracelane
