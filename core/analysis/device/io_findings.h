#pragma once

#include "core/analysis/common/finding.h"
#include "core/analysis/device/device_log.h"

#include <map>

// What a bus's commands tell is not told again of the block requests that they came from.
namespace tracelane {

// Failures that are alike make one finding, placed at the first.
class Failures {
public:
    // "READ_10 failed", " with status CHECK CONDITION"
    void add(Item item, const std::string& what, const std::string& how);
    void report(std::vector<Finding>& findings, std::string_view kind, FindingRank rank) const;

private:
    using Key = std::pair<std::string, std::string>;
    struct Alike {
        Item first;
        std::uint64_t count = 0;
    };

    std::map<Key, Alike> alike_;
};

[[nodiscard]] std::string placeOf(const IoLog& log, const Io& io);  // " on 8:0", or nothing with only one device.

void addFailedIo(std::vector<Finding>& findings, Context& context, const DeviceLog& source);
void addLatencyOutliers(std::vector<Finding>& findings, Context& context, const DeviceLog& source);

}  // namespace tracelane
