#pragma once

#include "core/readers/reader.h"

// Each gives the events of the kernel's block tracepoints.
namespace tracelane {

extern const Reader blktraceReader;   // blktrace's binary files, and what `blkparse -d` makes of them.
extern const Reader blkparseReader;   // blkparse's text, and the kernel's with the option blk_classic.
extern const Reader blkTracerReader;  // The kernel's text with the tracer `blk`, among other events.

}  // namespace tracelane
