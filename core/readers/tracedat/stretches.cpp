#include "core/readers/tracedat/stretches.h"

#include "core/readers/tracedat/ring_page.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane::tracedat {
namespace {

constexpr std::uint64_t stretchBytes = std::uint64_t{2} << 20;

class StretchCutter {
public:
    StretchCutter(Bytes file, ByteOrder order) : file_(file), order_(order) {}

    void addPages(const CpuExtent& extent, std::uint32_t pageSize, std::uint64_t wanted)
    {
        const Bytes data = file_.substr(std::min<std::uint64_t>(extent.offset, file_.size()), extent.size);
        result.isCut = result.isCut || data.size() < extent.size;
        const std::uint64_t step = (std::min(stretchBytes, wanted) / pageSize + 1) * pageSize;
        for (std::uint64_t at = 0; at < std::min<std::uint64_t>(data.size(), wanted); at += step)
            result.all.push_back({extent.cpu, pageSize, data.substr(at, step)});
        count(data.size(), data.size());
    }

    // Goes by the count of chunks, since trace-cmd's releases disagree on whether the extent's size includes it.
    void addChunks(const CpuExtent& extent, std::uint32_t pageSize, std::uint64_t wanted)
    {
        std::uint64_t packed = 0;
        std::uint64_t plain = 0;
        try {
            ByteReader reader = ByteReader(file_, order_).at(extent.offset);
            std::uint64_t inStretch = stretchBytes;
            for (std::uint32_t left = reader.u32(); left > 0 && packed < wanted; --left) {
                const std::uint32_t packedSize = reader.u32();
                const std::uint32_t plainSize = reader.u32();
                const Bytes bytes = reader.take(packedSize);
                if (inStretch >= stretchBytes) {
                    result.all.push_back({extent.cpu, pageSize});
                    inStretch = 0;
                }
                result.all.back().chunks.push_back({bytes, plainSize});
                inStretch += plainSize;
                plain += plainSize;
                packed += 2 * sizeof(std::uint32_t) + packedSize;
            }
        } catch (const Malformed&) {
            result.isCut = true;
        }
        count(packed, plain);
    }

    Stretches result;

private:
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
    std::uint64_t fileTotal_ = 0;
    std::uint64_t plainTotal_ = 0;
};

}  // namespace

Stretches cutIntoStretches(Bytes file, const Header& header, std::uint64_t previewBytes)
{
    StretchCutter cutter(file, header.tracing.abi.order);
    for (const Buffer& buffer : header.buffers) {
        if (buffer.pageSize <= RingPage::headerSize(header.tracing.abi) && !buffer.cpus.empty())
            throw Malformed(fmt::format("its page size of {} bytes is impossible", buffer.pageSize));
        for (const CpuExtent& extent : buffer.cpus) {
            const std::uint64_t wanted =
                previewBytes == 0 ? UINT64_MAX : extent.size / (file.size() / previewBytes + 1);
            if (buffer.isCompressed)
                cutter.addChunks(extent, buffer.pageSize, wanted);
            else
                cutter.addPages(extent, buffer.pageSize, wanted);
        }
    }
    return std::move(cutter.result);
}

}  // namespace tracelane::tracedat
