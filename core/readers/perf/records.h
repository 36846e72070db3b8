#pragma once

#include "core/base/bytes.h"

#include <algorithm>
#include <optional>

namespace tracelane::perf {

namespace record_type {
inline constexpr std::uint32_t mmap = 1;
inline constexpr std::uint32_t lost = 2;
inline constexpr std::uint32_t comm = 3;
inline constexpr std::uint32_t throttle = 5;
inline constexpr std::uint32_t fork = 7;
inline constexpr std::uint32_t sample = 9;
inline constexpr std::uint32_t mmap2 = 10;
inline constexpr std::uint32_t lostSamples = 13;
inline constexpr std::uint32_t lastKernel = 22;
inline constexpr std::uint32_t attr = 64;  // The first that the recorder itself writes.
inline constexpr std::uint32_t tracingData = 66;
inline constexpr std::uint32_t idIndex = 69;
inline constexpr std::uint32_t auxtrace = 71;
inline constexpr std::uint32_t feature = 80;
inline constexpr std::uint32_t compressed = 81;
inline constexpr std::uint32_t compressed2 = 83;
inline constexpr std::uint32_t lastRecorder = 86;
inline constexpr std::uint32_t kernelSymbols = 32769;  // The first of simpleperf's own.
inline constexpr std::uint32_t split = 32772;
inline constexpr std::uint32_t splitEnd = 32773;
inline constexpr std::uint32_t eventId = 32774;
inline constexpr std::uint32_t simpleperfTracingData = 32777;
inline constexpr std::uint32_t lastSimpleperf = 32778;
}  // namespace record_type

inline constexpr std::size_t recordHeaderSize = 8;

[[nodiscard]] constexpr bool isSimpleperfType(std::uint32_t type)
{
    return type >= record_type::kernelSymbols && type <= record_type::lastSimpleperf;
}

[[nodiscard]] constexpr bool isKnownType(std::uint32_t type)
{
    return (type >= record_type::mmap && type <= record_type::lastKernel) ||
           (type >= record_type::attr && type <= record_type::lastRecorder) || isSimpleperfType(type);
}

[[nodiscard]] constexpr bool isCompressedType(std::uint32_t type)
{
    return type == record_type::compressed || type == record_type::compressed2;
}

struct RecordHeader {
    std::uint32_t type = 0;
    std::uint16_t misc = 0;
    std::uint64_t size = 0;  // With the header, and with any bytes that follow outside the stated size. Unchecked.
};

// The header at the start of `bytes`, or none if they are too few to hold it.
[[nodiscard, gnu::always_inline]] inline std::optional<RecordHeader> peekRecord(Bytes bytes, ByteOrder order)
{
    if (bytes.size() < recordHeaderSize)
        return std::nullopt;
    RecordHeader header{loadUnchecked<std::uint32_t>(bytes.data(), order),
                        loadUnchecked<std::uint16_t>(bytes.data() + 4, order),
                        loadUnchecked<std::uint16_t>(bytes.data() + 6, order)};
    if (header.type < record_type::attr) [[likely]]
        return header;

    constexpr std::uint64_t beyondAnyFile = std::uint64_t{1} << 62;
    if (isSimpleperfType(header.type))
        header.size |= std::uint64_t{header.misc} << 16;
    else if (header.size > bytes.size())
        return header;
    else if (header.type == record_type::auxtrace && header.size >= 16)
        header.size += std::min(loadUnchecked<std::uint64_t>(bytes.data() + 8, order), beyondAnyFile);
    else if (header.type == record_type::tracingData && header.size >= 12 && header.size <= 16)
        header.size += loadUnchecked<std::uint32_t>(bytes.data() + 8, order);
    return header;
}

[[nodiscard]] inline bool isWhole(const std::optional<RecordHeader>& header, Bytes bytes)
{
    return header && header->size >= recordHeaderSize && header->size <= bytes.size();
}

// Records that follow each other, as positions in a storage.
struct RecordStream {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

}  // namespace tracelane::perf
