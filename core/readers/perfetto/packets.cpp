#include "core/readers/perfetto/packets.h"

#include "core/io/decompress.h"
#include "core/readers/perfetto/wire.h"

#include <atomic>

namespace tracelane::perfetto {
namespace {

struct CompressedPackets {
    Codec codec = Codec::Zlib;
    Bytes bytes;
};

std::optional<CompressedPackets> compressedIn(Bytes packet)
{
    constexpr std::uint32_t zlibPackets = 50;
    constexpr std::uint32_t zstdPackets = 133;
    std::optional<CompressedPackets> found;
    try {
        forEachField(packet, [&](const WireField& field) {
            if (field.id == zlibPackets || field.id == zstdPackets)
                found = {field.id == zlibPackets ? Codec::Zlib : Codec::Zstd, field.bytes};
        });
    } catch (const protozero::exception&) {
        return std::nullopt;  // Counted when its content is read.
    }
    return found;
}

Bytes wholePacketsOf(Bytes trace)
{
    Bytes rest = trace;
    while (takePacket(rest)) {
    }
    return trace.substr(0, trace.size() - rest.size());
}

class PacketUnpacker {
public:
    explicit PacketUnpacker(const ReaderInput& input)
        : input_(input), budget_(static_cast<std::int64_t>(unpackLimit(input.storage->bytes().size())))
    {
    }

    std::string unpack(Bytes stretch)
    {
        std::string plain;
        for (Bytes rest = stretch; const auto packet = takePacket(rest); stretch = rest) {
            if (const auto compressed = compressedIn(*packet))
                append(*compressed, plain);
            else
                plain += stretch.substr(0, stretch.size() - rest.size());
        }
        return plain;
    }

    std::atomic<std::uint64_t> damagedPackets = 0;

private:
    void append(const CompressedPackets& compressed, std::string& plain)
    {
        const std::size_t start = plain.size();
        bool isWhole = false;
        try {
            Decompressor decompressor(compressed.codec, input_.name, unpackLimit(compressed.bytes.size()));
            decompressor.feed(compressed.bytes, [&](Bytes piece) {
                budget_ -= static_cast<std::int64_t>(piece.size());
                plain += piece;
            });
            isWhole = decompressor.ended();
        } catch (const Malformed&) {
            plain.resize(start);  // What came before the damage was noticed may be wrong too.
        }
        if (budget_ < 0)
            throw Malformed("its packets unpack to more than the limit for decompression");
        const std::size_t end = start + wholePacketsOf(Bytes(plain).substr(start)).size();
        damagedPackets += isWhole && end == plain.size() ? 0 : 1;
        plain.resize(end);
    }

    const ReaderInput& input_;
    std::atomic<std::int64_t> budget_;
};

}  // namespace

std::optional<Bytes> takePacket(Bytes& trace)
{
    if (!trace.starts_with('\x0a'))
        return std::nullopt;
    try {
        protozero::pbf_reader reader(trace.data(), trace.size());
        reader.next();
        const protozero::data_view packet = reader.get_view();
        trace.remove_prefix(trace.size() - reader.length());
        return Bytes(packet.data(), packet.size());
    } catch (const protozero::exception&) {
        return std::nullopt;
    }
}

// The first byte is a line feed, so text can start the same way; but it does not go on as several valid packets.
bool looksLikePerfetto(Bytes file)
{
    constexpr int enough = 4;
    int whole = 0;
    bool hasContent = false;
    try {
        for (std::optional<Bytes> packet; whole < enough && (packet = takePacket(file)); ++whole)
            forEachField(*packet, [&](const WireField& field) { hasContent = hasContent || field.isBytes; });
    } catch (const protozero::exception&) {
        return hasContent && whole > 1;
    }
    return whole == enough || (hasContent && (whole > 1 || file.empty() || file.starts_with('\x0a')));
}

PlainPackets unpackPackets(const ReaderInput& input)
{
    constexpr std::size_t stretchBytes = std::size_t{256} << 10;
    Bytes file = input.storage->bytes();
    if (input.options.previewBytes != 0)
        file = file.substr(0, input.options.previewBytes);

    std::vector<Bytes> stretches;
    bool hasCompressed = false;
    Bytes rest = file;
    for (const char* start = rest.data(); const auto packet = takePacket(rest); start = rest.data()) {
        input.job.checkStop();
        hasCompressed = hasCompressed || compressedIn(*packet);
        if (stretches.empty() || stretches.back().size() >= stretchBytes)
            stretches.emplace_back(start, 0);
        stretches.back() = {stretches.back().data(), rest.data()};
    }
    if (!hasCompressed)
        return {input.storage, {file.data(), rest.data()}, rest.size()};

    Spool spool(input.name);
    PacketUnpacker unpacker(input);
    parallelInOrder(stretches.size(), input.job, [&](std::size_t index) {
        input.job.report("Unpacking", static_cast<double>(index) / static_cast<double>(stretches.size()));
        return [&spool, plain = unpacker.unpack(stretches[index])] { spool.append(plain); };
    });
    const StoragePtr storage = spool.finish();
    return {storage, storage->bytes(), rest.size(), unpacker.damagedPackets};
}

}  // namespace tracelane::perfetto
