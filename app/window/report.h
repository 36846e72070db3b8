#pragma once

#include "app/window/arguments.h"

namespace tracelane::app {

// --report, which needs no display. Returns the exit status.
[[nodiscard]] int writeReportFor(const Arguments& arguments);

}  // namespace tracelane::app
