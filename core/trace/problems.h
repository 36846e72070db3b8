#pragma once

#include "core/trace/time.h"

#include <optional>
#include <string>
#include <vector>

namespace tracelane {

enum class Severity : std::uint8_t {
    Note,     // Assumed, or left out by design. Shown by `info` and in the window.
    Warning,  // Results may be incomplete. Also on standard error and in the status bar.
};

// Something lost, skipped or guessed.
struct Problem {
    std::string kind;  // Stable, for scripts: "lost_events", "truncated", "no_formats".
    Severity severity = Severity::Warning;
    std::uint64_t count = 1;
    std::string message;  // Whole sentences with the count, the cause and the remedy. Valid, printable UTF-8.
    std::optional<TimeRange> range;
};

using Problems = std::vector<Problem>;

// Kinds that the programs act on.
namespace problem_kind {
inline constexpr std::string_view lostEvents = "lost_events";
inline constexpr std::string_view noFormats = "no_formats";  // Payloads are there; ReadOptions::formats can help.
inline constexpr std::string_view truncated = "truncated";
}  // namespace problem_kind

}  // namespace tracelane
