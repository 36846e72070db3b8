#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/device/runs.h"

// What the block layer and each bus offer. Everything that explains I/O works on these, and names no subject.
namespace tracelane {

enum class IoLayer : std::uint8_t { Block, Bus };

struct DeviceLog {
    std::string_view table;  // Its rows are the log's: "ufs-commands".
    IoLayer layer;
    const IoLog& log;
    IoRuns runs;

    [[nodiscard]] Item item(Context& context, Row row) const { return {context.table(table).get(), row}; }
};

// Those of every subject, whether or not they have rows, but for one that repeats another.
struct DeviceLogs {
    [[nodiscard]] static DeviceLogs compute(Context& context);

    [[nodiscard]] const DeviceLog* find(std::string_view table) const;  // Null if it is no log's table.

    const DeviceLog* block = nullptr;  // Never null.
    std::vector<const DeviceLog*> buses;
};

// A subject is a shared result with a `tableName`, a `layer`, a `log`, and `rowOf`, the row that an event is part of.
template <typename Subject>
struct DeviceLogOf : DeviceLog {
    [[nodiscard]] static DeviceLogOf compute(Context& context)
    {
        const IoLog& rows = context.get<Subject>().log;
        return {{Subject::tableName, Subject::layer, rows, IoRuns(rows, context.options.burstGap, context.job)}};
    }
};

struct DeviceLogSpec {
    std::string id;      // "ufs": it starts the names of its other tables and its lanes.
    std::string title;   // "UFS"
    std::string noun;    // "command"
    std::string device;  // What has one queue: "UFS host".
    std::string record;  // Which events to record, as a sentence.
    std::function<Table(Context&)> makeTable;
};

void offerDeviceLog(Offers& offered, const DeviceLogSpec& spec, std::string_view table,
                    const DeviceLog& (*logOf)(Context&), Row (*rowOf)(Context&, EventIndex));

// Gives a subject its table, summary, bursts, lanes, marks, links, failures and outliers.
template <typename Subject>
void offerDeviceLog(Offers& offered, const DeviceLogSpec& spec)
{
    offerDeviceLog(
        offered, spec, Subject::tableName,
        [](Context& context) -> const DeviceLog& { return context.get<DeviceLogOf<Subject>>(); },
        [](Context& context, EventIndex event) { return context.get<Subject>().rowOf(event); });
}

}  // namespace tracelane
