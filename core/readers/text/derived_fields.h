#pragma once

#include "core/readers/text/wording_matcher.h"

#include <functional>

namespace tracelane {

// Adds the binary event's fields that a line prints only in pieces, or in another unit, from those that it has.
using Derivation = std::function<void(LineValues& line)>;

// Null for most events. The layout has the fields of the event's wordings, and gains the derived ones.
[[nodiscard]] Derivation makeDerivation(PayloadLayout& layout);

}  // namespace tracelane
