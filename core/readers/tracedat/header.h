#pragma once

#include "core/io/decompress.h"
#include "core/readers/tracedat/recorder_notes.h"
#include "core/tracepoint/tracing_data.h"

#include <map>

namespace tracelane::tracedat {

inline constexpr Bytes magic = "\x17\x08\x44tracing";

enum class Option : std::uint16_t {
    Done = 0,
    Date = 1,
    CpuStatistics = 2,
    Buffer = 3,
    TraceClock = 4,
    Uname = 5,
    Offset = 7,
    CpuCount = 8,
    Version = 9,
    TimeShift = 12,
    TscToNanoseconds = 14,
    Strings = 15,
    Headers = 16,
    FtraceFormats = 17,
    EventFormats = 18,
    Kallsyms = 19,
    PrintkFormats = 20,
    SavedNames = 21,
    BufferText = 22,
};

// Where one CPU's pages lie in the file.
struct CpuExtent {
    std::uint32_t cpu = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

// The top ring buffer, or one instance's.
struct Buffer {
    std::string name;
    std::string clock;
    std::uint32_t pageSize = 0;
    bool isCompressed = false;
    std::vector<CpuExtent> cpus;
};

// What the kernel counted for one CPU of one buffer.
struct CpuStatistics {
    std::uint64_t overwritten = 0;  // Its oldest events.
    std::uint64_t dropped = 0;      // New ones, when it was full and could not overwrite.
    std::optional<std::uint64_t> read;
};

// From the ring buffer's clock to the times that trace-cmd shows.
struct TimeConversion {
    std::uint32_t multiplier = 0;  // 0 if the clock needs no scaling.
    std::uint32_t shift = 0;
    std::uint64_t offset = 0;

    [[nodiscard]] std::uint64_t operator()(std::uint64_t stamp) const
    {
        __extension__ using Wide = unsigned __int128;
        return (multiplier == 0 ? stamp : static_cast<std::uint64_t>(Wide{stamp} * multiplier >> shift)) + offset;
    }
};

// All that a trace.dat holds besides its pages.
struct Header {
    int version = 0;
    std::optional<Codec> codec;
    std::string compression;
    TracingData tracing;
    std::vector<Buffer> buffers;
    TimeConversion time;
    bool hasDate = false;  // Times count from 1970.
    bool hasGuestTimeShift = false;
    std::optional<std::uint32_t> cpuCount;
    std::string uname;
    std::string recorderVersion;
    std::map<std::pair<std::string, std::uint32_t>, CpuStatistics> statistics;  // By buffer and CPU.
    std::vector<std::string> damagedSections;
    std::optional<RecorderNotes> notes;
    std::uint64_t latencyBuffers = 0;   // They hold a latency tracer's report instead of pages.
    std::optional<std::string> damage;  // Why a part is missing.
};

// As decompress(), and Malformed too if a sector of it was zeroed.
[[nodiscard]] std::string unpackIntact(Codec codec, Bytes packed, const std::string& name, std::uint64_t plainSize);

// Throws Malformed if no buffer can be found, and Error for a version or compression that is not known.
[[nodiscard]] Header readHeader(Bytes file, const std::string& name);

}  // namespace tracelane::tracedat
