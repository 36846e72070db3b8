#pragma once

#include "core/trace/trace.h"
#include "core/view/row_set.h"

namespace tracelane {

// Tells what a thread was in the middle of when it emitted an event.
class ThreadSpans {
public:
    explicit ThreadSpans(const Trace& trace) : trace_(&trace) {}

    // In order of `begin`, whose thread the span is on. One thread's spans do not overlap.
    void add(EventIndex begin, EventIndex end, Row row);

    [[nodiscard]] Row around(EventIndex event) const;  // noRow if there is none.

    void serialize(auto& archive) { archive(firstOfTid_, spans_, latest_); }

private:
    struct Span {
        EventIndex begin;
        EventIndex end;
        Row row;
    };

    const Trace* trace_;
    BigVector<ThreadId> firstOfTid_;  // A thread that is renamed keeps its spans.
    std::vector<BigVector<Span>> spans_;
    mutable std::vector<std::uint32_t> latest_;  // Where each list was last searched: mostly the next answer too.
};

}  // namespace tracelane
