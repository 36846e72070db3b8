#pragma once

#include "core/view/table.h"

namespace tracelane {

enum class PlotKind {
    LatencyHistogram,  // x: a log-spaced bin's lower edge; y: count. A last point closes the last bin.
    LatencyTail,       // x: latency; y: the fraction of operations that took at least that long.
    Sizes,             // x: bytes, as a power-of-two bin's lower edge; y: count.
    LatencyByDepth,    // x: queue depth; y: latency. Thinned, keeping each depth's extremes.
    LatencyBySize,     // x: bytes; y: latency. Thinned likewise.
    // A point for each stretch of consecutive operations, in the series of its commonest category. x: how many were in
    // flight, as a mean over time; y: how many started a second.
    IopsByDepth,
};

struct PlotSeries {
    Category category;
    std::uint64_t samples = 0;
    std::vector<std::pair<double, double>> points;  // A few hundred at most.
};

// For a table with Table::operation: a series for each category that has data.
[[nodiscard]] std::vector<PlotSeries> plotOperations(const Table& table, const RowSet& rows, PlotKind kind,
                                                     const Job& job = {});

// The rows whose x on that plot lies in [from, to].
[[nodiscard]] RowSet rowsInPlotRange(const Table& table, const RowSet& rows, PlotKind kind, double from, double to,
                                     const Job& job = {});

}  // namespace tracelane
