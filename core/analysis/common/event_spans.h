#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/common/thread_spans.h"

namespace tracelane {

// Work that one thread does between two events, such as an fsync or a checkpoint. Either end may be missing.
struct EventSpan {
    EventIndex begin = noEvent;
    EventIndex middle = noEvent;  // Where a checkpoint has blocked file operations, or a commit tells its size.
    EventIndex end = noEvent;
    std::uint32_t dev = 0;  // In the kernel's encoding.

    [[nodiscard]] bool isPaired() const { return begin != noEvent && end != noEvent; }
    [[nodiscard]] EventIndex first() const { return std::min({begin, middle, end}); }
    [[nodiscard]] EventIndex last() const { return end != noEvent ? end : middle != noEvent ? middle : begin; }
};

// The types that begin and end a span. Either may be null.
struct SpanTypes {
    const EventType* begin = nullptr;
    const EventType* end = nullptr;
};

struct EventSpans {
    explicit EventSpans(const Trace& of) : trace(of), onThreads(of) {}

    // Pairs each end with its thread's latest begin, if they agree on `dev` and on the field named `key`.
    void pairByThread(std::span<const SpanTypes> types, std::string_view key, const Job& job);
    void finish();  // Call once `rows` is filled in any other way.

    [[nodiscard]] TimeRange span(Row row) const
    {
        return {trace.time(rows[row].first()), trace.time(rows[row].last())};
    }
    [[nodiscard]] Row rowOf(EventIndex event) const;  // The row that the event is part of, or noRow.

    void serialize(auto& archive) { archive(rows, onThreads); }

    const Trace& trace;
    BigVector<EventSpan> rows;  // By first().
    ThreadSpans onThreads;      // The paired ones.
};

// The rows of the table are the spans: sets its size, spans and events.
void describeSpans(Table& table, const EventSpans& spans);

// start_ns, end_ns, and their difference as `name`.
void addSpanTimeColumns(Table& table, const EventSpans& spans, const std::string& name = "latency_ns",
                        const std::string& title = "Latency");
void addSuspectColumn(Table& table, const EventSpans& spans);

// For Offers::owners. Spans has a `tableName`.
template <typename Spans>
Item findSpan(Context& context, EventIndex event)
{
    const Row row = context.get<Spans>().rowOf(event);
    return row == noRow ? Item{} : Item{context.table(Spans::tableName).get(), row};
}

}  // namespace tracelane
