#include "tests/bench/inputs.h"

#include "core/readers/reader.h"

#include <algorithm>

namespace tracelane::bench {

Seed::Seed(const std::filesystem::path& path, std::initializer_list<std::string_view> leftOut)
    : file(openFile(path)), trace(readTrace(path))
{
    for (EventIndex event = 0; event < trace->size(); ++event) {
        if (std::ranges::find(leftOut, trace->type(event).name) == leftOut.end())
            kept.push_back(event);
    }
    constexpr TimeNs millisecond = 1'000'000;
    step = (trace->range().duration() / millisecond + 20) * millisecond;
}

std::vector<std::vector<EventIndex>> Seed::eventsByCpu() const
{
    std::vector<std::vector<EventIndex>> byCpu(trace->cpus().back() + 1);
    for (const EventIndex event : kept)
        byCpu[trace->cpu(event)].push_back(event);
    return byCpu;
}

}  // namespace tracelane::bench
