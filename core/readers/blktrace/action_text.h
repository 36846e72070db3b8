#pragma once

#include "core/readers/blktrace/action.h"

namespace tracelane::blktrace {

// "8,0  1  15  2.131326358  269  D  R 20480 + 8 [Zygote]". The kernel's blk_classic has no sequence number.
[[nodiscard]] std::optional<Action> parseBlkparseLine(Bytes line);

// What the tracer `blk` prints after a line's heading: "8,0  D  R 20480 + 8 [Zygote]".
[[nodiscard]] std::optional<Action> parseTracerText(Bytes text);

}  // namespace tracelane::blktrace
