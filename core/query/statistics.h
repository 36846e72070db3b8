#pragma once

#include "core/view/table.h"

namespace tracelane {

// The nearest-rank percentile's index among `count` sorted values; `perMillion` is 990'000 for p99.
[[nodiscard]] constexpr std::size_t nearestRank(std::size_t count, std::uint64_t perMillion)
{
    const std::uint64_t rank = (count * perMillion + 999'999) / 1'000'000;
    return rank == 0 ? 0 : rank - 1;
}

struct Distribution {
    std::uint64_t count = 0;  // If 0, the rest means nothing.
    double mean = 0;
    std::int64_t min = 0;
    std::int64_t p50 = 0;
    std::int64_t p90 = 0;
    std::int64_t p99 = 0;
    std::int64_t p999 = 0;
    std::int64_t p9999 = 0;
    std::int64_t max = 0;
};
TRACELANE_STORED(Distribution, count, mean, min, p50, p90, p99, p999, p9999, max)

// As std::nth_element, and gives that value. It has no branch that depends on a value, which makes it three times as
// fast.
std::int64_t selectRank(std::span<std::int64_t> values, std::size_t rank);

// Exact nearest-rank percentiles in linear time. Reorders the values.
[[nodiscard]] Distribution distributionOf(std::span<std::int64_t> values);

struct EventStatistics {
    std::uint64_t count = 0;
    std::optional<TimeRange> range;
    std::vector<std::pair<TypeId, std::uint64_t>> byType;  // Most frequent first, as is byThread.
    std::vector<std::pair<ThreadId, std::uint64_t>> byThread;
};

[[nodiscard]] EventStatistics eventStatistics(const Trace& trace, const RowSet& events, const Job& job = {});

struct OperationStatistics {
    std::string label;  // The category's, or "All".
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;  // Also 0 if the size of any is unknown.
    TimeNs activeNs = 0;      // Table::activeTime, else first start to last end.
    std::optional<double> perSecond;
    std::optional<double> bytesPerSecond;
    Distribution latency;
};

// For a table with Table::operation: all the rows together, then each category that has any.
[[nodiscard]] std::vector<OperationStatistics> operationStatistics(const Table& table, const RowSet& rows,
                                                                   const PickedTime& picked = {}, const Job& job = {});

}  // namespace tracelane
