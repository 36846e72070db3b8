#include "core/analysis/common/coverage.h"

#include <algorithm>

namespace tracelane {

Coverage::Coverage(std::vector<TimeRange> ranges) : ranges_(std::move(ranges))
{
    std::ranges::sort(ranges_, {}, &TimeRange::start);
    std::size_t kept = 0;
    for (const TimeRange range : ranges_) {
        if (range.end < range.start)
            continue;
        if (kept > 0 && range.start < ranges_[kept - 1].end)
            ranges_[kept - 1] = ranges_[kept - 1].united(range);
        else if (kept > 0 && range.start == ranges_[kept - 1].start)
            ranges_[kept - 1].end = range.end;
        else
            ranges_[kept++] = range;
    }
    ranges_.resize(kept);

    before_.reserve(kept + 1);
    before_.push_back(0);
    for (const TimeRange range : ranges_)
        before_.push_back(before_.back() + range.duration());
}

TimeNs Coverage::upTo(TimeNs time) const
{
    const auto next = std::ranges::upper_bound(ranges_, time, {}, &TimeRange::end);
    if (next == ranges_.end())
        return total();
    return before_[static_cast<std::size_t>(next - ranges_.begin())] + std::max<TimeNs>(0, time - next->start);
}

TimeNs Coverage::within(TimeRange range) const
{
    return range.end > range.start ? upTo(range.end) - upTo(range.start) : 0;
}

TimeNs Coverage::within(const PickedTime& picked) const
{
    if (picked.empty())
        return total();
    const Coverage disjoint(picked);
    TimeNs sum = 0;
    for (const TimeRange range : disjoint.ranges())
        sum += within(range);
    return sum;
}

std::optional<TimeRange> Coverage::firstInside(TimeRange range) const
{
    const auto next = std::ranges::upper_bound(ranges_, range.start, {}, &TimeRange::end);
    return next != ranges_.end() && next->start < range.end ? std::optional(*next) : std::nullopt;
}

Gaps::Gaps(const Trace& trace)
{
    std::vector<TimeRange> all;
    std::map<CpuId, std::vector<TimeRange>> byCpu;
    for (const Loss& loss : trace.losses()) {
        all.push_back(loss.range);
        byCpu[loss.cpu].push_back(loss.range);
    }
    all_ = Coverage(std::move(all));
    for (auto& [cpu, ranges] : byCpu)
        byCpu_.emplace(cpu, Coverage(std::move(ranges)));
}

std::optional<TimeRange> Gaps::firstOn(CpuId cpu, TimeRange range) const
{
    const auto found = byCpu_.find(cpu);
    return found == byCpu_.end() ? std::nullopt : found->second.firstInside(range);
}

}  // namespace tracelane
