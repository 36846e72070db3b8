#pragma once

#include <span>
#include <string>

namespace tracelane {

// " Did you mean NAME?" for the candidate nearest to the word, or nothing if there is no candidate.
[[nodiscard]] std::string suggestNearest(std::string_view word, std::span<const std::string> candidates);

[[nodiscard]] std::string asciiLowerCase(std::string_view text);

}  // namespace tracelane
