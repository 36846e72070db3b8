#pragma once

#include "core/readers/reader.h"

namespace tracelane {

// The ftrace events of a Perfetto trace.
extern const Reader perfettoReader;

}  // namespace tracelane
