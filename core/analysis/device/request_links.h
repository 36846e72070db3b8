#pragma once

#include "core/analysis/device/device_log.h"

namespace tracelane {

// The commands that one block request became: one, or several if it was sent again.
struct BusCommands {
    const DeviceLog* bus = nullptr;  // Null if there are none.
    std::vector<Row> rows;           // In order.
};

// Which block request became which command, on any bus. A driver sends a command as the request is issued, on the same
// thread, so each answer is looked up among its neighbours. Get it with Context::get.
class RequestLinks {
public:
    [[nodiscard]] static RequestLinks compute(Context& context);

    [[nodiscard]] Row requestOf(const DeviceLog& bus, Row command) const;  // noRow if it has none.
    [[nodiscard]] BusCommands commandsOf(Row request) const;

    // Whether only their range and their times say that they belong together, and not their thread.
    [[nodiscard]] bool isInferred(Row request, const DeviceLog& bus, Row command) const;

    // The bus on which the commands of a device of the block log were recorded, or null.
    [[nodiscard]] const DeviceLog* busOf(std::size_t disk) const { return busOfDisk_[disk]; }

private:
    explicit RequestLinks(const IoLog& requests) : trace_(*requests.trace), requests_(requests) {}

    [[nodiscard]] std::vector<Row> commandsOn(const DeviceLog& bus, Row request) const;
    [[nodiscard]] const DeviceLog* findBus(const IoDevice& disk, std::span<const DeviceLog* const> buses) const;
    [[nodiscard]] Row requeuedRequestOf(const DeviceLog& bus, const Io& command) const;
    [[nodiscard]] Row packedCommandOf(const DeviceLog& bus, const Io& request) const;
    [[nodiscard]] bool fits(const Io& request, const DeviceLog& bus, const Io& command) const;
    [[nodiscard]] bool shareThread(const Io& request, const Io& command) const;

    const Trace& trace_;
    const IoLog& requests_;
    std::vector<const DeviceLog*> busOfDisk_;
    std::vector<Row> requeued_;  // By offset, then in order.
};

}  // namespace tracelane
