#pragma once

#include "core/trace/event_columns.h"

#include <memory>
#include <span>

namespace tracelane {

// An EventRecord in 24 bytes, while it waits to be merged.
struct PackedEvent {
    TimeNs time;
    ThreadAndOffset threadAndOffset;
    std::uint16_t payloadSize;
    TypeId type;
    CpuId cpu;
    std::uint16_t stackDistance;

    [[nodiscard]] static PackedEvent of(const EventRecord& event)
    {
        return {event.time,        ThreadAndOffset::of(event.thread, event.payloadOffset),
                event.payloadSize, event.type,
                event.cpu,         event.stackDistance};
    }

    [[nodiscard]] EventRecord record() const
    {
        return {time, threadAndOffset.offset(), payloadSize, type, cpu, stackDistance, threadAndOffset.thread()};
    }
};

// Some events in time order.
struct EventRun {
    std::span<PackedEvent> events;
    std::shared_ptr<const void> block;  // Keeps them alive.
    bool hasStacks = false;
    std::vector<InstanceId> instances;  // Of each event; empty if all are 0.
};

// Lets runs share blocks that are large enough for huge pages. A block is freed with the last of its runs.
class RunAllocator {
public:
    [[nodiscard]] EventRun take(std::size_t count)
    {
        constexpr std::size_t blockEvents = (std::size_t{12} << 20) / sizeof(PackedEvent);
        if (count > room_.size()) {
            const bool isSmallTrace = taken_ < blockEvents / 8;
            block_ = std::make_shared<BigVector<PackedEvent>>(isSmallTrace ? count : std::max(count, blockEvents));
            room_ = *block_;
        }
        taken_ += count;
        return {std::exchange(room_, room_.subspan(count)).first(count), block_};
    }

private:
    std::shared_ptr<BigVector<PackedEvent>> block_;
    std::span<PackedEvent> room_;
    std::size_t taken_ = 0;
};

}  // namespace tracelane
