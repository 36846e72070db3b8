#pragma once

#include "core/tracepoint/print/expression.h"

namespace tracelane::print {

// If this argument prints a name for one field's value, gives that field those names, unless it has some.
void adoptNames(std::vector<Field>& fields, const Expression& argument);

}  // namespace tracelane::print
