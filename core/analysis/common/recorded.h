#pragma once

#include "core/trace/trace.h"

// Tells "it did not happen" from "it was not recorded". Gaps, in coverage.h, tells when records were lost.
namespace tracelane {

// Whether events of the type would be there if they had happened. Text tells so only by having some.
[[nodiscard]] bool wasRecorded(const Trace& trace, std::string_view type);

// Those that were not, for a hint: "a, b and c". Empty if all were.
[[nodiscard]] std::string notRecorded(const Trace& trace, std::initializer_list<std::string_view> types);

}  // namespace tracelane
