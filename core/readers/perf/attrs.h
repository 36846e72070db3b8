#pragma once

#include "core/base/bytes.h"

#include <optional>
#include <unordered_map>
#include <vector>

namespace tracelane::perf {

// Where the fixed words lie: from a sample's start, or back from another record's end. 0 if not recorded.
struct WordOffsets {
    std::uint16_t id = 0;
    std::uint16_t tid = 0;
    std::uint16_t time = 0;
    std::uint16_t cpu = 0;
    std::uint16_t size = 0;  // Up to the end of the words; for a sample, with its header.
};

// One perf_event_attr: a kind of event, and the layout of its records.
struct Attr {
    static constexpr std::uint32_t softwareType = 1;
    static constexpr std::uint32_t tracepointType = 2;
    static constexpr std::size_t smallestSize = 64;

    Attr(Bytes bytes, ByteOrder order);

    [[nodiscard]] bool isTracepoint() const { return type == tracepointType; }
    [[nodiscard]] bool isDummy() const { return type == softwareType && config == 9; }

    std::uint32_t type = 0;
    std::uint64_t config = 0;
    std::optional<std::int32_t> clockId;
    WordOffsets sample;
    WordOffsets trailer;
    bool hasRead = false;
    bool readsGroup = false;
    std::uint8_t readHeadWords = 0;
    std::uint8_t readWordsPerCounter = 0;
    bool hasCallChain = false;
    bool hasRaw = false;
    bool samplesEverything = false;  // Each time that it fires, and not only in the recorder's child.
};

// What a record other than a sample says of its origin.
struct Trailer {
    std::uint64_t id = 0;
    std::uint64_t time = 0;
    std::optional<std::uint32_t> cpu;
};

// The attrs of a recording, and which of them owns a record.
class AttrTable {
public:
    static constexpr std::uint32_t noAttr = UINT32_MAX;

    void add(Bytes attr, Bytes ids, ByteOrder order);
    void addId(std::uint64_t attrIndex, std::uint64_t id);

    [[nodiscard]] const std::vector<Attr>& all() const { return attrs_; }
    [[nodiscard]] std::size_t idCount() const { return idCount_; }

    [[nodiscard]] std::uint32_t ownerOfSample(Bytes record, ByteOrder order) const
    {
        const std::size_t at = attrs_.front().sample.id;
        if (at == 0 || attrs_.size() == 1)
            return 0;
        return at + 8 <= record.size() ? ownerOf(loadUnchecked<std::uint64_t>(record.data() + at, order)) : noAttr;
    }

    [[nodiscard]] Trailer trailerOf(Bytes record, ByteOrder order) const;

private:
    // The kernel hands out ids in a row, so nearly all are found by subtraction.
    static constexpr std::uint64_t nearbyIds = 1 << 16;

    [[nodiscard]] std::uint32_t ownerOf(std::uint64_t id) const
    {
        if (id - firstNearbyId_ < nearby_.size() && nearby_[id - firstNearbyId_] != noAttr)
            return nearby_[id - firstNearbyId_];
        const auto found = distant_.find(id);
        return found != distant_.end() ? found->second : id == 0 ? 0 : noAttr;
    }

    std::vector<Attr> attrs_;
    std::uint64_t firstNearbyId_ = 0;
    std::vector<std::uint32_t> nearby_;
    std::unordered_map<std::uint64_t, std::uint32_t> distant_;
    std::size_t idCount_ = 0;
};

}  // namespace tracelane::perf
