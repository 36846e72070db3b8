#pragma once

#include "core/base/bytes.h"
#include "core/trace/time.h"

#include <optional>

namespace tracelane::blktrace {

// In the order of the kernel's numbers for them, which start at 1.
enum class ActionKind : std::uint8_t {
    Message,
    Queue,
    BackMerge,
    FrontMerge,
    GetRequest,
    SleepRequest,
    Requeue,
    Issue,
    Complete,
    Plug,
    Unplug,
    TimerUnplug,
    Insert,
    Split,
    Bounce,
    Remap,
    Abort,
    Other,  // A driver's own data, or newer than this list.
};

inline constexpr std::uint32_t sectorBytes = 512;

// One record of blktrace, from a binary file or a line of text.
struct Action {
    ActionKind kind = ActionKind::Other;
    TimeNs time = 0;
    std::uint32_t cpu = 0;
    std::uint32_t sequence = 0;  // Counts the records of one device on one CPU from 1; 0 if unknown.
    std::int32_t tid = 0;
    std::uint32_t dev = 0;
    std::uint64_t sector = 0;
    std::uint32_t bytes = 0;
    std::int16_t error = 0;
    bool isPassthrough = false;  // A command for the device itself, which has no sector.
    std::uint32_t fromDev = 0;   // Of a remap, as is toDev. That may be a partition of `dev`.
    std::uint32_t toDev = 0;
    std::uint64_t number = 0;  // The sector that a remap came from or that a split is at, or an unplug's requests.
    Bytes rwbs;                // As blkparse spells it.
    Bytes comm;
    Bytes text;  // A message, or a passthrough command in hex.
};

}  // namespace tracelane::blktrace
