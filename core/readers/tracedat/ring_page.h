#pragma once

#include "core/tracepoint/event_format.h"

namespace tracelane::tracedat {

// One page of the kernel's ring buffer: a timestamp, the size in use, then records with time steps.
class RingPage {
public:
    // A record's kind; 1 to 28 are events of so many words.
    static constexpr std::uint32_t longEvent = 0;
    static constexpr std::uint32_t padding = 29;
    static constexpr std::uint32_t timeExtend = 30;
    static constexpr std::uint32_t absoluteTime = 31;
    static constexpr int deltaBits = 27;

    static constexpr std::uint64_t missedFlag = 1U << 31;
    static constexpr std::uint64_t countStoredFlag = 1U << 30;

    // The page may be cut short, but not inside its header.
    RingPage(Bytes page, Abi abi) : order_(abi.order)
    {
        constexpr std::uint64_t sizeMask = (1U << 27) - 1;
        ByteReader reader(page, order_);
        const auto readLong = [&] { return abi.longSize == 4 ? reader.u32() : reader.u64(); };
        stamp = reader.u64();
        const std::uint64_t commit = readLong();
        isWhole = (commit & sizeMask) <= reader.remaining();
        records_ = reader.take(isWhole ? commit & sizeMask : reader.remaining());
        isZeroed = stamp == 0 && commit == 0;
        followsLoss = (commit & missedFlag) != 0;
        if (followsLoss && (commit & countStoredFlag) != 0 && reader.remaining() >= abi.longSize)
            lostCount = readLong();
    }

    [[nodiscard]] static std::size_t headerSize(Abi abi) { return sizeof(std::uint64_t) + abi.longSize; }

    // Calls visit(time, payload) for each event. Returns false if a record does not fit the page.
    template <typename Visit>
    bool forEachEvent(Visit visit) const
    {
        const bool isLittle = order_ == ByteOrder::Little;
        std::uint64_t time = stamp;
        const char* const end = records_.data() + records_.size();
        for (const char* at = records_.data(); at != end;) {
            // Each record's place depends on the one before, so the processor cannot fetch ahead by itself.
            __builtin_prefetch(at + 2048);
            __builtin_prefetch(at + 2048 + 64);
            const auto left = static_cast<std::uint64_t>(end - at);
            if (left < 4)
                return false;
            const auto head = loadUnchecked<std::uint32_t>(at, order_);
            const std::uint32_t kind = isLittle ? head & 31 : head >> deltaBits;
            const std::uint32_t delta = isLittle ? head >> 5 : head & ((1U << deltaBits) - 1);
            if (kind == padding && delta == 0)
                return true;
            if (left < 8)
                return false;
            const std::uint64_t word = loadUnchecked<std::uint32_t>(at + 4, order_);

            std::uint64_t size = 8;
            if (kind == timeExtend) {
                time += (word << deltaBits) + delta;
            } else if (kind == absoluteTime) {
                time = (time & ~std::uint64_t{0} << (32 + deltaBits)) | ((word << deltaBits) + delta);
            } else {
                const bool isShort = kind != longEvent && kind != padding;
                const std::uint64_t start = isShort ? 4 : 8;
                size = 4 + (isShort ? kind * 4 : (word + 3) & ~std::uint64_t{3});
                if (size > left || size < start)
                    return false;
                time += delta;
                if (kind != padding)
                    visit(time, Bytes(at + start, size - start));
            }
            at += size;
        }
        return true;
    }

    std::uint64_t stamp = 0;
    bool isWhole = true;
    bool isZeroed = false;
    bool followsLoss = false;
    std::optional<std::uint64_t> lostCount;

private:
    Bytes records_;
    ByteOrder order_;
};

}  // namespace tracelane::tracedat
