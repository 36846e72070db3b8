#pragma once

#include "core/analysis/files/volume_lanes.h"

namespace tracelane {

inline constexpr std::string_view discardTable = "f2fs-discards";

[[nodiscard]] Table makeDiscardTable(Context& context);
void addDiscardLanes(LanesByVolume& lanes, Context& context);

}  // namespace tracelane
