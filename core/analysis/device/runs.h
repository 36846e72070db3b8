#pragma once

#include "core/analysis/device/io_log.h"

namespace tracelane {

// A stretch of one device's work between two idle gaps. Rows with a missing end are part of it, but a few such on
// their own make no run, since nothing tells how long they took.
struct IoRun {
    static constexpr std::uint32_t burstMinimum = 8;

    TimeRange range;
    std::uint32_t first = 0;  // Positions [first, last) in the device's rows.
    std::uint32_t last = 0;
    Row firstRow = 0;  // Those at its first and last positions.
    Row lastRow = 0;
    std::uint32_t dataCount = 0;  // Reads, writes and discards.
    std::uint16_t device = 0;
    bool hasWholeRow = false;  // One with both its first and its last event.

    [[nodiscard]] bool isBurst() const { return dataCount >= burstMinimum; }
};

class IoRuns {
public:
    IoRuns(const IoLog& log, TimeNs gap, const Job& job);

    [[nodiscard]] const IoLog& log() const { return *log_; }
    [[nodiscard]] const std::vector<BigVector<IoRun>>& byDevice() const { return runs_; }

    // The run that holds a row, or null. `hint`, an earlier answer, spares the search when rows come in order.
    [[nodiscard]] const IoRun* holding(Row row, const IoRun* hint) const
    {
        const bool isRight =
            hint && hint->firstRow <= row && row <= hint->lastRow && hint->device == log_->deviceOf(log_->rows[row]);
        return isRight ? hint : search(row, hint);
    }

    // The picked time in which any run that holds one of these rows was going on.
    [[nodiscard]] TimeNs activeTime(const RowSet& rows, const PickedTime& picked) const;

private:
    [[nodiscard]] const IoRun* search(Row row, const IoRun* hint) const;

    const IoLog* log_;
    std::vector<BigVector<IoRun>> runs_;
};

}  // namespace tracelane
