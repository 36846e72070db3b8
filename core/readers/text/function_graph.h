#pragma once

#include "core/readers/text/envelope.h"

// The function_graph tracer draws calls as C code, with columns of its own before them. So does trace-cmd.
namespace tracelane {

[[nodiscard]] bool isFunctionGraph(Bytes start);

// Writes the calls as funcgraph_entry and funcgraph_exit events, and the comments as the events that they are.
void rewriteFunctionGraph(TraceText& text, const ReaderInput& input, TraceBuilder& builder);

}  // namespace tracelane
