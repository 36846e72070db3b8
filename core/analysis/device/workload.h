#pragma once

#include "core/analysis/common/columns.h"
#include "core/analysis/device/io_log.h"

namespace tracelane {

// What a stretch of one device's rows did: a burst or a phase.
struct Workload {
    // Over the rows at the positions [first, last) of the device's, of which at least one is a read, write or discard.
    [[nodiscard]] static Workload of(const IoLog& log, std::uint16_t device, std::size_t first, std::size_t last);

    [[nodiscard]] std::optional<double> bytesPerSecond(TimeNs duration) const;
    [[nodiscard]] std::optional<Bytes> topProcessName() const { return topProcess; }

    std::string label;  // "4 KiB random read"
    std::uint64_t count = 0;
    std::uint64_t suspect = 0;
    std::optional<std::uint64_t> readBytes = 0;  // None if the size of any is unknown.
    std::optional<std::uint64_t> writeBytes = 0;
    Distribution latency;
    std::optional<std::string> topProcess;
};
TRACELANE_STORED(Workload, label, count, suspect, readBytes, writeBytes, latency, topProcess)

// The starts and ends of those rows, in time order.
[[nodiscard]] std::vector<EventIndex> eventsOfStretch(const IoLog& log, std::uint16_t device, std::size_t first,
                                                      std::size_t last);

// `paired` and `suspect`, which say what a row's percentiles are over.
template <typename Record, typename Get>
void addPairedColumn(RecordTable<Record>& records, Get get)
{
    addColumn(records, "paired", "Paired", Unit::Count, get)
        .help("How many have a recorded start and end, and are not suspect. The latencies are computed from these")
        .hidden();
}

template <typename Record, typename Get>
void addSuspectCountColumn(RecordTable<Record>& records, const Trace& trace, Get get)
{
    addColumn(records, "suspect", "Suspect", Unit::Count, get)
        .help("How many are left out of the latencies, because records were lost while they were in flight")
        .hidden(trace.losses().empty());
}

}  // namespace tracelane
