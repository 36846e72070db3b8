#pragma once

#include "core/view/lane.h"

namespace tracelane {

// Puts lanes in the order in which they are first shown, and closes the groups that would crowd the view.
//
// The CPUs come after the storage if that is active, and else first. Of the devices only the busiest stays open, and so
// it is with the volumes. In a group, charts come last.
void arrangeLanes(std::vector<Lane>& lanes);

}  // namespace tracelane
