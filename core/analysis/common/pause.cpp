#include "core/analysis/common/pause.h"

#include <algorithm>

namespace tracelane {

Pauses Pauses::compute(Context& context)
{
    Pauses pauses;
    for (const auto& add : offers().pauses)
        add(context, pauses.all);
    std::ranges::stable_sort(pauses.all, {}, [](const Pause& pause) { return pause.range.start; });
    return pauses;
}

}  // namespace tracelane
