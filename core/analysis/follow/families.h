#pragma once

#include "core/analysis/analysis.h"

// "Follow an I/O": for a file, an fsync, a checkpoint or commit, a bio, a request or a command. Other items get
// nothing.
namespace tracelane {

[[nodiscard]] std::vector<Link> findIoFamily(Context& context, Item item);
[[nodiscard]] std::vector<Detail> explainIoTime(Context& context, Item item);

}  // namespace tracelane
