#pragma once

#include "core/readers/perf/side_records.h"
#include "core/readers/reader.h"

namespace tracelane::perf {

// Gives the builder the best kernel symbols at hand and, if there are call chains, their decoder.
void attachSymbols(const Container& container, const SideRecords& side, const ReadOptions& options,
                   TraceBuilder& builder);

}  // namespace tracelane::perf
