#pragma once

#include "core/trace/trace.h"

// The kernel's tracer writes an event's call chain as an event of its own, right after it on the same CPU.
namespace tracelane::tracedat {

inline constexpr std::string_view stackEventName = "ftrace:kernel_stack";

// Gives Trace::stack() for the events that a reader marked with any stackDistance but 0.
[[nodiscard]] std::shared_ptr<const StackDecoder> followingStackDecoder();

}  // namespace tracelane::tracedat
