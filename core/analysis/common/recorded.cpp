#include "core/analysis/common/recorded.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

namespace tracelane {

bool wasRecorded(const Trace& trace, std::string_view type)
{
    const EventType* found = trace.findType(type);
    return found && (found->count > 0 || found->switchedOn);
}

std::string notRecorded(const Trace& trace, std::initializer_list<std::string_view> types)
{
    std::vector<std::string_view> missing;
    std::ranges::copy_if(types, std::back_inserter(missing), [&](auto type) { return !wasRecorded(trace, type); });
    if (missing.size() < 2)
        return std::string(missing.empty() ? "" : missing.front());
    return fmt::format("{} and {}", fmt::join(missing.begin(), missing.end() - 1, ", "), missing.back());
}

}  // namespace tracelane
