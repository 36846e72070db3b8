#include "core/readers/tracedat/stretches.h"

#include "core/readers/tracedat/ring_page.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane::tracedat {
namespace {

constexpr std::uint64_t stretchBytes = std::uint64_t{2} << 20;

class StretchCutter {
public:
    StretchCutter(Bytes file, const Header& header)
        : file_(file), order_(header.tracing.abi.order), codec_(header.codec)
    {
    }

    void addPages(const Stretch& blank, const CpuExtent& extent, std::uint64_t wanted)
    {
        const std::uint32_t pageSize = blank.pageSize;
        const Bytes data = file_.substr(std::min<std::uint64_t>(extent.offset, file_.size()), extent.size);
        result.isCut = result.isCut || data.size() < extent.size;
        const std::uint64_t step = (std::min(stretchBytes, wanted) / pageSize + 1) * pageSize;
        for (std::uint64_t at = 0; at < std::min<std::uint64_t>(data.size(), wanted); at += step)
            result.all.push_back({blank.buffer, blank.cpu, pageSize, data.substr(at, step)});
        count(data.size(), data.size());
    }

    // A count of chunks comes first. trace-cmd's releases disagree on whether the extent's size includes it.
    void addChunks(const Stretch& blank, const CpuExtent& extent, std::uint64_t wanted)
    {
        constexpr std::size_t countBytes = sizeof(std::uint32_t);
        const Bytes from = file_.substr(std::min<std::uint64_t>(extent.offset, file_.size()));
        const bool isCut = from.size() < extent.size;
        const Bytes data = from.substr(std::min(countBytes, from.size()), extent.size);
        result.isCut = result.isCut || isCut;
        count(std::min<std::uint64_t>(from.size(), extent.size), 0);

        std::uint64_t inStretch = stretchBytes;
        for (std::size_t at = 0; at + chunkHeaderBytes < data.size() && at < wanted;) {
            const std::optional<PackedChunk> chunk = chunkAt(data.substr(at), blank.pageSize);
            if (chunk) {
                at += chunkHeaderBytes + chunk->bytes.size();
            } else {
                while (at < data.size() && !chunkAt(data.substr(at), blank.pageSize))
                    ++at;
                if (at == data.size() && isCut)
                    break;
            }
            if (inStretch >= stretchBytes) {
                result.all.push_back(blank);
                inStretch = 0;
            }
            const PackedChunk& added = result.all.back().chunks.emplace_back(chunk.value_or(PackedChunk()));
            inStretch += std::max(added.plainSize, blank.pageSize);
            count(0, std::max(added.plainSize, blank.pageSize));
        }
    }

    Stretches result;

private:
    static constexpr std::size_t chunkHeaderBytes = 2 * sizeof(std::uint32_t);

    // The chunk that these bytes start with, if its sizes make sense and its data starts as its codec's does.
    [[nodiscard]] std::optional<PackedChunk> chunkAt(Bytes bytes, std::uint32_t pageSize) const
    {
        const Bytes body = bytes.substr(std::min(chunkHeaderBytes, bytes.size()));
        if (!body.starts_with(codec_ == Codec::Zstd ? "\x28\xb5\x2f\xfd" : "\x78"))
            return std::nullopt;
        ByteReader header(bytes, order_);
        const std::uint32_t packedSize = header.u32();
        const std::uint32_t plainSize = header.u32();
        if (packedSize == 0 || packedSize > body.size() || plainSize == 0 || plainSize % pageSize != 0)
            return std::nullopt;
        return PackedChunk{body.substr(0, packedSize), plainSize};
    }

    // Extents that overlap would let a small file stand for any number of events.
    void count(std::uint64_t inFile, std::uint64_t plain)
    {
        fileTotal_ += inFile;
        plainTotal_ += plain;
        if (fileTotal_ > file_.size())
            throw Malformed("its CPUs claim more data than the file holds");
        if (plainTotal_ > unpackLimit(file_.size()))
            throw Malformed("its pages unpack to more than the limit for decompression");
    }

    Bytes file_;
    ByteOrder order_;
    std::optional<Codec> codec_;
    std::uint64_t fileTotal_ = 0;
    std::uint64_t plainTotal_ = 0;
};

}  // namespace

Stretches cutIntoStretches(Bytes file, const Header& header, std::uint64_t previewBytes)
{
    StretchCutter cutter(file, header);
    for (std::size_t index = 0; index < header.buffers.size(); ++index) {
        const Buffer& buffer = header.buffers[index];
        if (buffer.pageSize <= RingPage::headerSize(header.tracing.abi) && !buffer.cpus.empty())
            throw Malformed(fmt::format("its page size of {} bytes is impossible", buffer.pageSize));
        for (const CpuExtent& extent : buffer.cpus) {
            const std::uint64_t wanted =
                previewBytes == 0 ? UINT64_MAX : extent.size / (file.size() / previewBytes + 1);
            if (buffer.isCompressed)
                cutter.addChunks({index, extent.cpu, buffer.pageSize}, extent, wanted);
            else
                cutter.addPages({index, extent.cpu, buffer.pageSize}, extent, wanted);
        }
    }
    return std::move(cutter.result);
}

}  // namespace tracelane::tracedat
