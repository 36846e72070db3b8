#pragma once

#include "core/query/statistics.h"
#include "ui/models/row_request.h"
#include "ui/widgets/node_model.h"

namespace tracelane::ui {

struct Measurement {
    std::optional<TimeRange> eventRange;
    std::vector<Node> nodes;
};

// Rates and latencies for each table of operations, and counts by type and thread for the event table.
[[nodiscard]] Measurement measure(const std::vector<RowRequest>& requests, const Job& job);

}  // namespace tracelane::ui
