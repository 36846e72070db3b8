#pragma once

#include "core/base/bytes.h"
#include "core/trace/trace.h"

#include <filesystem>
#include <fstream>

// Large recordings, made by repeating the bundled sample with its times shifted.
namespace tracelane::bench {

// BareZstd is no recording: it is what Zstd's records hold, as `zstd -d` reads it.
enum class Shape { Plain, UnbrokenBurst, ManyCpus, ManyThreads, CallChains, Simpleperf, Zstd, BareZstd };

struct Seed {
    // Only writeTraceDat can leave event types out.
    explicit Seed(const std::filesystem::path& path, std::initializer_list<std::string_view> leftOut = {});

    [[nodiscard]] std::uint64_t copiesFor(std::uint64_t events) const { return (events - 1) / kept.size() + 1; }
    [[nodiscard]] std::vector<std::vector<EventIndex>> eventsByCpu() const;

    StoragePtr file;
    TracePtr trace;
    std::vector<EventIndex> kept;
    TimeNs step = 0;  // From one copy to the next.

    // For writeTraceDat: so many copies in a row have other threads and other files.
    std::uint32_t generations = 1;
};

void writePerfData(const Seed& seed, Shape shape, std::uint64_t copies, std::ofstream& out);
void writeTraceDat(const Seed& seed, std::uint64_t copies, std::ofstream& out);
void writeText(const Seed& seed, std::uint64_t copies, std::ofstream& out);
void writePerfetto(const Seed& seed, std::uint64_t copies, std::ofstream& out);

template <std::integral T>
void put(std::string& bytes, T value)
{
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <std::integral T>
void putAt(std::string& bytes, std::size_t offset, T value)
{
    std::memcpy(&bytes.at(offset), &value, sizeof value);
}

}  // namespace tracelane::bench
