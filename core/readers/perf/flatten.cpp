#include "core/readers/perf/flatten.h"

#include "core/io/decompress.h"

namespace tracelane::perf {
namespace {

constexpr std::size_t flatPieceBytes = std::size_t{4} << 20;

// A stretch of a stream with its compressed records unpacked.
struct FlatPiece {
    struct Step {
        Bytes unpacked;
        Bytes plainRecords;  // Those that follow.
    };

    std::vector<Step> steps;
    std::optional<std::string> damage;  // What ends it, and the stream.
};

// All the compressed records of a stream are one zstd stream, which only one thread at a time can unpack.
class RecordUnpacker {
public:
    RecordUnpacker(Bytes stream, ByteOrder order, const std::string& name)
        : rest_(stream), order_(order), zstd_(Codec::Zstd, name, unpackLimit(stream.size()))
    {
    }

    [[nodiscard]] bool isDone() const { return isDone_; }
    [[nodiscard]] Bytes rest() const { return rest_; }

    FlatPiece unpack(std::span<char> room)
    {
        FlatPiece piece{.steps = {{.unpacked = {room.data(), 0}}}};
        try {
            for (const std::size_t before = rest_.size();
                 !isDone_ && !room.empty() && before - rest_.size() < flatPieceBytes;) {
                if (!isInRecord_) {
                    takeRecord(piece.steps.back().plainRecords);
                    continue;
                }
                if (!piece.steps.back().plainRecords.empty())
                    piece.steps.push_back({.unpacked = {room.data(), 0}});
                isInRecord_ = zstd_.step(packed_, room);
                piece.steps.back().unpacked = {piece.steps.back().unpacked.data(), room.data()};
            }
        } catch (const Malformed& malformed) {
            piece.damage = malformed.what();
            isDone_ = true;
        }
        return piece;
    }

private:
    void takeRecord(Bytes& plainRecords)
    {
        const auto header = peekRecord(rest_, order_);
        isDone_ = !isWhole(header, rest_);
        if (isDone_)
            return;
        const Bytes record = rest_.substr(0, header->size);
        rest_.remove_prefix(record.size());
        isInRecord_ = isCompressedType(header->type);
        if (isInRecord_) {
            ByteReader body = ByteReader(record, order_).at(recordHeaderSize);
            packed_ = header->type == record_type::compressed ? body.rest() : body.sized64();
        } else {
            plainRecords = {plainRecords.empty() ? record.data() : plainRecords.data(), rest_.data()};
        }
    }

    Bytes rest_;
    Bytes packed_;  // What is left of the compressed record that it is in.
    bool isInRecord_ = false;
    bool isDone_ = false;
    ByteOrder order_;
    Decompressor zstd_;
};

// The records inside compressed ones straddle them, so a plain record between two must not land in the middle of one.
class RecordSpooler {
public:
    RecordSpooler(Spool& spool, ByteOrder order) : spool_(spool), order_(order) {}

    void write(const FlatPiece& piece)
    {
        for (const FlatPiece::Step& step : piece.steps) {
            take(step.unpacked);
            spool_.append(step.plainRecords);
        }
        if (piece.damage)
            throw Malformed(*piece.damage);
    }

    [[nodiscard]] bool endsInsideRecord() const { return !unfinished_.empty(); }

private:
    static constexpr std::size_t largestInnerRecord = std::size_t{256} << 20;

    // Copies no more than it takes to finish the record that was begun.
    void take(Bytes unpacked)
    {
        while (!unfinished_.empty() && !unpacked.empty()) {
            const auto header = peekRecord(unfinished_, order_);
            const Bytes more = unpacked.substr(0, (header ? header->size : recordHeaderSize) - unfinished_.size());
            unfinished_ += more;
            unpacked.remove_prefix(more.size());
            unfinished_.erase(0, spoolWholeRecords(unfinished_));
        }
        unfinished_ += unpacked.substr(spoolWholeRecords(unpacked));
    }

    std::size_t spoolWholeRecords(Bytes unpacked)
    {
        Bytes rest = unpacked;
        auto header = peekRecord(rest, order_);
        for (; isWhole(header, rest); header = peekRecord(rest, order_)) {
            __builtin_prefetch(rest.data() + 2048);
            rest.remove_prefix(header->size);
        }
        spool_.append(unpacked.substr(0, unpacked.size() - rest.size()));
        if (header && (header->size < recordHeaderSize || header->size > largestInnerRecord))
            throw Malformed("a compressed record holds something that is no record");
        return unpacked.size() - rest.size();
    }

    Spool& spool_;
    ByteOrder order_;
    std::string unfinished_;
};

// Two workers take turns: while one writes its piece, the other unpacks the next.
void unpackAndSpool(RecordUnpacker& unpacker, RecordSpooler& spooler, const Job& job,
                    const std::function<void()>& report)
{
    std::mutex unpacking;
    std::mutex writing;
    std::atomic<bool> hasFailed = false;
    parallelFor(2, job, [&](std::size_t /*worker*/) {
        BigVector<char> room(flatPieceBytes);
        while (true) {
            std::unique_lock unpackTurn(unpacking);
            std::unique_lock writeTurn(writing, std::defer_lock);
            try {
                if (hasFailed || unpacker.isDone())
                    return;
                report();
                const FlatPiece piece = unpacker.unpack(room);
                writeTurn.lock();
                if (hasFailed)
                    return;
                unpackTurn.unlock();
                spooler.write(piece);
            } catch (...) {
                hasFailed = true;
                throw;
            }
        }
    });
}

}  // namespace

FlatRecords flatten(std::span<const Bytes> streams, ByteOrder order, const ReaderInput& input)
{
    std::uint64_t total = 1;
    for (const Bytes stream : streams)
        total += stream.size();

    FlatRecords flat;
    Spool spool(input.name);
    std::uint64_t begun = 0;
    for (const Bytes stream : streams) {
        const std::uint64_t start = spool.size();
        begun += stream.size();
        RecordUnpacker unpacker(stream, order, input.name);
        RecordSpooler spooler(spool, order);
        try {
            unpackAndSpool(unpacker, spooler, input.job, [&] {
                input.job.report("Unpacking",
                                 static_cast<double>(begun - unpacker.rest().size()) / static_cast<double>(total));
            });
            if (spooler.endsInsideRecord())
                flat.damage = "the compressed data ends inside a record";
            spool.append(unpacker.rest());  // What is no whole record is left for the scan to judge.
        } catch (const Malformed& malformed) {
            flat.damage = malformed.what();
        }
        flat.streams.push_back({start, spool.size()});
    }
    flat.storage = spool.finish();
    return flat;
}

}  // namespace tracelane::perf
