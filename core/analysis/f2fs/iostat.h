#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/common/fields.h"

namespace tracelane {

struct IostatCounter {
    std::string name;  // "write_app_total"
    const EventType* type = nullptr;
    const Field* field = nullptr;
    std::size_t element = 0;  // Of an array.

    [[nodiscard]] std::optional<std::uint64_t> read(Bytes payload) const;
};

// The f2fs_iostat and f2fs_iostat_latency events. Each counts what happened since its device's previous one.
struct Iostat {
    [[nodiscard]] static Iostat compute(Context& context);

    [[nodiscard]] const IostatCounter* find(std::string_view name) const;
    [[nodiscard]] std::optional<std::uint64_t> devOf(EventIndex event) const;

    const Trace& trace;
    const EventType* bytesType = recordedType(trace, "f2fs:f2fs_iostat");
    const EventType* latencyType = recordedType(trace, "f2fs:f2fs_iostat_latency");
    NumberField bytesDev{bytesType, "dev"};
    NumberField latencyDev{latencyType, "dev"};
    std::vector<IostatCounter> counters;
    BigVector<EventIndex> events;
};

[[nodiscard]] Table makeIostatEventTable(Context& context);
[[nodiscard]] Table summariseIostat(Context& context, const RowSet& picked);

// For each device, in the kernel's encoding, its charts. Their ids are still to be given the device's prefix.
[[nodiscard]] std::map<std::uint64_t, std::vector<Lane>> makeIostatCharts(Context& context);

}  // namespace tracelane
