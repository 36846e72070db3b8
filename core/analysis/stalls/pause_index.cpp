#include "core/analysis/stalls/pause_index.h"

#include <algorithm>

namespace tracelane {

StallCause causeOf(PauseKind kind)
{
    using enum StallCause;
    constexpr std::array causes{Checkpoint, Gc, Journal, Resume, Recovery};
    return causes.at(static_cast<std::size_t>(kind));
}

PauseIndex PauseIndex::compute(Context& context)
{
    const Trace& trace = context.trace;
    PauseIndex index(context.get<Pauses>());
    for (Row row = 0; row < index.pauses_.all.size(); ++row) {
        const Pause& pause = index[row];
        if (pause.kind == PauseKind::Recovery) {
            index.recoveries_.push_back(row);
            continue;
        }
        if (pause.kind == PauseKind::Resume)
            index.resumes_.push_back(row);
        else if (pause.kind != PauseKind::GarbageCollection)
            index.commits_[pause.dev].push_back(row);
        if (pause.end == noEvent || trace.cpuContext(pause.end) > CpuContext::Task)
            continue;
        std::vector<Row>& own = index.byWorker_[trace.thread(pause.end).life];
        if (own.empty() || index[own.back()].range.end < pause.range.end)
            own.push_back(row);
    }
    const auto sortByEnd = [&](std::vector<Row>& rows) {
        std::ranges::stable_sort(rows, {}, [&](Row row) { return index[row].range.end; });
    };
    sortByEnd(index.resumes_);
    sortByEnd(index.recoveries_);
    for (auto& [dev, rows] : index.commits_)
        sortByEnd(rows);
    return index;
}

std::span<const Row> PauseIndex::endingIn(std::span<const Row> rows, TimeRange range) const
{
    const auto endOf = [this](Row row) { return (*this)[row].range.end; };
    const auto first = std::ranges::lower_bound(rows, range.start, {}, endOf);
    return {first, std::ranges::upper_bound(first, rows.end(), range.end, {}, endOf)};
}

std::span<const Row> PauseIndex::overlapping(std::span<const Row> rows, TimeRange range) const
{
    const std::span<const Row> later = endingIn(rows, {range.start, latestTime});
    return {later.begin(), std::ranges::find_if(later, [&](Row row) { return (*this)[row].range.start >= range.end; })};
}

std::span<const Row> PauseIndex::workedOnBy(LifeId life, TimeRange range) const
{
    const auto found = byWorker_.find(life);
    return found == byWorker_.end() ? std::span<const Row>() : overlapping(found->second, range);
}

std::span<const Row> PauseIndex::commitsIn(std::uint32_t dev, TimeRange range) const
{
    const auto found = commits_.find(dev);
    return found == commits_.end() ? std::span<const Row>() : endingIn(found->second, range);
}

std::span<const Row> PauseIndex::recoveriesDuring(TimeRange range) const
{
    return overlapping(recoveries_, range);
}

}  // namespace tracelane
