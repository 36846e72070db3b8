#include "core/io/decompress.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <algorithm>
#include <fmt/format.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

namespace tracelane {

std::uint64_t unpackLimit(std::uint64_t packedBytes)
{
    return std::clamp(packedBytes * limits::unpackRatio, limits::unpackedFloorBytes, limits::fileBytes);
}

Error unpacksToTooMuch(std::string inputName)
{
    return {std::move(inputName),
            fmt::format("it unpacks to over {} times its size, which is past the limit for decompression",
                        limits::unpackRatio),
            "If it really is a recording, unpack it yourself and open the result"};
}

struct Decompressor::State {
    // What one call of the library did.
    struct Step {
        std::size_t consumed = 0;
        std::size_t produced = 0;
        const char* failure = nullptr;
    };

    static constexpr std::size_t stepBytes = std::size_t{256} << 10;

    Step stepZstd(Bytes packed, std::span<char> room)
    {
        ZSTD_inBuffer in{packed.data(), packed.size(), 0};
        ZSTD_outBuffer out{room.data(), room.size(), 0};
        const std::size_t result = ZSTD_decompressStream(zstd, &out, &in);
        if (in.pos != 0 || out.pos != 0)
            ended = result == 0;
        return {in.pos, out.pos, ZSTD_isError(result) ? ZSTD_getErrorName(result) : nullptr};
    }

    Step stepZlib(Bytes packed, std::span<char> room)
    {
        const auto offered = static_cast<uInt>(std::min(packed.size(), stepBytes));
        zlib.next_in = reinterpret_cast<const Bytef*>(packed.data());
        zlib.avail_in = offered;
        zlib.next_out = reinterpret_cast<Bytef*>(room.data());
        zlib.avail_out = static_cast<uInt>(room.size());
        const int result = inflate(&zlib, Z_NO_FLUSH);
        ended = result == Z_STREAM_END;
        const bool failed = result != Z_OK && result != Z_BUF_ERROR && !ended;
        return {offered - zlib.avail_in, room.size() - zlib.avail_out, failed ? zError(result) : nullptr};
    }

    // The ratio is checked as the stream goes, so that a bomb is refused at its start whatever its length.
    void count(const Step& step)
    {
        consumed += step.consumed;
        produced += step.produced;
        const std::uint64_t limit = std::min(maxOutput, unpackLimit(consumed));
        if (produced > limit) {
            throw Error(inputName,
                        fmt::format("{} compressed bytes unpack to more than {}, which is past the limit for "
                                    "decompression",
                                    consumed, limit),
                        "If it really is a recording, unpack it yourself and open the result");
        }
    }

    Codec codec = Codec::Zlib;
    std::string inputName;
    std::uint64_t maxOutput = 0;
    std::uint64_t consumed = 0;
    std::uint64_t produced = 0;
    bool ended = false;
    std::unique_ptr<char[]> ownRoom = std::make_unique_for_overwrite<char[]>(stepBytes);
    ZSTD_DStream* zstd = nullptr;
    z_stream zlib{};
};

Decompressor::Decompressor(Codec codec, std::string inputName, std::uint64_t maxOutput)
    : state_(std::make_unique<State>())
{
    state_->codec = codec;
    state_->inputName = std::move(inputName);
    state_->maxOutput = maxOutput;
    if (codec == Codec::Zstd) {
        state_->zstd = ZSTD_createDStream();
        if (!state_->zstd)
            throw std::bad_alloc();
    } else if (inflateInit2(&state_->zlib, codec == Codec::Gzip ? MAX_WBITS + 16 : MAX_WBITS) != Z_OK) {
        throw std::bad_alloc();
    }
}

Decompressor::~Decompressor()
{
    if (state_->codec == Codec::Zstd)
        ZSTD_freeDStream(state_->zstd);
    else
        inflateEnd(&state_->zlib);
}

bool Decompressor::step(Bytes& packed, std::span<char>& room)
{
    State& state = *state_;
    if (state.ended && state.codec != Codec::Zstd) {
        if (state.codec == Codec::Zlib || !packed.starts_with('\x1f'))
            return false;
        inflateReset(&state.zlib);
    }
    const std::span<char> offered = room.first(std::min(room.size(), State::stepBytes));
    const State::Step done =
        state.codec == Codec::Zstd ? state.stepZstd(packed, offered) : state.stepZlib(packed, offered);
    state.count(done);
    packed.remove_prefix(done.consumed);
    room = room.subspan(done.produced);
    if (done.failure)
        throw Malformed(fmt::format("the compressed data is damaged ({})", done.failure));
    return !packed.empty() || done.produced == offered.size();
}

std::size_t Decompressor::feed(Bytes packed, const std::function<void(Bytes)>& sink)
{
    char* const start = state_->ownRoom.get();
    for (bool hasMore = true; hasMore;) {
        std::span<char> room(start, State::stepBytes);
        std::exception_ptr damage;
        try {
            hasMore = step(packed, room);
        } catch (const Malformed&) {
            damage = std::current_exception();
        }
        if (room.data() != start)
            sink({start, room.data()});
        if (damage)
            std::rethrow_exception(damage);
    }
    return packed.size();
}

bool Decompressor::ended() const
{
    return state_->ended;
}

std::string decompress(Codec codec, Bytes packed, const std::string& inputName, std::uint64_t maxOutput)
{
    std::string plain;
    Decompressor decompressor(codec, inputName, maxOutput);
    decompressor.feed(packed, [&](Bytes piece) { plain += piece; });
    if (!decompressor.ended())
        throw Malformed("the compressed data is cut short");
    return plain;
}

}  // namespace tracelane
