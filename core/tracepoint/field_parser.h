#pragma once

#include "core/tracepoint/event_format.h"

namespace tracelane {

// The `field:` lines of a format file or of header_page. Other lines are passed over.
[[nodiscard]] std::vector<Field> parseFields(std::string_view text, Abi abi);

}  // namespace tracelane
