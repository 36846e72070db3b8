#pragma once

#include "core/tracepoint/print/expression.h"

namespace tracelane::print {

// Whether its first argument is a field's name without "REC->", as in __get_str(name).
[[nodiscard]] bool takesBareField(std::string_view function);

// A call of one of tracing's helpers or of a kernel function; Op::UnknownCall if it is not known.
[[nodiscard]] Expression makeCall(std::string_view function, std::vector<Expression> arguments, Abi abi);

}  // namespace tracelane::print
