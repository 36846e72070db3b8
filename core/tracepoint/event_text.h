#pragma once

#include "core/tracepoint/event_format.h"
#include "core/tracepoint/kernel_symbols.h"

namespace tracelane {

// Appends what the kernel's trace_pipe prints after "name: ", or name=value pairs where the format has no printer.
// The result is bytes, not yet escaped. Never throws, and is safe from any thread.
void appendEventText(std::string& out, const EventFormat& format, Bytes payload, const KernelSymbols& symbols);

// Appends one value: an integer in decimal, text as it is, bytes as spaced hex, other arrays as spaced decimals.
// Returns false, having appended nothing, if the payload lacks the field.
bool appendFieldValue(std::string& out, const Field& field, Bytes payload);

}  // namespace tracelane
