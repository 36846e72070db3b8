#pragma once

#include "app/cli/command.h"

#include <span>

namespace tracelane::cli {

// Gives the chosen command its values and returns it, or prints the help or the version and returns null.
// Throws UsageError.
[[nodiscard]] Command* parseCommandLine(std::span<const CommandPtr> commands, std::vector<std::string> arguments);

}  // namespace tracelane::cli
