#pragma once

#include "core/trace/trace.h"

// The kernel reuses tids and pids. This tells their holders apart.
namespace tracelane {

// What a recording says of a thread's start or end, before the event at `at`.
struct LifeEvent {
    enum class Kind : std::uint8_t {
        Handover,  // The tid is new or free: later events are another thread's.
        Exit,      // It still runs for a while, but takes no new name.
    };

    std::int32_t tid = 0;
    EventIndex at = 0;
    Kind kind = Kind::Handover;
    Bytes name;  // At its exit.
};

[[nodiscard]] std::vector<LifeEvent> findLifeEvents(const Trace& trace, const Job& job);

// Sets each thread's life and process. One whose events span two lives is split: the later events get a new entry.
// Entries without events are passed over.
void assignLives(std::vector<Thread>& threads, EventColumns& events, std::vector<LifeEvent> lifeEvents);

}  // namespace tracelane
