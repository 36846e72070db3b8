#pragma once

#include "core/readers/text/heading.h"

#include <string>

namespace tracelane {

// The event of a line that names none.
inline constexpr Bytes unnamedEvent = "text";
inline constexpr Bytes markerEvent = "tracing_mark_write";

struct NamedText {
    Bytes event;  // "name" or "system:name".
    Bytes text;
};

// Splits Heading::rest. A name that the line does not spell out is made in `scratch`.
[[nodiscard]] NamedText splitEventName(const Heading& heading, std::string& scratch);

// A marker or a trace_printk goes by the function that wrote it. This takes off what kernels and options add to that.
[[nodiscard]] Bytes plainEventName(Bytes event);

// The text without the "address symbol (module)" that `perf script -F +ip` appends.
[[nodiscard]] Bytes withoutSampleAddress(Bytes text);

}  // namespace tracelane
