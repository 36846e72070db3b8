#pragma once

#include "core/analysis/analysis.h"

// The bandwidth that drivers ask of the interconnect, from mainline's icc_set_bw and Qualcomm's bus events.
namespace tracelane {

inline constexpr std::string_view bandwidthTable = "interconnect-bandwidth";

[[nodiscard]] Table makeBandwidthTable(Context& context);
[[nodiscard]] std::vector<Lane> makeBandwidthLanes(Context& context);

}  // namespace tracelane
