#include "core/analysis/stalls/thread_io.h"

#include <algorithm>
#include <numeric>

namespace tracelane {

ThreadIo::ThreadIo(Context& context)
    : trace_(context.trace), io_(context.get<TopIo>()), bios_(context.get<Bios>()), routes_(context.get<BioRoutes>()),
      origins_(context.get<IoOrigins>()), kinds_(context.get<ThreadKinds>())
{
}

ThreadIo ThreadIo::compute(Context& context)
{
    ThreadIo index(context);
    index.indexByDisk(context.job);
    index.indexByThread(context.job);
    return index;
}

void ThreadIo::indexByDisk(const Job& job)
{
    // The queues have the paired rows in order of completion already, so there is little left to sort.
    isCompletion_.resize(trace_.size());
    for (const TopIo::Source& source : io_.sources()) {
        const IoLog& log = *source.log;
        byUnit_.resize(source.firstUnit + log.deviceOfUnit.size());
        const auto add = [&](Row row) {
            isCompletion_[log.rows[row].end] = true;
            byUnit_[source.firstUnit + log.rows[row].unit].push_back(source.firstRow + row);
        };
        for (const IoSteps& steps : log.queue(job).steps) {
            for (std::size_t at = 0; at < steps.rows.size(); ++at) {
                checkStopAt(job, at);
                if (steps.isEnd(at))
                    add(steps.rows[at]);
            }
        }
        for (Row row = 0; row < log.rows.size(); ++row) {
            if (!log.rows[row].isSent() && log.rows[row].end != noEvent)
                add(row);
        }
    }
    for (BigVector<Row>& rows : byUnit_) {
        const auto byEnd = [this](Row one, Row other) {
            return std::pair(io_[one].end, one) < std::pair(io_[other].end, other);
        };
        const auto unsent = std::ranges::is_sorted_until(rows, byEnd);
        std::sort(unsent, rows.end(), byEnd);
        std::ranges::inplace_merge(rows, unsent, byEnd);
    }
}

void ThreadIo::indexByThread(const Job& job)
{
    // A request that holds the bios of several threads is each one's. A bio that became several requests enters a
    // mapped device with the first of them and leaves it with the last.
    const auto forEachSubmitted = [&](auto visit) {
        for (Row row = 0; row < io_.size(); ++row) {
            checkStopAt(job, row);
            const Io& io = io_[row];
            const std::span<const BioPart> parts = routes_.partsOf(row);
            if (io.end != noEvent && parts.empty() && io.submitted() != noEvent)
                visit(trace_.thread(io.submitted()).life, SubmittedIo{row, noRow, io.submitted(), io.end});
            std::optional<LifeId> previous;
            for (const BioPart& part : io.end == noEvent ? std::span<const BioPart>() : parts) {
                const LifeId life = trace_.thread(bios_.rows[bios_.rootOf(part.bio).first].start).life;
                if (std::exchange(previous, life) != life)
                    visit(life, SubmittedIo{row, part.bio, bios_.rows[part.bio].start, io.end});
            }
        }
    };
    lifeStarts_.resize(trace_.threads().size() + 2);
    forEachSubmitted([this](LifeId life, const SubmittedIo&) { ++lifeStarts_[life + 2]; });
    std::partial_sum(lifeStarts_.begin(), lifeStarts_.end(), lifeStarts_.begin());
    byLife_.resize(lifeStarts_.back());
    forEachSubmitted([this](LifeId life, const SubmittedIo& io) { byLife_[lifeStarts_[life + 1]++] = io; });

    std::vector<std::pair<SubmittedIo*, SubmittedIo*>> firstAndLast(bios_.rows.size());
    for (SubmittedIo& io : byLife_) {
        if (io.bio == noRow)
            continue;
        auto& [first, last] = firstAndLast[bios_.rootOf(io.bio).first];
        first = !first || io.entered < first->entered ? &io : first;
        last = !last || io.returned > last->returned ? &io : last;
    }
    for (Row row = 0; row < bios_.rows.size(); ++row) {
        const Bio& root = bios_.rows[row];
        if (const auto [first, last] = firstAndLast[row]; first && root.hasChildren && !root.isPartition) {
            first->entered = root.start;
            last->returned = root.complete == noEvent ? last->returned : std::max(last->returned, root.complete);
        }
    }
    for (std::size_t life = 0; life < trace_.threads().size(); ++life) {
        const std::span own(byLife_.begin() + lifeStarts_[life], byLife_.begin() + lifeStarts_[life + 1]);
        const auto place = [](const SubmittedIo& io) { return std::tuple(io.returned, io.entered, io.io); };
        if (!std::ranges::is_sorted(own, {}, place))
            std::ranges::sort(own, {}, place);
    }
}

std::span<const SubmittedIo> ThreadIo::ofLife(LifeId life) const
{
    return std::span(byLife_).subspan(lifeStarts_[life], lifeStarts_[life + 1] - lifeStarts_[life]);
}

std::span<const SubmittedIo> ThreadIo::returnedBy(LifeId life, EventIndex event) const
{
    const std::span<const SubmittedIo> all = ofLife(life);
    return {all.begin(), std::ranges::upper_bound(all, event, {}, &SubmittedIo::returned)};
}

std::span<const SubmittedIo> ThreadIo::returnedAfter(LifeId life, EventIndex event) const
{
    return ofLife(life).subspan(returnedBy(life, event).size());
}

std::span<const Row> ThreadIo::completedIn(std::uint32_t unit, TimeRange range) const
{
    if (unit >= byUnit_.size() || range.duration() <= 0)
        return {};
    const auto after = [&](TimeNs time) {
        return std::ranges::upper_bound(byUnit_[unit], time, {}, [this](Row row) { return trace_.time(io_[row].end); });
    };
    return {after(range.start), after(range.end)};
}

Row ThreadIo::completedAt(EventIndex event) const
{
    if (!isCompletion_[event])
        return noRow;
    for (const BigVector<Row>& rows : byUnit_) {
        const auto found = std::ranges::lower_bound(rows, event, {}, [this](Row row) { return io_[row].end; });
        if (found != rows.end() && io_[*found].end == event)
            return *found;
    }
    return noRow;
}

SubmittedIo ThreadIo::asSubmitted(Row io) const
{
    const std::span<const BioPart> parts = routes_.partsOf(io);
    if (parts.empty())
        return {io, noRow, io_[io].submitted(), io_[io].end};
    const Bio& root = bios_.rows[bios_.rootOf(parts.front().bio).first];
    const EventIndex entered = root.isPartition ? bios_.rows[parts.front().bio].start : root.start;
    return {io, parts.front().bio, entered, io_[io].end};
}

const Thread* ThreadIo::submitterOf(Row io) const
{
    const EventIndex entered = asSubmitted(io).entered;
    return entered == noEvent ? nullptr : &trace_.thread(entered);
}

const Thread* ThreadIo::ownerOf(Row io) const
{
    const IoShare* share = origins_.mainShareOf(io);
    const Thread* owner = share && share->origin != noEvent ? &trace_.thread(share->origin) : submitterOf(io);
    return owner && kinds_.of(*owner) != ThreadKind::Worker ? owner : nullptr;
}

}  // namespace tracelane
