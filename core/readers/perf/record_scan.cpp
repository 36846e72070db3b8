#include "core/readers/perf/record_scan.h"

#include <algorithm>

namespace tracelane::perf {
namespace {

constexpr std::uint64_t chunkBytes = std::uint64_t{2} << 20;  // Its events are sorted within a core's cache.

// The records that start in [start, limit) of a stream that ends at streamEnd.
struct Chunk {
    std::uint64_t start = 0;
    std::uint64_t limit = 0;
    std::uint64_t streamEnd = 0;
    bool opensStream = false;

    std::uint64_t firstRecord = 0;
    std::uint64_t nextRecord = 0;
    ScanResult result;
};

bool isSideRecord(std::uint32_t type, bool withMappings)
{
    switch (type) {
    case record_type::mmap:
    case record_type::mmap2:
        return withMappings;
    case record_type::lost:
    case record_type::comm:
    case record_type::throttle:
    case record_type::fork:
    case record_type::lostSamples:
    case record_type::attr:
    case record_type::tracingData:
    case record_type::idIndex:
    case record_type::auxtrace:
    case record_type::feature:
        return true;
    default:
        return isSimpleperfType(type);
    }
}

class ChunkScanner {
public:
    ChunkScanner(Bytes storage, const Container& container, std::span<const TypeId> types, TraceBuilder& builder,
                 Chunk& chunk)
        : stream_(storage.substr(0, chunk.streamEnd)), order_(container.order), attrs_(container.attrs), types_(types),
          withMappings_(std::ranges::any_of(attrs_.all(), &Attr::hasCallChain)), threads_(builder.threads()),
          chunk_(chunk)
    {
    }

    // Records carry no mark, so a start is a place from which several plausible ones follow each other.
    [[nodiscard]] std::uint64_t findRecord(std::uint64_t from, std::uint64_t limit) const
    {
        while (from < limit && !startsChain(from))
            ++from;
        return from;
    }

    [[gnu::flatten]] std::vector<EventRecord> scan(std::uint64_t position)
    {
        chunk_.firstRecord = position;
        chunk_.result = {.smallestPayload = std::vector<std::uint32_t>(types_.size(), ScanResult::noSamples)};
        events_.reserve(std::min(chunk_.limit - chunk_.start, chunkBytes) / 96);
        while (position < chunk_.limit) {
            const Bytes rest(stream_.data() + position, stream_.size() - position);
            // Each record's place depends on the one before, so the processor cannot fetch ahead by itself.
            __builtin_prefetch(rest.data() + 2048);
            __builtin_prefetch(rest.data() + 2048 + 64);
            __builtin_prefetch(rest.data() + 2048 + 128);
            const auto header = peekRecord(rest, order_);
            if (!isWhole(header, rest) || (!isKnownType(header->type) && !startsChain(position + header->size, 2))) {
                position = skipDamage(position);
                continue;
            }
            if (runsIntoZeros(position + header->size)) [[unlikely]]
                chunk_.result.damagedBytes += header->size;
            else if (header->type == record_type::sample) [[likely]]
                addSample(rest.substr(0, header->size), position);
            else
                noteOther(header->type, position);
            position += header->size;
        }
        chunk_.nextRecord = position;
        return std::move(events_);
    }

private:
    [[nodiscard]] bool startsChain(std::uint64_t position, int length = 6) const
    {
        for (int seen = 0; seen < length && position != stream_.size(); ++seen) {
            const Bytes rest = stream_.substr(position);
            const auto header = peekRecord(rest, order_);
            if (!header)
                return seen > 1;
            if (header->size < recordHeaderSize)
                return false;
            if (!isKnownType(header->type) && (length > 2 || header->type == 0 || header->type > UINT16_MAX))
                return false;
            if (header->size > rest.size())
                return seen > 1;  // The last record of a file that is cut.
            if (header->type == record_type::sample && length > 2 &&
                attrs_.ownerOfSample(rest.substr(0, header->size), order_) == AttrTable::noAttr)
                return false;
            position += header->size;
        }
        return true;
    }

    // No record starts with zeros, so those just before such a place are a hole's too, and not the record's own.
    [[nodiscard]] bool runsIntoZeros(std::uint64_t end) const
    {
        return end + 8 <= stream_.size() && loadUnchecked<std::uint64_t>(stream_.data() + end) == 0 &&
               loadUnchecked<std::uint64_t>(stream_.data() + end - 8) == 0;
    }

    std::uint64_t skipDamage(std::uint64_t position)
    {
        const std::uint64_t next = findRecord(position + 1, stream_.size());
        if (next == stream_.size()) {
            chunk_.result.trailingBytes += next - position;
        } else {
            chunk_.result.damagedBytes += next - position;
            chunk_.result.holes.push_back(position);
        }
        return next;
    }

    void noteOther(std::uint32_t type, std::uint64_t position)
    {
        if (isSideRecord(type, withMappings_))
            chunk_.result.sideRecords.push_back(position);
        chunk_.result.sawCompressed |= isCompressedType(type);
        chunk_.result.unknownRecords += !isKnownType(type);
    }

    void addSample(Bytes record, std::uint64_t position)
    {
        const std::uint32_t owner = attrs_.ownerOfSample(record, order_);
        if (owner == AttrTable::noAttr) {
            ++chunk_.result.unownedSamples;
            return;
        }
        const Attr& attr = attrs_.all()[owner];
        EventRecord event{.type = types_[owner]};
        if (!locatePayload(record, attr, event)) {
            ++chunk_.result.brokenSamples;
            return;
        }

        const WordOffsets& at = attr.sample;
        const char* bytes = record.data();
        event.payloadOffset += position;
        if (at.time)
            event.time = loadUnchecked<TimeNs>(bytes + at.time, order_);
        if (at.cpu)
            event.cpu = toCpuId(loadUnchecked<std::uint32_t>(bytes + at.cpu, order_));
        event.thread = at.tid ? threads_.intern(loadUnchecked<std::int32_t>(bytes + at.tid, order_),
                                                loadUnchecked<std::int32_t>(bytes + at.tid + 4, order_))
                              : threads_.intern(-1, -1);
        events_.push_back(event);
        if (std::uint32_t& smallest = chunk_.result.smallestPayload[owner]; event.payloadSize < smallest) [[unlikely]]
            smallest = event.payloadSize;
    }

    // Steps over the parts of varying length. The offset that it leaves is from the record's start.
    bool locatePayload(Bytes record, const Attr& attr, EventRecord& event) const
    {
        std::uint64_t at = attr.sample.size;
        const auto countAt = [&] {
            return at + 8 > record.size()
                       ? record.size()
                       : std::min<std::uint64_t>(loadUnchecked<std::uint64_t>(record.data() + at, order_),
                                                 record.size());
        };
        if (attr.hasRead)
            at += 8 * (attr.readHeadWords +
                       (attr.readsGroup ? 1 + countAt() * attr.readWordsPerCounter : attr.readWordsPerCounter));
        const std::uint64_t chainStart = at;
        if (attr.hasCallChain)
            at += 8 + 8 * countAt();

        std::uint64_t size = 0;
        if (attr.hasRaw) {
            if (at + 4 > record.size())
                return false;
            size = loadUnchecked<std::uint32_t>(record.data() + at, order_);
            at += 4;
        }
        if (at + size > record.size())
            return false;
        event.payloadOffset = at;
        event.payloadSize = attr.isTracepoint() ? static_cast<std::uint16_t>(size) : 0;
        event.stackDistance = attr.hasCallChain ? static_cast<std::uint16_t>(at - chainStart) : 0;
        return true;
    }

    Bytes stream_;
    ByteOrder order_;
    const AttrTable& attrs_;
    std::span<const TypeId> types_;
    bool withMappings_;
    ThreadCache threads_;
    Chunk& chunk_;
    std::vector<EventRecord> events_;
};

std::vector<Chunk> cutIntoChunks(std::span<const RecordStream> streams)
{
    std::vector<Chunk> chunks;
    for (const RecordStream& stream : streams) {
        for (std::uint64_t start = stream.start; start < stream.end; start += chunkBytes)
            chunks.push_back({start, std::min(start + chunkBytes, stream.end), stream.end, start == stream.start});
    }
    return chunks;
}

}  // namespace

void ScanResult::append(const ScanResult& later)
{
    sideRecords.insert(sideRecords.end(), later.sideRecords.begin(), later.sideRecords.end());
    for (std::size_t attr = 0; attr < later.smallestPayload.size(); ++attr)
        smallestPayload[attr] = std::min(smallestPayload[attr], later.smallestPayload[attr]);
    holes.insert(holes.end(), later.holes.begin(), later.holes.end());
    damagedBytes += later.damagedBytes;
    trailingBytes += later.trailingBytes;
    unknownRecords += later.unknownRecords;
    unownedSamples += later.unownedSamples;
    brokenSamples += later.brokenSamples;
    sawCompressed |= later.sawCompressed;
}

ScanResult scanRecords(Bytes storage, std::span<const RecordStream> streams, const Container& container,
                       std::span<const TypeId> types, TraceBuilder& builder, const Job& job)
{
    std::vector<Chunk> chunks = cutIntoChunks(streams);
    const auto scanChunk = [&](std::size_t index, std::optional<std::uint64_t> firstRecord) {
        Chunk& chunk = chunks[index];
        ChunkScanner scanner(storage, container, types, builder, chunk);
        std::vector<EventRecord> events =
            scanner.scan(firstRecord ? *firstRecord : scanner.findRecord(chunk.start, chunk.limit));
        builder.addEvents(index, events);
    };

    // Each chunk guesses where its first record is. Afterwards the chunk before it tells whether the guess was right.
    parallelFor(chunks.size(), job, [&](std::size_t index) {
        job.report("Reading", static_cast<double>(index) / static_cast<double>(chunks.size()));
        scanChunk(index, chunks[index].opensStream ? std::optional(chunks[index].start) : std::nullopt);
    });

    ScanResult result{.smallestPayload = std::vector<std::uint32_t>(types.size(), ScanResult::noSamples)};
    for (std::size_t index = 0; index < chunks.size(); ++index) {
        if (!chunks[index].opensStream && chunks[index].firstRecord != chunks[index - 1].nextRecord) {
            job.checkStop();
            builder.discardEvents(index, index);
            scanChunk(index, chunks[index - 1].nextRecord);
        }
        result.append(chunks[index].result);
    }
    return result;
}

}  // namespace tracelane::perf
