#include "core/readers/perf/attrs.h"

#include "core/base/limits.h"
#include "core/readers/perf/records.h"

#include <fmt/format.h>

namespace tracelane::perf {
namespace {

// Bits of sample_type.
enum class Part {
    Ip = 0,
    Tid = 1,
    Time = 2,
    Address = 3,
    Read = 4,
    CallChain = 5,
    Id = 6,
    Cpu = 7,
    Period = 8,
    StreamId = 9,
    Raw = 10,
    Identifier = 16,
};

bool hasBit(std::uint64_t bits, int bit)
{
    return (bits >> bit & 1) != 0;
}

bool hasPart(std::uint64_t sampleType, Part part)
{
    return hasBit(sampleType, static_cast<int>(part));
}

// IDENTIFIER comes first in both lists, and is preferred to ID because its place is the same for every attr.
WordOffsets layOut(std::uint64_t sampleType, std::initializer_list<Part> parts, std::uint16_t firstOffset)
{
    WordOffsets offsets;
    std::uint16_t at = firstOffset;
    for (const Part part : parts) {
        if (!hasPart(sampleType, part))
            continue;
        if (part == Part::Identifier || (part == Part::Id && offsets.id == 0))
            offsets.id = at;
        else if (part == Part::Tid)
            offsets.tid = at;
        else if (part == Part::Time)
            offsets.time = at;
        else if (part == Part::Cpu)
            offsets.cpu = at;
        at += 8;
    }
    offsets.size = at;
    return offsets;
}

}  // namespace

Attr::Attr(Bytes bytes, ByteOrder order)
{
    const ByteReader reader(bytes, order);
    type = reader.at(0).u32();
    config = reader.at(8).u64();
    const std::uint64_t sampleType = reader.at(24).u64();
    const std::uint64_t readFormat = reader.at(32).u64();
    const std::uint64_t flags = reader.at(40).u64();
    const auto hasFlag = [&](int bit) { return hasBit(flags, order == ByteOrder::Little ? bit : 63 - bit); };

    using enum Part;
    sample = layOut(sampleType, {Identifier, Ip, Tid, Time, Address, Id, StreamId, Cpu, Period}, recordHeaderSize);
    constexpr int sampleIdAll = 18;
    if (hasFlag(sampleIdAll)) {
        trailer = layOut(sampleType, {Identifier, Cpu, StreamId, Id, Time, Tid}, 8);
        trailer.size -= 8;
    }
    constexpr int useClockId = 25;
    if (hasFlag(useClockId) && bytes.size() >= 96)
        clockId = reader.at(92).s32();

    constexpr int excludeKernel = 5;
    constexpr int byFrequency = 10;
    constexpr int enableOnExec = 12;
    const std::uint64_t period = reader.at(16).u64();
    samplesEverything = period == 1 && !hasFlag(byFrequency) && !hasFlag(excludeKernel) && !hasFlag(enableOnExec);

    hasRead = hasPart(sampleType, Read);
    readHeadWords = hasBit(readFormat, 0) + hasBit(readFormat, 1);
    readWordsPerCounter = 1 + hasBit(readFormat, 2) + hasBit(readFormat, 4);
    readsGroup = hasBit(readFormat, 3);
    hasCallChain = hasPart(sampleType, CallChain);
    hasRaw = hasPart(sampleType, Raw);
}

void AttrTable::add(Bytes attr, Bytes ids, ByteOrder order)
{
    if (attrs_.size() >= limits::eventTypes)
        throw Malformed(fmt::format("it has more than the limit of {} event types", limits::eventTypes));
    attrs_.emplace_back(attr, order);
    for (ByteReader reader(ids, order); reader.remaining() >= 8;)
        addId(attrs_.size() - 1, reader.u64());
}

void AttrTable::addId(std::uint64_t attrIndex, std::uint64_t id)
{
    if (attrIndex >= attrs_.size())
        throw Malformed(fmt::format("an id belongs to event {}, of {}", attrIndex, attrs_.size()));
    if (idCount_ >= limits::threads)
        throw Malformed(fmt::format("it has more than the limit of {} event ids", limits::threads));
    if (idCount_++ == 0)
        firstNearbyId_ = id - std::min<std::uint64_t>(id, 1024);
    if (const std::uint64_t place = id - firstNearbyId_; place < nearbyIds) {
        nearby_.resize(std::max<std::size_t>(nearby_.size(), place + 1), noAttr);
        nearby_[place] = static_cast<std::uint32_t>(attrIndex);
    } else {
        distant_[id] = static_cast<std::uint32_t>(attrIndex);
    }
}

Trailer AttrTable::trailerOf(Bytes record, ByteOrder order) const
{
    const auto word = [&](std::uint16_t fromEnd) {
        if (fromEnd + recordHeaderSize > record.size())
            throw Malformed("a record is too short for its time and origin");
        return ByteReader(record, order).at(record.size() - fromEnd);
    };

    Trailer trailer;
    if (attrs_.empty())
        return trailer;
    if (const std::uint16_t at = attrs_.front().trailer.id)
        trailer.id = word(at).u64();
    const std::uint32_t owner = ownerOf(trailer.id);
    const WordOffsets& offsets = attrs_[owner == noAttr ? 0 : owner].trailer;
    if (offsets.time)
        trailer.time = word(offsets.time).u64();
    if (offsets.cpu)
        trailer.cpu = word(offsets.cpu).u32();
    return trailer;
}

}  // namespace tracelane::perf
