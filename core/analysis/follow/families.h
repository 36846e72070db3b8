#pragma once

#include "core/analysis/analysis.h"

// "Follow an I/O": for an fsync, a checkpoint, a block request or a UFS command. Other items get nothing.
namespace tracelane {

[[nodiscard]] std::vector<Link> findIoFamily(Context& context, Item item);
[[nodiscard]] std::vector<Detail> explainIoTime(Context& context, Item item);

}  // namespace tracelane
