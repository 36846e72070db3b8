#pragma once

#include "core/trace/time.h"

#include <string_view>

namespace tracelane {

// "FROM,TO" in seconds on the trace's clock, read as exact decimals. Either may be empty.
// Throws std::invalid_argument with a message for the user.
[[nodiscard]] TimeRange parseTimeRange(std::string_view text);

// "50ms", "1.5s". A number alone is milliseconds. Throws std::invalid_argument.
[[nodiscard]] TimeNs parseDuration(std::string_view text);

}  // namespace tracelane
