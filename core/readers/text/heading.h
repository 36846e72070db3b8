#pragma once

#include "core/trace/event_columns.h"

#include "core/base/bytes.h"

#include <optional>

namespace tracelane {

// What stands before an event's own text, in the layout of the kernel, trace-cmd or perf script.
struct Heading {
    Bytes comm;  // Empty where the line says that it has no name.
    std::int32_t tid = 0;
    std::optional<std::int32_t> pid;
    CpuId cpu = noCpu;
    Bytes flags;  // At most 6 letters.
    TimeNs time = 0;
    Bytes decimals;            // Of the time, as printed.
    bool timeIsTicks = false;  // A bare integer, from a clock that does not count seconds.
    bool isPerfLayout = false;
    Bytes rest;
};

// False if the line is no event.
[[nodiscard]] bool parseHeading(Bytes line, Heading& heading);

// Takes one line from the front, without its line end, trailing blanks or the escape that old systrace pages add.
Bytes takeTraceLine(Bytes& text);

// The event of a line that names none.
inline constexpr Bytes unnamedEvent = "text";

struct NamedText {
    Bytes event;  // "name" or "system:name".
    Bytes text;
};

// Splits Heading::rest. A name that the line does not spell out is made in `scratch`.
[[nodiscard]] NamedText splitEventName(const Heading& heading, std::string& scratch);

}  // namespace tracelane
