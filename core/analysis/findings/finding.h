#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/common/finding.h"
#include "core/analysis/device/runs.h"

namespace tracelane {

// The devices of one log that findings are wanted for.
struct WatchedIo {
    const IoRuns* runs = nullptr;
    const Table* table = nullptr;
    std::vector<bool> isWatched;  // By device.
};

// The worst of each run, worst first.
void addLatencyOutliers(std::vector<Finding>& findings, Context& context, std::span<const WatchedIo> logs);

}  // namespace tracelane
