#pragma once

#include "core/readers/reader.h"

namespace tracelane {

// trace-cmd's trace.dat, versions 6 and 7.
extern const Reader traceDatReader;

}  // namespace tracelane
