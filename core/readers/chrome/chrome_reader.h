#pragma once

#include "core/readers/reader.h"

namespace tracelane {

// Chrome's trace JSON: the kernel's text in systemTraceEvents, and traceEvents as app markers.
extern const Reader chromeReader;

}  // namespace tracelane
