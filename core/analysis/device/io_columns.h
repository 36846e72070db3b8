#pragma once

#include "core/analysis/common/columns.h"
#include "core/analysis/device/runs.h"

namespace tracelane {

// Builds a table of a log's rows. Each method adds the columns that it names, which are null or marked as estimates
// wherever the log's limits say so.
class IoTable {
public:
    explicit IoTable(const IoRuns& runs);

    void addDevice(std::string help);
    void addName(std::string title);
    void addRange(std::string offsetHelp);  // offset_bytes, size_bytes
    void addTimes();                        // send_ns, complete_ns, latency_ns
    void addIntervals();                    // ctoc_ns, ctod_ns
    void addDepth();
    void addContinuous(std::string_view whyEstimate = {});
    void addOvertakers();
    void addOutcome();
    void addSuspect();
    void addThread();   // tid, comm
    void addProcess();  // pid, process_name

    // Those that every bus's table starts with, and the rest of the above.
    void addCommandColumns(std::string deviceHelp, std::string offsetHelp);

    // A column whose value is get(const Io&).
    template <typename Get>
    ColumnOptions add(std::string name, std::string title, Unit unit, Get get)
    {
        return addColumn(table, std::move(name), std::move(title), unit,
                         [&rows = log_.rows, get = std::move(get)](Row row) { return get(rows[row]); });
    }

    Table table;

private:
    // For a column that rests on both ends of every row.
    void dependOnAllRows(ColumnOptions column) const;

    const IoLog& log_;
};

[[nodiscard]] std::optional<TimeNs> elapsed(const Trace& trace, EventIndex from, EventIndex to);  // None without both.

// Marks the columns from `first` on as estimates, unless `why` is empty.
void markEstimates(Table& table, std::size_t first, std::string_view why);

// Says what a table that sums up a log's rows lacks. Its columns from `first` on are about the rows.
void addLogHints(Table& table, std::size_t first, const IoLog& log);

}  // namespace tracelane
