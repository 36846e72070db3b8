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
            runs.push_back({.range = span, .first = at, .device = device});
        }
        IoRun& run = runs.back();
        run.range.end = std::max(run.range.end, span.end);
        run.last = at + 1;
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

const IoRun* IoRuns::holding(Row row, const IoRun* hint) const
{
    const std::uint16_t device = log_->deviceOf(log_->rows[row]);
    const SortedRows& rows = log_->devices[device].rows;
    if (hint && hint->device == device && rows[hint->first] <= row && row <= rows[hint->last - 1])
        return hint;
    const BigVector<IoRun>& runs = runs_[device];
    const auto run = std::ranges::partition_point(runs, [&](const IoRun& one) { return rows[one.last - 1] < row; });
    return run != runs.end() && rows[run->first] <= row ? &*run : nullptr;
}

TimeNs IoRuns::activeTime(const RowSet& rows, const PickedTime& picked) const
{
    std::vector<TimeRange> ranges;
    std::vector<const IoRun*> latest(runs_.size());
    rows.forEach([&](Row row) {
        const Io& io = log_->rows[row];
        const IoRun*& last = latest[log_->deviceOf(io)];
        if (const IoRun* run = holding(row, last); run && run != last && log_->counts(io)) {
            ranges.push_back(run->range);
            last = run;
        }
    });
    return Coverage(std::move(ranges)).within(picked);
}

}  // namespace tracelane
