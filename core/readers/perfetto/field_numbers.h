#pragma once

#include <cstdint>

// The fields of Perfetto's messages that are read by name. Those of the events are in ftrace_fields.txt.
namespace tracelane::perfetto {

// clang-format off
struct PacketField {
    enum : std::uint8_t {
        ftraceEvents = 1, processTree = 2, clockSnapshot = 6, sequence = 10, internedData = 12, sequenceFlags = 13,
        traceConfig = 33, ftraceStats = 34, traceStats = 35, stateCleared = 41, previousDropped = 42, systemInfo = 45,
        zlibPackets = 50, machine = 98, zstdPackets = 133,
    };
};

struct BundleField {
    enum : std::uint8_t {
        cpu = 1, event = 2, lostEvents = 3, compactSched = 4, clock = 5, ftraceTimestamp = 6, bootTimestamp = 7,
        error = 8, descriptor = 11,
    };
};
struct EventField { enum : std::uint8_t { time = 1, tid = 2 }; };
struct CompactField {
    enum : std::uint8_t {
        switchTime = 1, previousState = 2, nextTid = 3, nextPriority = 4, names = 5, nextName = 6, wakingTime = 7,
        wakingTid = 8, wakingCpu = 9, wakingPriority = 10, wakingName = 11, wakingFlags = 12,
    };
};

// Each task is a name, a tid and a priority in a row. No file has `flags`, which only compact wakings carry.
struct SwitchField { enum : std::uint8_t { previousTask = 1, previousState = 4, nextTask = 5 }; };
struct WakingField { enum : std::uint8_t { task = 1, targetCpu = 5, flags = 200 }; };

struct GenericField { enum : std::uint8_t { name = 1, values = 2 }; };
struct GenericValueField { enum : std::uint8_t { name = 1, text = 3, withSign = 4, withoutSign = 5 }; };
struct DescriptorField { enum : std::uint8_t { number = 1, message = 2, system = 3 }; };
struct DescribedMessageField { enum : std::uint8_t { name = 1, fields = 2 }; };
struct DescribedValueField { enum : std::uint8_t { name = 1, number = 3, type = 5 }; };

struct InternedField { enum : std::uint8_t { kernelSymbols = 26 }; };
struct SymbolField { enum : std::uint8_t { id = 1, name = 2 }; };

struct TreeField { enum : std::uint8_t { processes = 1, threads = 2 }; };
struct ProcessField { enum : std::uint8_t { pid = 1, arguments = 3 }; };
struct ThreadField { enum : std::uint8_t { tid = 1, name = 2, pid = 3 }; };

struct SnapshotField { enum : std::uint8_t { clocks = 1 }; };
struct ClockField { enum : std::uint8_t { id = 1, time = 2 }; };
struct SystemField { enum : std::uint8_t { uname = 1, buildFingerprint = 2 }; };
struct UnameField { enum : std::uint8_t { release = 3, machine = 4 }; };

struct FtraceStatsField { enum : std::uint8_t { phase = 1, cpus = 2, unknownEvents = 6, failedEvents = 7 }; };
struct CpuStatsField { enum : std::uint8_t { overrun = 3, commitOverrun = 4, dropped = 8 }; };
struct TraceStatsField { enum : std::uint8_t { buffers = 1 }; };
struct BufferStatsField { enum : std::uint8_t { chunksOverwritten = 3, chunksDiscarded = 18 }; };

struct ConfigField { enum : std::uint8_t { dataSources = 2 }; };
struct DataSourceField { enum : std::uint8_t { config = 1 }; };
struct SourceConfigField { enum : std::uint8_t { targetBuffer = 2, ftrace = 100 }; };
struct FtraceConfigField { enum : std::uint8_t { events = 1, syscallEvents = 18, printFilter = 22, tidsToTrace = 35, cpuMask = 37 }; };
// clang-format on

}  // namespace tracelane::perfetto
