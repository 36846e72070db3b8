#pragma once

#include "core/analysis/device/io_log.h"

// Requests have no id, so an issue for a range that is already in flight has three readings: a second request, the
// same one after an unrecorded requeue, or a new one after a lost completion. Only the completions that follow tell.
namespace tracelane {

// Rows for one range, by issue, since there last was none in flight. They were paired oldest first.
using Twins = std::vector<Row>;

// Takes the groups that never were all done at once, in order, gives their completions to the right rows, and makes one
// row of those that are one request. Returns whether there were any such.
bool resolveTwins(IoLog& log, std::span<const Twins> groups, bool hasRequeueEvents);

[[nodiscard]] bool isKernelWorker(const Thread& thread);

}  // namespace tracelane
