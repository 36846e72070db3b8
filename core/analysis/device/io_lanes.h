#pragma once

#include "core/analysis/device/io_log.h"
#include "core/view/lane.h"

namespace tracelane {

struct IoLaneStyle {
    std::string id;          // "ufs/0"
    std::string group;       // For the spans, depth and the latency map.
    std::string extraGroup;  // For single latencies, throughput, IOPS and addresses.
    std::string spansTitle;  // "Commands"
    bool collapsed = false;
    bool extraCollapsed = true;
};

// Devices past this many have rows in the tables but no lanes.
inline constexpr std::size_t deviceLaneLimit = 32;

// The lanes of one device. `table` has the log's rows.
void addIoLanes(std::vector<Lane>& lanes, const IoLog& log, std::size_t device, const TablePtr& table,
                const IoLaneStyle& style, const Job& job);

}  // namespace tracelane
