#pragma once

#include "core/readers/perf/record_scan.h"
#include "core/readers/reader.h"

namespace tracelane::perf {

// Gives each attr's reserved type its name and format, and reports the tracepoints that are left without fields.
void defineEventTypes(const Container& container, const ScanResult& scan, std::span<const TypeId> types,
                      const ReadOptions& options, TraceBuilder& builder);

}  // namespace tracelane::perf
