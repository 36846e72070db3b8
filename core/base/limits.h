#pragma once

#include <cstdint>

// Past any of these an input is refused, or the excess is counted as a problem. docs/formats.md states them.
namespace tracelane::limits {

inline constexpr std::uint64_t events = 4'000'000'000;
inline constexpr std::uint64_t fileBytes = std::uint64_t{1} << 40;
inline constexpr std::uint32_t cpus = 8192;
inline constexpr std::uint32_t threads = 1U << 24;
inline constexpr std::uint32_t eventTypes = 65'000;
inline constexpr std::uint32_t payloadBytes = 65'535;
inline constexpr std::uint32_t formatBytes = 1U << 20;
inline constexpr std::uint32_t lineBytes = 1U << 20;
inline constexpr int expressionDepth = 200;
inline constexpr int sqlValueBytes = 64 << 20;
inline constexpr int wrapperDepth = 4;
inline constexpr std::uint32_t archiveMembers = 100'000;

// Unpacked data may be this many times its packed size, or unpackedFloorBytes if that is more.
inline constexpr std::uint64_t unpackRatio = 500;
inline constexpr std::uint64_t unpackedFloorBytes = std::uint64_t{64} << 20;

}  // namespace tracelane::limits
