#pragma once

#include "core/analysis/analysis.h"

namespace tracelane {

// A row for each buffered write, and then for each request.
[[nodiscard]] Table makeIoCreditTable(Context& context);

[[nodiscard]] Table summariseIoByProcess(Context& context, const RowSet& picked);

}  // namespace tracelane
