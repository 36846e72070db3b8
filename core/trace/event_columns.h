#pragma once

#include "core/base/big_vector.h"
#include "core/trace/time.h"

#include <span>

namespace tracelane {

using EventIndex = std::uint32_t;
using TypeId = std::uint16_t;
using CpuId = std::uint16_t;
using ThreadId = std::uint32_t;   // An index into Trace::threads(), not a tid.
using InstanceId = std::uint8_t;  // One of a recording's trace buffers.

inline constexpr EventIndex noEvent = UINT32_MAX;
inline constexpr CpuId noCpu = UINT16_MAX;

// One event as a reader hands it over.
struct EventRecord {
    TimeNs time = 0;
    std::uint64_t payloadOffset = 0;  // Into the trace's storage.
    std::uint16_t payloadSize = 0;
    TypeId type = 0;
    CpuId cpu = noCpu;
    std::uint16_t stackDistance = 0;  // How far before the payload its call chain starts; 0 for none.
    ThreadId thread = 0;
    InstanceId instance = 0;  // An event that several instances have counts once.
};

// A thread and a payload's offset in one word.
struct ThreadAndOffset {
    static constexpr int offsetBits = 40;

    std::uint64_t bits;

    [[nodiscard]] static ThreadAndOffset of(ThreadId thread, std::uint64_t offset)
    {
        return {std::uint64_t{thread} << offsetBits | offset};
    }
    [[nodiscard]] ThreadId thread() const { return static_cast<ThreadId>(bits >> offsetBits); }
    [[nodiscard]] std::uint64_t offset() const { return bits & ((std::uint64_t{1} << offsetBits) - 1); }
};

// The columns as a trace reads them: in memory, or in a mapped index.
struct ColumnSpans {
    std::span<const TimeNs> time;
    std::span<const ThreadAndOffset> threadAndOffset;
    std::span<const std::uint16_t> payloadSize;
    std::span<const TypeId> type;
    std::span<const CpuId> cpu;
    std::span<const std::uint16_t> stackDistance;
};

// 22 bytes an event, and 2 more in a recording with call chains.
struct EventColumns {
    BigVector<TimeNs> time;
    BigVector<ThreadAndOffset> threadAndOffset;
    BigVector<std::uint16_t> payloadSize;
    BigVector<TypeId> type;
    BigVector<CpuId> cpu;
    BigVector<std::uint16_t> stackDistance;

    [[nodiscard]] ColumnSpans spans() const { return {time, threadAndOffset, payloadSize, type, cpu, stackDistance}; }
    [[nodiscard]] std::size_t size() const { return time.size(); }
    [[nodiscard]] ThreadId thread(std::size_t at) const { return threadAndOffset[at].thread(); }
    [[nodiscard]] std::uint64_t payloadOffset(std::size_t at) const { return threadAndOffset[at].offset(); }

    void resize(std::size_t count, bool withStacks)
    {
        time.resize(count);
        threadAndOffset.resize(count);
        payloadSize.resize(count);
        type.resize(count);
        cpu.resize(count);
        stackDistance.resize(withStacks ? count : 0);
    }

    // The positions are in order.
    void erase(std::span<const EventIndex> positions)
    {
        const auto closeUp = [positions](auto& column) {
            auto out = column.begin() + positions.front();
            for (std::size_t at = 0; at < positions.size(); ++at) {
                const auto end = at + 1 < positions.size() ? column.begin() + positions[at + 1] : column.end();
                out = std::copy(column.begin() + positions[at] + 1, end, out);
            }
            column.resize(column.size() - positions.size());
        };
        if (positions.empty())
            return;
        closeUp(time);
        closeUp(threadAndOffset);
        closeUp(payloadSize);
        closeUp(type);
        closeUp(cpu);
        if (!stackDistance.empty())
            closeUp(stackDistance);
    }

    void set(std::size_t at, const EventRecord& event)
    {
        time[at] = event.time;
        threadAndOffset[at] = ThreadAndOffset::of(event.thread, event.payloadOffset);
        payloadSize[at] = event.payloadSize;
        type[at] = event.type;
        cpu[at] = event.cpu;
        if (!stackDistance.empty())
            stackDistance[at] = event.stackDistance;
    }
};

}  // namespace tracelane
