#pragma once

#include "core/readers/perf/container.h"
#include "core/trace/trace_builder.h"

namespace tracelane::perf {

// What a pass over the records found besides the events.
struct ScanResult {
    std::vector<std::uint64_t> sideRecords;      // Where the records of interest that are not samples lie, in order.
    std::vector<std::uint32_t> smallestPayload;  // By attr; noSamples for one that has none.
    std::vector<std::uint64_t> holes;            // Where damage that intact records follow starts.
    std::uint64_t damagedBytes = 0;
    std::uint64_t trailingBytes = 0;
    std::uint64_t unknownRecords = 0;
    std::uint64_t unownedSamples = 0;
    std::uint64_t brokenSamples = 0;
    bool sawCompressed = false;

    static constexpr std::uint32_t noSamples = UINT32_MAX;

    void append(const ScanResult& later);
};

// Hands every sample to the builder, on every core. `types` has each attr's type.
[[nodiscard]] ScanResult scanRecords(Bytes storage, std::span<const RecordStream> streams, const Container& container,
                                     std::span<const TypeId> types, TraceBuilder& builder, const Job& job);

}  // namespace tracelane::perf
