#pragma once

#include "core/readers/reader.h"

namespace tracelane {

// The kernel's trace and trace_pipe, atrace, systrace pages, and what trace-cmd report and perf script print.
extern const Reader textReader;

}  // namespace tracelane
