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

// Those of every subject.
struct Pauses {
    [[nodiscard]] static Pauses compute(Context& context);

    std::vector<Pause> all;  // By start.
};

}  // namespace tracelane
