#pragma once

#include "core/analysis/ufs/ufs_commands.h"

namespace tracelane {

// Follows timeouts, task management and host resets, which give commands their outcomes and the log its recoveries.
void addUfsRecoveries(UfsCommands& commands, Context& context);

}  // namespace tracelane
