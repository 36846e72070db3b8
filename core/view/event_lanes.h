#pragma once

#include "core/view/lane.h"

// Lanes whose items are the events themselves. `events` is the event table.
namespace tracelane {

inline constexpr std::string_view cpuGroup = "CPUs";
inline constexpr std::string_view threadGroup = "Threads";

// For each TypeId, its palette index: the most frequent types get the most distinct colours.
[[nodiscard]] std::vector<std::uint16_t> colorsOfTypes(const Trace& trace);

// A lane for each CPU that has events or losses, and on a small machine for the idle ones too.
[[nodiscard]] std::vector<Lane> makeCpuLanes(const TablePtr& events, const Job& job = {});

// A thread or a process that can have a lane. There may be very many, so each lane is made only when it is shown.
struct Task {
    std::string id;  // Its lane's.
    std::string title;
    std::vector<ThreadId> threads;
    std::size_t eventCount = 0;
    EventIndex firstEvent = noEvent;
    EventIndex lastEvent = 0;
    std::vector<Task> children;  // A process's threads, if it has several.
};

// The processes that have events, busiest first. A thread whose process is unknown stands for one.
[[nodiscard]] std::vector<Task> listProcesses(const Trace& trace, const Job& job = {});

[[nodiscard]] Lane makeTaskLane(const TablePtr& events, const Task& task, const Job& job = {});

}  // namespace tracelane
