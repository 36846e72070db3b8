#pragma once

#include "core/base/bytes.h"

#include <random>
#include <string>

namespace tracelane::test {

using Random = std::mt19937_64;

// Overwrites, removes or repeats a few stretches of bytes.
[[nodiscard]] std::string withCorruptBytes(Bytes file, Random& random);

// Keeps the file's structure, and puts numbers from the edges of their types into it: in a recording's fields and
// times where these can be found, else in place of written numbers or of any bytes.
[[nodiscard]] std::string withAbsurdValues(Bytes file, Random& random);

}  // namespace tracelane::test
