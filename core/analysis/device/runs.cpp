#include "core/analysis/device/runs.h"

#include "core/analysis/common/event_scan.h"
#include "core/trace/cached.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

BigVector<IoRun> findRuns(const IoLog& log, std::uint16_t device, TimeNs gap, const Job& job)
{
    const SortedRows& rows = log.devices[device].rows;
    BigVector<IoRun> runs;
    const auto dropIfUntimed = [&] {
        if (!runs.empty() && !runs.back().hasWholeRow && !runs.back().isBurst())
            runs.pop_back();
    };
    for (std::uint32_t at = 0; at < rows.size(); ++at) {
        checkStopAt(job, at);
        const Io& io = log.rows[rows[at]];
        if (!log.counts(io))
            continue;
        const TimeRange span = log.span(io);
        if (runs.empty() || span.start - runs.back().range.end >= gap) {
            dropIfUntimed();
            runs.push_back({.range = span, .first = at, .firstRow = rows[at], .device = device});
        }
        IoRun& run = runs.back();
        run.range.end = std::max(run.range.end, span.end);
        run.last = at + 1;
        run.lastRow = rows[at];
        run.dataCount += io.isData() ? 1 : 0;
        run.hasWholeRow = run.hasWholeRow || io.first() != io.last();
    }
    dropIfUntimed();
    return runs;
}

}  // namespace

IoRuns::IoRuns(const IoLog& log, TimeNs gap, const Job& job) : log_(&log)
{
    const auto find = [&] {
        for (std::size_t device = 0; device < log.devices.size(); ++device)
            runs_.push_back(findRuns(log, static_cast<std::uint16_t>(device), gap, job));
    };
    cached(log.trace->cache(), fmt::format("{} runs {}", log.name, gap), job, find, runs_);
}

const IoRun* IoRuns::search(Row row, const IoRun* hint) const
{
    const std::uint16_t device = log_->deviceOf(log_->rows[row]);
    std::span<const IoRun> runs = runs_[device];
    if (hint && hint->device == device && hint->lastRow < row) {
        constexpr std::size_t nearby = 8;
        runs = runs.subspan(static_cast<std::size_t>(hint - runs.data()));
        runs = runs.size() > nearby && row <= runs[nearby - 1].lastRow ? runs.first(nearby) : runs;
    }
    const auto run = std::ranges::lower_bound(runs, row, {}, &IoRun::lastRow);
    return run != runs.end() && run->firstRow <= row ? &*run : nullptr;
}

TimeNs IoRuns::activeTime(const RowSet& rows, const PickedTime& picked) const
{
    // One row of a run is enough, so the rest of it is skipped where no other device's can be among them.
    const bool isOneDevice = runs_.size() == 1;
    std::vector<TimeRange> ranges;
    std::vector<const IoRun*> latest(runs_.size());
    const auto note = [&](Row row) {
        const Io& io = log_->rows[row];
        const IoRun*& last = latest[log_->deviceOf(io)];
        const IoRun* run = log_->counts(io) ? holding(row, last) : nullptr;
        if (run && std::exchange(last, run) != run)
            ranges.push_back(run->range);
        return run ? run->lastRow : row;
    };
    if (isOneDevice) {
        for (std::optional<Row> row = rows.next(0); row;)
            row = rows.next(note(*row) + 1);
    } else {
        rows.forEach(note);
    }
    return Coverage(std::move(ranges)).within(picked);
}

}  // namespace tracelane
