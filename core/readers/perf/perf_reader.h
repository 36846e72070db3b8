#pragma once

#include "core/readers/reader.h"

namespace tracelane {

// perf.data, as Linux perf and Android's simpleperf write it.
extern const Reader perfReader;

}  // namespace tracelane
