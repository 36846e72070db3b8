#pragma once

#include "core/analysis/analysis.h"

namespace tracelane {

[[nodiscard]] Table makeDeviceTable(Context& context);
[[nodiscard]] Table makeBioTable(Context& context);
[[nodiscard]] Table summariseLayers(Context& context, const RowSet& picked);
[[nodiscard]] std::vector<Lane> makeMappedDeviceLanes(Context& context);

}  // namespace tracelane
