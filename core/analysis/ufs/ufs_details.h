#pragma once

#include "core/analysis/analysis.h"

namespace tracelane {

// The decoded UPIU or UIC command of an event, or those of a command's or a management request's events.
[[nodiscard]] std::vector<Detail> describeUfsItem(Context& context, Item item);

}  // namespace tracelane
