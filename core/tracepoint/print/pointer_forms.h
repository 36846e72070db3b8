#pragma once

#include "core/tracepoint/print/conversion.h"

namespace tracelane::print {

// %p and the forms that letters after it choose. False, having appended nothing, if the argument has no value.
bool appendPointer(std::string& out, const Conversion& conversion, const Expression& argument, const Context& context);

// The first bits of an array of longs, as 32-bit hex groups, highest first: "00000000,0000000f".
void appendBitmap(std::string& out, Bytes longs, std::size_t bitCount, Abi abi);

}  // namespace tracelane::print
