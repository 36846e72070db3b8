#pragma once

#include "core/base/bytes.h"
#include "core/trace/storage_layout.h"

#include <set>

// Reads what resources/record/control.sh prints about the recorded machine.
namespace tracelane::record {

struct Machine {
    std::string tracefs;  // Empty if none is mounted.
    std::string controlPid;
    std::string uname;  // "Linux HOST RELEASE MACHINE"
    std::string release;
    std::string architecture;
    std::string model;
    std::string build;
    std::string toybox;  // Its path, if it is what copies the pages.
    std::optional<std::uint64_t> availableKib;
    std::vector<std::uint32_t> cpus;
    std::vector<std::optional<std::uint32_t>> ufsQueueCounts;  // For each UFS host.
};

[[nodiscard]] Machine parseMachine(Bytes description);

[[nodiscard]] std::vector<StoredDevice> parseDevices(Bytes blockDevices, Bytes mountInfo);
[[nodiscard]] std::set<std::string> parseMountPoints(Bytes mountInfo);

struct RunningThread {
    std::int32_t pid = 0;
    std::int32_t tid = 0;
    std::string name;
};

[[nodiscard]] std::vector<RunningThread> parseThreads(Bytes threads);

// The whole names of the processes whose main thread has a name that was cut, as most Android apps' are.
[[nodiscard]] std::map<std::int32_t, std::string> parseLongProcessNames(Bytes processes,
                                                                        const std::vector<RunningThread>& threads);

// One CPU's `stats` file.
struct BufferStatistics {
    std::string text;
    std::uint64_t unread = 0;
    std::uint64_t read = 0;
    std::uint64_t lost = 0;
};

[[nodiscard]] std::vector<BufferStatistics> parseStatistics(Bytes files);

// Splits files that were printed one after the other, each of which starts with these bytes.
[[nodiscard]] std::vector<Bytes> splitAtLinesStarting(Bytes text, Bytes start);

}  // namespace tracelane::record
