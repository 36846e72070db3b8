#include "core/analysis/device/runs.h"

#include "core/analysis/common/scan.h"

#include <algorithm>

namespace tracelane {
namespace {

std::vector<IoRun> findRuns(const IoLog& log, std::uint16_t device, TimeNs gap, const Job& job)
{
    const SortedRows& rows = log.devices[device].rows;
    std::vector<IoRun> runs;
    std::uint32_t dataSinceLast = 0;  // Unpaired rows join a run only if it goes on past them.
    for (std::uint32_t at = 0; at < rows.size(); ++at) {
        checkStopAt(job, at);
        const Io& io = log.rows[rows[at]];
        const TimeRange span = log.span(io);
        if (io.isPaired()) {
            if (runs.empty() || span.start - runs.back().range.end >= gap) {
                runs.push_back({.range = span, .first = at, .device = device});
                dataSinceLast = 0;
            }
            runs.back().range.end = std::max(runs.back().range.end, span.end);
        }
        dataSinceLast += io.isSent() && io.isData() ? 1 : 0;
        if (!runs.empty() && span.start <= runs.back().range.end) {
            runs.back().last = at + 1;
            runs.back().dataCount += std::exchange(dataSinceLast, 0);
        }
    }
    return runs;
}

}  // namespace

IoRuns::IoRuns(const IoLog& log, TimeNs gap, const Job& job) : log_(&log)
{
    for (std::size_t device = 0; device < log.devices.size(); ++device)
        runs_.push_back(findRuns(log, static_cast<std::uint16_t>(device), gap, job));
}

const IoRun* IoRuns::holding(Row row, const IoRun* hint) const
{
    const std::uint16_t device = log_->deviceOf(log_->rows[row]);
    const SortedRows& rows = log_->devices[device].rows;
    if (hint && hint->device == device && rows[hint->first] <= row && row <= rows[hint->last - 1])
        return hint;
    const std::vector<IoRun>& runs = runs_[device];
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
        if (const IoRun* run = holding(row, last); run && run != last && io.isSent()) {
            ranges.push_back(run->range);
            last = run;
        }
    });
    return Coverage(std::move(ranges)).within(picked);
}

void describeOperations(Table& table, const IoRuns& runs)
{
    const IoLog& log = runs.log();
    table.rowCount = log.rows.size();
    table.sortedByStart = true;
    table.categories = log.categories;
    table.span = [&log](Row row) { return log.span(log.rows[row]); };
    table.activeTime = [&runs](const RowSet& rows, const PickedTime& picked) { return runs.activeTime(rows, picked); };
    table.operation = [&log](Row row) {
        const Io& io = log.rows[row];
        Operation operation{.category = io.category, .hasStart = io.isSent()};
        if (io.isPaired()) {
            operation.latency = log.latency(io);
            operation.depth = log.queue().depths[row].atStart;
        }
        if (io.isSent() && io.transfers() && io.size != Io::noSize)
            operation.bytes = io.size;
        return operation;
    };
}

}  // namespace tracelane
