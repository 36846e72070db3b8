#pragma once

#include "core/readers/perf/side_records.h"
#include "core/readers/reader.h"

namespace tracelane::perf {

// Gives the builder the best kernel symbols at hand and, if there are call chains, their decoder.
void attachSymbols(const Container& container, const SideRecords& side, const ReadOptions& options,
                   TraceBuilder& builder);

// From the decoder's state().
[[nodiscard]] std::shared_ptr<const StackDecoder> restoredCallChainDecoder(Bytes state);

}  // namespace tracelane::perf
