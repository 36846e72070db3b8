#include "core/readers/perfetto/packets.h"

#include "core/io/decompress.h"
#include "core/readers/perfetto/field_numbers.h"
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
    std::optional<CompressedPackets> found;
    try {
        forEachField(packet, [&](const WireField& field) {
            if (field.id == PacketField::zlibPackets || field.id == PacketField::zstdPackets)
                found = {field.id == PacketField::zlibPackets ? Codec::Zlib : Codec::Zstd, field.bytes};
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

// The service stamps each packet with its sequence, which no message inside one is likely to have as well.
bool isStamped(Bytes packet)
{
    constexpr int mostFields = 32;
    try {
        protozero::pbf_reader reader(packet.data(), packet.size());
        for (int field = 0; field < mostFields && reader.next(); ++field) {
            const std::uint32_t id = reader.tag();
            if (id == PacketField::sequence || id == PacketField::zlibPackets || id == PacketField::zstdPackets)
                return true;
            reader.skip();
        }
    } catch (const protozero::exception&) {
        return false;
    }
    return false;
}

// Packets carry no mark, so a start is a place from which several follow each other. Empty if there is none.
Bytes findPackets(Bytes damaged)
{
    constexpr int enough = 3;
    for (std::size_t at = damaged.find('\x0a', 1); at != Bytes::npos; at = damaged.find('\x0a', at + 1)) {
        Bytes rest = damaged.substr(at);
        int whole = 0;
        for (std::optional<Bytes> packet; whole < enough && (packet = takePacket(rest)) && isStamped(*packet);)
            ++whole;
        if (whole == enough || (whole > 1 && rest.empty()))
            return damaged.substr(at);
    }
    return {};
}

class PacketUnpacker {
public:
    explicit PacketUnpacker(const ReaderInput& input)
        : input_(input), budget_(static_cast<std::int64_t>(unpackLimit(input.storage->bytes().size())))
    {
    }

    struct Piece {
        std::string packets;
        std::vector<std::size_t> damagedEnds;  // Where packets are missing from it.
    };

    Piece unpack(Bytes stretch)
    {
        Piece piece;
        std::string& plain = piece.packets;
        for (Bytes rest = stretch; const auto packet = takePacket(rest); stretch = rest) {
            const auto compressed = compressedIn(*packet);
            if (!compressed)
                plain += stretch.substr(0, stretch.size() - rest.size());
            else if (!append(*compressed, plain))
                piece.damagedEnds.push_back(plain.size());
        }
        return piece;
    }

private:
    // Returns whether they were whole.
    bool append(const CompressedPackets& compressed, std::string& plain)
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
        isWhole = isWhole && end == plain.size();
        plain.resize(end);
        return isWhole;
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
    constexpr std::size_t pieceBytes = std::size_t{256} << 10;
    Bytes file = input.storage->bytes();
    if (input.options.previewBytes != 0)
        file = file.substr(0, input.options.previewBytes);

    PlainPackets plain{input.storage};
    std::vector<Bytes> pieces;
    bool hasCompressed = false;
    for (Bytes rest = file; !rest.empty();) {
        const char* const first = rest.data();
        for (const char* start = first; const auto packet = takePacket(rest); start = rest.data()) {
            input.job.checkStop();
            hasCompressed = hasCompressed || compressedIn(*packet);
            if (start == first || pieces.back().size() >= pieceBytes)
                pieces.emplace_back(start, 0);
            pieces.back() = {pieces.back().data(), rest.data()};
        }
        plain.stretches.emplace_back(first, rest.data());
        const Bytes next = findPackets(rest);
        (next.empty() ? plain.trailingBytes : plain.damagedBytes) += rest.size() - next.size();
        rest = next;
    }
    if (!hasCompressed)
        return plain;

    Spool spool(input.name);
    PacketUnpacker unpacker(input);
    std::vector<std::uint64_t> breaks;
    parallelInOrder(pieces.size(), input.job, [&](std::size_t index) {
        input.job.report("Unpacking", static_cast<double>(index) / static_cast<double>(pieces.size()));
        const bool followsDamage = index > 0 && pieces[index - 1].end() != pieces[index].begin();
        return [&, followsDamage, piece = unpacker.unpack(pieces[index])] {
            const std::uint64_t start = spool.append(piece.packets);
            if (followsDamage)
                breaks.push_back(start);
            for (const std::size_t end : piece.damagedEnds)
                breaks.push_back(start + end);
            plain.damagedPackets += piece.damagedEnds.size();
        };
    });
    plain.storage = spool.finish();
    breaks.push_back(plain.storage->bytes().size());
    plain.stretches.clear();
    for (std::uint64_t start = 0; const std::uint64_t end : breaks) {
        plain.stretches.push_back(plain.storage->bytes().substr(start, end - start));
        start = end;
    }
    return plain;
}

}  // namespace tracelane::perfetto
