#pragma once

#include <span>
#include <string>

namespace tracelane {

// " Did you mean NAME?" for the nearest candidate, " The nearest is NAME." if that is far off, or nothing if none.
[[nodiscard]] std::string suggestNearest(std::string_view word, std::span<const std::string> candidates);

[[nodiscard]] std::string asciiLowerCase(std::string_view text);

}  // namespace tracelane
