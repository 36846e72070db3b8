#include "core/readers/perf/container.h"
#include "tests/bench/inputs.h"

#include <fmt/format.h>
#include <memory>
#include <zstd.h>

namespace tracelane::bench {
namespace {

// Places in the sample's records, whose sample_type is 0x10587.
constexpr std::size_t sampleIdAt = 8;
constexpr std::size_t samplePidAt = 24;
constexpr std::size_t sampleTimeAt = 32;
constexpr std::size_t sampleCpuAt = 40;
constexpr std::size_t sampleRawAt = 56;
constexpr std::size_t trailerTimeFromEnd = 24;

constexpr std::uint32_t finishedRound = 68;
constexpr std::uint32_t threadCount = 50'000;
constexpr std::uint32_t firstTid = 1000;

std::string framed(std::uint32_t type, Bytes body)
{
    const std::size_t size = body.size() + perf::recordHeaderSize;
    std::string record;
    put(record, type);
    put(record, static_cast<std::uint16_t>(size >> 16));
    put(record, static_cast<std::uint16_t>(size));
    return record.append(body);
}

std::size_t timePlace(Bytes record)
{
    const auto type = loadUnchecked<std::uint32_t>(record.data());
    if (type >= perf::record_type::attr)
        return 0;
    return type == perf::record_type::sample ? sampleTimeAt : record.size() - trailerTimeFromEnd;
}

TimeNs timeOf(Bytes record)
{
    return timePlace(record) == 0 ? 0 : loadUnchecked<TimeNs>(record.data() + timePlace(record));
}

class PerfWriter {
public:
    PerfWriter(const Seed& seed, Shape shape, std::ofstream& out)
        : seed_(seed), file_(seed.file->bytes()), container_(perf::readContainer(file_)), shape_(shape), out_(out)
    {
        ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, 1);
    }

    void write(std::uint64_t copies)
    {
        std::string head = headerAndAttrs();
        if (shape_ != Shape::BareZstd)
            out_ << head;

        std::vector<Bytes> repeated;
        std::string records = prologue();
        for (auto at = container_.records.start; at < container_.records.end;) {
            const Bytes record = file_.substr(at, perf::peekRecord(file_.substr(at), ByteOrder::Little)->size);
            if (timeOf(record) != 0 || loadUnchecked<std::uint32_t>(record.data()) == finishedRound)
                repeated.push_back(record);
            else if (timePlace(record) != 0)
                records += reshaped(record, 0);
            at += record.size();
        }
        if (shape_ == Shape::Simpleperf)
            std::ranges::stable_sort(repeated, {}, timeOf);

        for (std::uint64_t copy = 0; copy < copies; ++copy) {
            for (const Bytes record : repeated)
                records += reshaped(record, copy);
            emit(records);
            records.clear();
        }
        if (shape_ == Shape::BareZstd)
            return emit({}, ZSTD_e_end);

        const auto dataEnd = static_cast<std::uint64_t>(out_.tellp());
        putAt<std::uint64_t>(head, 40, head.size());
        putAt<std::uint64_t>(head, 48, dataEnd - head.size());
        putAt<std::uint64_t>(head, 72, writeFeatures(dataEnd));
        out_.seekp(0) << head;
    }

private:
    // The attrs are cut to the size that perf 6.1 accepts.
    [[nodiscard]] std::string headerAndAttrs() const
    {
        constexpr std::uint32_t attrSize = 128;
        constexpr std::size_t headerSize = 104;
        const ByteReader file(file_);
        const std::uint64_t entrySize = file.at(16).u64();
        std::string ids;
        std::string attrs;
        for (ByteReader table(file.at(file.at(24).u64()).take(file.at(32).u64())); !table.atEnd();) {
            std::string attr(table.take(entrySize - 16).substr(0, attrSize));
            const std::uint64_t sampleType = ByteReader(attr).at(24).u64();
            putAt(attr, 4, attrSize);
            putAt<std::uint64_t>(
                attr, 24, shape_ == Shape::Simpleperf ? 0x5c7 : sampleType | (shape_ == Shape::CallChains ? 0x20 : 0));
            const std::uint64_t idsOffset = table.u64();
            const Bytes ownIds = file.at(idsOffset).take(table.u64());
            put<std::uint64_t>(attr, headerSize + ids.size());
            put<std::uint64_t>(attr, ownIds.size());
            ids += ownIds;
            attrs += attr;
        }
        std::string head(file_.substr(0, 16));
        head.resize(headerSize);
        putAt<std::uint64_t>(head, 16, attrSize + 16);
        putAt<std::uint64_t>(head, 24, headerSize + ids.size());
        putAt<std::uint64_t>(head, 32, attrs.size());
        return head + ids + attrs;
    }

    [[nodiscard]] std::string prologue() const
    {
        std::string records;
        if (shape_ == Shape::Simpleperf) {
            constexpr std::size_t pieceSize = 65'000;
            const Bytes formats = container_.feature(perf::feature_id::tracingData);
            std::string body;
            put(body, static_cast<std::uint32_t>(formats.size()));
            const std::string whole = framed(perf::record_type::simpleperfTracingData, body.append(formats));
            for (std::size_t at = 0; at < whole.size(); at += pieceSize)
                records += framed(perf::record_type::split, Bytes(whole).substr(at, pieceSize));
            records += framed(perf::record_type::splitEnd, "");
        }
        for (std::uint32_t tid = firstTid; shape_ == Shape::ManyThreads && tid < firstTid + threadCount; ++tid) {
            std::string body;
            put(body, tid / 10 * 10);
            put(body, tid);
            body += fmt::format("worker-{}", tid);
            body.resize(8 + 16 + 32);
            records += framed(perf::record_type::comm, body);
        }
        return records;
    }

    const std::string& reshaped(Bytes original, std::uint64_t copy)
    {
        record_ = original;
        if (const TimeNs time = timeOf(original); time != 0) {
            constexpr TimeNs squeeze = 200;  // Leaves no idle gap long enough to end a burst.
            const TimeNs shifted = time + static_cast<TimeNs>(copy) * seed_.step;
            putAt(record_, timePlace(original), shape_ == Shape::UnbrokenBurst ? shifted / squeeze : shifted);
        }
        if (timePlace(original) == sampleTimeAt && original[0] == perf::record_type::sample)
            reshapeSample(original, copy);
        else if (timePlace(original) != 0 && shape_ == Shape::Simpleperf)
            std::rotate(record_.end() - 16, record_.end() - 8, record_.end());
        return record_;
    }

    void reshapeSample(Bytes original, std::uint64_t copy)
    {
        const auto word = [&](std::size_t at) { return loadUnchecked<std::uint32_t>(original.data() + at); };
        if (shape_ == Shape::ManyCpus) {
            putAt(record_, sampleCpuAt, word(sampleCpuAt) + 8 * static_cast<std::uint32_t>(copy % 16));
        } else if (shape_ == Shape::ManyThreads) {
            const std::uint32_t tid = firstTid + samplesWritten_++ / 8 % threadCount;
            putAt(record_, samplePidAt, tid / 10 * 10);
            putAt(record_, samplePidAt + 4, tid);
        } else if (shape_ == Shape::Simpleperf) {
            const auto id = record_.begin() + sampleIdAt;
            std::rotate(id, id + 8, record_.begin() + sampleCpuAt);
        } else if (shape_ == Shape::CallChains) {
            constexpr std::uint64_t frames = 16;
            std::string chain;
            put(chain, frames);
            for (std::uint64_t frame = 0; frame < frames; ++frame)
                put(chain, 0xffffffff81000000 + frame * 4096);
            record_.insert(sampleRawAt, chain);
            putAt(record_, 6, static_cast<std::uint16_t>(record_.size()));
        }
    }

    void emit(Bytes records, ZSTD_EndDirective end = ZSTD_e_flush)
    {
        if (shape_ != Shape::Zstd && shape_ != Shape::BareZstd) {
            out_ << records;
            return;
        }
        std::string piece(60'000, '\0');
        ZSTD_inBuffer input{records.data(), records.size(), 0};
        for (std::size_t left = 1; left != 0 && !ZSTD_isError(left);) {
            ZSTD_outBuffer output{piece.data(), piece.size(), 0};
            left = ZSTD_compressStream2(zstd_.get(), &output, &input, end);
            const std::string packed = piece.substr(0, output.pos);
            out_ << (shape_ == Shape::Zstd ? framed(perf::record_type::compressed, packed) : packed);
        }
    }

    // Returns the bitmap of those written.
    std::uint64_t writeFeatures(std::uint64_t dataEnd)
    {
        using namespace perf::feature_id;
        std::vector<std::uint64_t> kept{tracingData, hostName, osRelease, architecture};
        if (shape_ == Shape::Simpleperf)
            kept.erase(kept.begin());
        std::uint64_t bitmap = 0;
        std::string sections;
        std::string contents;
        for (const std::uint64_t id : kept) {
            bitmap |= std::uint64_t{1} << id;
            put<std::uint64_t>(sections, dataEnd + 16 * kept.size() + contents.size());
            put<std::uint64_t>(sections, container_.feature(id).size());
            contents += container_.feature(id);
        }
        out_ << sections << contents;
        return bitmap;
    }

    const Seed& seed_;
    Bytes file_;
    perf::Container container_;
    Shape shape_;
    std::ofstream& out_;
    std::string record_;
    std::uint32_t samplesWritten_ = 0;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

}  // namespace

void writePerfData(const Seed& seed, Shape shape, std::uint64_t copies, std::ofstream& out)
{
    PerfWriter(seed, shape, out).write(copies);
}

}  // namespace tracelane::bench
