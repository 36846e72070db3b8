#pragma once

#include "core/analysis/device/device_log.h"

namespace tracelane {

// What the recording shows to have held one command or request up.
struct OutlierCause {
    std::string_view kind;  // The same for outliers that are alike.
    std::string sentence;
    std::string_view advice;
};

// Only what was in its way on its own device counts: that something else ran at the same time is no cause.
[[nodiscard]] OutlierCause causeOfOutlier(Context& context, const DeviceLog& source, Row row);

}  // namespace tracelane
