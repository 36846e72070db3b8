#pragma once

#include "core/analysis/analysis.h"

#include <map>

namespace tracelane {

// Who asked for each flush. A worker sends it, and one can serve many callers.
struct FlushCalls {
    struct Call {
        Row flush = noRow;  // In TopIo.
        EventIndex caller = noEvent;
    };

    [[nodiscard]] static FlushCalls compute(Context& context);

    std::map<std::uint32_t, std::vector<Row>> flushesOfUnit;  // The paired ones, in order.
    std::vector<Call> calls;
};

}  // namespace tracelane
