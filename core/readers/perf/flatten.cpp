#include "core/readers/perf/flatten.h"

#include "core/io/decompress.h"

namespace tracelane::perf {
namespace {

// All the compressed records of a stream are one zstd stream, and the records inside straddle those outside.
class RecordUnpacker {
public:
    RecordUnpacker(Spool& spool, ByteOrder order, const std::string& name, std::uint64_t packedBytes)
        : spool_(spool), order_(order), zstd_(Codec::Zstd, name, unpackLimit(packedBytes))
    {
    }

    void feed(std::uint32_t type, Bytes record)
    {
        ByteReader body = ByteReader(record, order_).at(recordHeaderSize);
        zstd_.feed(type == record_type::compressed ? body.rest() : body.sized64(),
                   [this](Bytes plain) { take(plain); });
    }

    [[nodiscard]] bool endsInsideRecord() const { return !unfinished_.empty(); }

private:
    static constexpr std::size_t largestInnerRecord = std::size_t{256} << 20;

    void take(Bytes plain)
    {
        if (unfinished_.empty()) {
            unfinished_ = plain.substr(spoolWholeRecords(plain));
        } else {
            unfinished_ += plain;
            unfinished_.erase(0, spoolWholeRecords(unfinished_));
        }
    }

    std::size_t spoolWholeRecords(Bytes plain)
    {
        Bytes rest = plain;
        auto header = peekRecord(rest, order_);
        for (; isWhole(header, rest); header = peekRecord(rest, order_))
            rest.remove_prefix(header->size);
        spool_.append(plain.substr(0, plain.size() - rest.size()));
        if (header && (header->size < recordHeaderSize || header->size > largestInnerRecord))
            throw Malformed("a compressed record holds something that is no record");
        return plain.size() - rest.size();
    }

    Spool& spool_;
    ByteOrder order_;
    Decompressor zstd_;
    std::string unfinished_;
};

}  // namespace

FlatRecords flatten(std::span<const Bytes> streams, ByteOrder order, const ReaderInput& input)
{
    std::uint64_t total = 1;
    for (const Bytes stream : streams)
        total += stream.size();

    FlatRecords flat;
    Spool spool(input.name);
    std::uint64_t done = 0;
    std::uint64_t nextReport = 0;
    for (Bytes rest : streams) {
        const std::uint64_t start = spool.size();
        RecordUnpacker unpacker(spool, order, input.name, rest.size());
        try {
            for (auto header = peekRecord(rest, order); isWhole(header, rest); header = peekRecord(rest, order)) {
                if (isCompressedType(header->type))
                    unpacker.feed(header->type, rest.substr(0, header->size));
                else
                    spool.append(rest.substr(0, header->size));
                rest.remove_prefix(header->size);
                done += header->size;
                if (done >= nextReport) {
                    input.job.report("Unpacking", static_cast<double>(done) / static_cast<double>(total));
                    nextReport = done + (1 << 18);
                }
            }
            if (unpacker.endsInsideRecord())
                flat.damage = "the compressed data ends inside a record";
            spool.append(rest);  // What is no whole record is left for the scan to judge.
        } catch (const Malformed& malformed) {
            flat.damage = malformed.what();
        }
        flat.streams.push_back({start, spool.size()});
    }
    flat.storage = spool.finish();
    return flat;
}

}  // namespace tracelane::perf
