#include "core/analysis/follow/fsync_io.h"

#include "core/analysis/block/block_requests.h"
#include "core/analysis/common/scan.h"
#include "core/analysis/ufs/ufs_commands.h"

#include <algorithm>
#include <numeric>

namespace tracelane {
namespace {

constexpr std::ptrdiff_t mostSharedFlushes =
    64;  // The last ones. Without a limit, many long fsyncs would be quadratic.

TimeNs unitedLength(std::vector<TimeRange>& ranges)
{
    std::ranges::sort(ranges, {}, &TimeRange::start);
    TimeNs length = 0;
    TimeNs reached = 0;
    for (const TimeRange range : ranges) {
        length += std::max<TimeNs>(0, range.end - std::max(range.start, reached));
        reached = std::max(reached, range.end);
    }
    return length;
}

}  // namespace

const IoLog& submittedIo(Context& context)
{
    const auto& requests = context.get<BlockRequests>();
    const bool isWhole = requests.issues.type && requests.completions.type && !requests.log.rows.empty();
    return isWhole || context.get<UfsCommands>().log.rows.empty() ? requests.log : context.get<UfsCommands>().log;
}

FsyncIo::RowsBySpan::RowsBySpan(const F2fsSpans& spans, const IoLog& log, const Job& job)
    : starts_(spans.rows.size() + 2)
{
    if (spans.rows.empty())
        return;
    std::vector<std::pair<Row, Row>> found;
    for (Row row = 0; row < log.rows.size(); ++row) {
        checkStopAt(job, row);
        if (const Row span = spans.onThreads.around(log.rows[row].submitted()); span != noRow) {
            found.emplace_back(span, row);
            ++starts_[span + 2];
        }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    rows_.resize(found.size());
    for (const auto& [span, row] : found)
        rows_[starts_[span + 1]++] = row;
}

FsyncIo::FsyncIo(Context& context)
    : log_(submittedIo(context)), fsyncs_(context.get<Fsyncs>()), checkpoints_(context.get<Checkpoints>()),
      ofFsyncs_(fsyncs_, log_, context.job), ofCheckpoints_(checkpoints_, log_, context.job)
{
}

FsyncIo FsyncIo::compute(Context& context)
{
    FsyncIo io(context);
    if (io.log_.rows.empty() || io.fsyncs_.rows.empty())
        return io;

    for (Row row = 0; row < io.log_.rows.size(); ++row) {
        if (const Io& flush = io.log_.rows[row]; flush.kind == IoKind::Flush && flush.isPaired())
            io.flushesOfUnit_[flush.unit].push_back(row);
    }
    for (Row row = 0; row < io.checkpoints_.rows.size(); ++row) {
        if (io.checkpoints_.rows[row].isPaired())
            io.checkpointsOfVolume_[io.checkpoints_.rows[row].dev].push_back(row);
    }
    io.findDisks(context);

    constexpr std::size_t perTask = 1024;
    const std::size_t count = io.fsyncs_.rows.size();
    io.costs_.resize(count);
    parallelFor((count + perTask - 1) / perTask, context.job, [&](std::size_t task) {
        for (auto row = static_cast<Row>(task * perTask); row < std::min(count, (task + 1) * perTask); ++row)
            io.costs_[row] = io.measure(row);
    });
    return io;
}

// A volume is usually a partition or a mapped device. Its disk is the one that its own writes went to most.
void FsyncIo::findDisks(Context& context)
{
    std::map<std::uint32_t, std::map<std::uint16_t, std::uint64_t>> writes;
    const auto count = [&](const F2fsSpans& spans, const RowsBySpan& rows) {
        for (Row span = 0; span < spans.rows.size(); ++span) {
            auto& ofVolume = writes[spans.rows[span].dev];
            for (const Row row : rows[span])
                ++ofVolume[log_.rows[row].unit];
        }
    };
    count(fsyncs_, ofFsyncs_);
    count(checkpoints_, ofCheckpoints_);

    const auto& requests = context.get<BlockRequests>();
    for (const auto& [volume, byUnit] : writes) {
        const auto same = std::ranges::find(requests.devs, volume);
        if (&log_ == &requests.log && same != requests.devs.end())
            unitOfVolume_[volume] = static_cast<std::uint16_t>(same - requests.devs.begin());
        else if (!byUnit.empty())
            unitOfVolume_[volume] =
                std::ranges::max_element(byUnit, {}, [](const auto& of) { return of.second; })->first;
        else if (flushesOfUnit_.size() == 1)
            unitOfVolume_[volume] = flushesOfUnit_.begin()->first;
    }
}

std::vector<Row> FsyncIo::checkpointsOf(Row fsync) const
{
    const F2fsSpan& span = fsyncs_.rows[fsync];
    const auto ofVolume = checkpointsOfVolume_.find(span.dev);
    if (ofVolume == checkpointsOfVolume_.end() || !span.isPaired() || !fsyncs_.checkpoints(fsync))
        return {};
    // Its own is the last to finish; it may have waited for one before that.
    const auto endOf = [this](Row row) { return checkpoints_.rows[row].end; };
    const auto last = std::ranges::lower_bound(ofVolume->second, span.end, {}, endOf);
    const auto first = std::ranges::lower_bound(ofVolume->second.begin(), last, span.begin, {}, endOf);
    return {last - std::min<std::ptrdiff_t>(last - first, 2), last};
}

FsyncIo::Members FsyncIo::membersOf(Row fsync) const
{
    const F2fsSpan& span = fsyncs_.rows[fsync];
    Members members{ofFsyncs_[fsync]};
    if (!span.isPaired())
        return members;
    const auto share = [&](Row row) {
        const Io& io = log_.rows[row];
        if (io.submitted() > span.begin && io.last() < span.end && !std::ranges::binary_search(members.own, row))
            members.shared.push_back(row);
    };

    const auto unit = unitOfVolume_.find(span.dev);
    const auto flushes = unit == unitOfVolume_.end() ? flushesOfUnit_.end() : flushesOfUnit_.find(unit->second);
    if (flushes != flushesOfUnit_.end()) {
        const auto startOf = [this](Row row) { return log_.rows[row].start; };
        const auto last = std::ranges::lower_bound(flushes->second, span.end, {}, startOf);
        const auto first = std::ranges::lower_bound(flushes->second.begin(), last, span.begin, {}, startOf);
        std::for_each(last - std::min(last - first, mostSharedFlushes), last, share);
    }
    for (const Row checkpoint : checkpointsOf(fsync))
        std::ranges::for_each(ofCheckpoints_[checkpoint], share);
    std::ranges::sort(members.shared);
    members.shared.erase(std::unique(members.shared.begin(), members.shared.end()), members.shared.end());
    return members;
}

FsyncCost FsyncIo::measure(Row fsync) const
{
    const Members members = membersOf(fsync);
    const TimeRange whole = fsyncs_.span(fsync);
    FsyncCost cost{.count = static_cast<std::uint32_t>(members.own.size() + members.shared.size())};
    std::vector<TimeRange> busy;
    busy.reserve(std::size_t{cost.count} * 2);
    const auto forEachMember = [&](auto visit) {
        for (const std::span<const Row> rows : {members.own, std::span<const Row>(members.shared)}) {
            for (const Row row : rows)
                visit(log_.rows[row]);
        }
    };
    const auto add = [&](EventIndex from, EventIndex to) {
        if (from != noEvent && to != noEvent)
            busy.push_back({std::max(log_.trace->time(from), whole.start), std::min(log_.trace->time(to), whole.end)});
    };

    forEachMember([&](const Io& io) {
        cost.bytes += io.transferred();
        if (io.kind != IoKind::Flush)
            add(io.start, io.end);
    });
    cost.device = unitedLength(busy);
    forEachMember([&](const Io& io) {
        if (io.kind == IoKind::Flush)
            add(io.start, io.end);
    });
    cost.flush = unitedLength(busy) - cost.device;
    forEachMember([&](const Io& io) { add(io.queued, io.start); });
    cost.queue = unitedLength(busy) - cost.device - cost.flush;
    return cost;
}

}  // namespace tracelane
