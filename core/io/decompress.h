#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace tracelane {

enum class Codec { Zlib, Gzip, Zstd };

// The most that packedBytes of input may unpack to.
[[nodiscard]] std::uint64_t unpackLimit(std::uint64_t packedBytes);
[[nodiscard]] Error unpacksToTooMuch(std::string inputName);

// One compressed stream, fed in pieces. Gzip members and zstd frames may follow each other; zlib stops at its end.
class Decompressor {
public:
    // Throws Error, naming the input, once the output passes maxOutput.
    Decompressor(Codec codec, std::string inputName, std::uint64_t maxOutput);
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    ~Decompressor();

    // Hands all the output that these bytes allow to the sink, then throws Malformed if they are damaged.
    // Returns how many of them lie after the stream's end.
    std::size_t feed(Bytes packed, const std::function<void(Bytes)>& sink);

    // Unpacks from the front of `packed` into the front of `room`, and shortens both, even if it then throws Malformed.
    // Returns whether more output may come of these bytes.
    bool step(Bytes& packed, std::span<char>& room);

    [[nodiscard]] bool ended() const;  // False for a stream that is cut short.

private:
    struct State;
    std::unique_ptr<State> state_;
};

// A whole small stream. Throws Malformed if it is damaged or cut, and Error past maxOutput.
[[nodiscard]] std::string decompress(Codec codec, Bytes packed, const std::string& inputName, std::uint64_t maxOutput);

}  // namespace tracelane
