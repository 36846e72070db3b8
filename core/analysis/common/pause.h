#pragma once

#include "core/analysis/analysis.h"

namespace tracelane {

enum class PauseKind : std::uint8_t { Checkpoint, GarbageCollection, JournalCommit, Resume, Recovery };

// A stretch in which a file system or a device makes others wait. Both its ends were recorded.
struct Pause {
    PauseKind kind = PauseKind::Checkpoint;
    TimeRange range;
    EventIndex begin = noEvent;  // For a file system's pause, both are on the thread that does the work.
    EventIndex end = noEvent;
    std::uint32_t dev = 0;   // The file system's device, in the kernel's encoding; 0 for a bus.
    std::string_view log;    // For a bus: the table of its commands.
    std::string_view label;  // "f2fs GC", "a hibern8 exit or a resume"
    Item item;               // Its row, if it has one.
};

// Offers the paired ones of some EventSpans, which have a `tableName`.
template <typename Spans>
void addPauses(Context& context, std::vector<Pause>& pauses, PauseKind kind, std::string_view label)
{
    const auto& spans = context.get<Spans>();
    const Table* table = context.table(Spans::tableName).get();
    for (Row row = 0; row < spans.rows.size(); ++row) {
        if (const auto& span = spans.rows[row]; span.isPaired())
            pauses.push_back({kind, spans.span(row), span.begin, span.end, span.dev, {}, label, {table, row}});
    }
}

// Those of every subject.
struct Pauses {
    [[nodiscard]] static Pauses compute(Context& context);

    std::vector<Pause> all;  // By start.
};

}  // namespace tracelane
