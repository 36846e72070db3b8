#pragma once

#include "core/trace/event_columns.h"

#include "core/base/bytes.h"

#include <optional>

namespace tracelane {

// What stands before an event's own text, in the layout of the kernel, trace-cmd or perf script.
struct Heading {
    static constexpr std::size_t mostFlags = 8;

    Bytes instance;  // The trace instance or the file that trace-cmd names first, if any.
    Bytes comm;      // Empty where the line says that it has no name.
    std::int32_t tid = 0;
    std::optional<std::int32_t> pid;
    CpuId cpu = noCpu;
    bool timeIsTicks = false;  // A bare integer, from a clock that does not count seconds.
    bool isPerfLayout = false;
    Bytes flags;
    TimeNs time = 0;
    Bytes decimals;  // Of a time in seconds, as printed.
    Bytes rest;
};

// False if the line is no event.
[[nodiscard]] bool parseHeading(Bytes line, Heading& heading);

// Where in Heading::rest a second event starts, whose line end before it was lost. npos for none.
[[nodiscard]] std::size_t findJoinedEvent(const Heading& heading);

// Takes one line from the front, without its line end, trailing blanks or the escape that old systrace pages add.
Bytes takeTraceLine(Bytes& text);

}  // namespace tracelane
