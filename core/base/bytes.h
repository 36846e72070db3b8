#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace tracelane {

// Bytes and trace text are the same thing in core: no encoding is promised.
using Bytes = std::string_view;

enum class ByteOrder : std::uint8_t { Little, Big };

static_assert(std::endian::native == std::endian::little, "Tracelane reads both byte orders but runs on little-endian");

template <std::integral T>
[[nodiscard]] constexpr T swapBytes(T value)
{
    if constexpr (sizeof(T) == 2)
        return static_cast<T>(__builtin_bswap16(static_cast<std::uint16_t>(value)));
    else if constexpr (sizeof(T) == 4)
        return static_cast<T>(__builtin_bswap32(static_cast<std::uint32_t>(value)));
    else if constexpr (sizeof(T) == 8)
        return static_cast<T>(__builtin_bswap64(static_cast<std::uint64_t>(value)));
    else
        return value;
}

// For hot loops whose caller has checked the bounds. Everything else uses ByteReader.
template <std::integral T>
[[nodiscard]] inline T loadUnchecked(const char* at, ByteOrder order = ByteOrder::Little)
{
    T value;
    std::memcpy(&value, at, sizeof value);
    return order == ByteOrder::Little ? value : swapBytes(value);
}

[[nodiscard]] inline Bytes upToNul(Bytes bytes)
{
    return {bytes.data(), std::min(bytes.size(), bytes.find('\0'))};
}

// The bytes are not what their format promises. A reader turns this into a warning or an Error.
class Malformed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Sequential reads that throw Malformed rather than pass the end.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes, ByteOrder order = ByteOrder::Little) : bytes_(bytes), order_(order) {}

    [[nodiscard]] std::size_t position() const { return position_; }
    [[nodiscard]] std::size_t remaining() const { return bytes_.size() - position_; }
    [[nodiscard]] bool atEnd() const { return position_ == bytes_.size(); }
    [[nodiscard]] ByteOrder order() const { return order_; }
    void setOrder(ByteOrder order) { order_ = order; }

    // A second reader over the same bytes, standing at an absolute position.
    [[nodiscard]] ByteReader at(std::uint64_t position) const
    {
        ByteReader other(bytes_, order_);
        other.skip(position);
        return other;
    }

    Bytes take(std::uint64_t size)
    {
        if (size > remaining())
            failToTake(size);
        position_ += size;
        return {bytes_.data() + position_ - size, size};
    }

    void skip(std::uint64_t size) { take(size); }
    Bytes rest() { return take(remaining()); }

    template <std::integral T>
    T read()
    {
        return loadUnchecked<T>(take(sizeof(T)).data(), order_);
    }

    std::uint8_t u8() { return read<std::uint8_t>(); }
    std::uint16_t u16() { return read<std::uint16_t>(); }
    std::uint32_t u32() { return read<std::uint32_t>(); }
    std::uint64_t u64() { return read<std::uint64_t>(); }
    std::int32_t s32() { return read<std::int32_t>(); }

    Bytes sized32() { return take(u32()); }
    Bytes sized64() { return take(u64()); }
    Bytes nulTerminated();  // Consumes the NUL and leaves it out.

private:
    [[noreturn]] void failToTake(std::uint64_t size) const;

    Bytes bytes_;
    std::size_t position_ = 0;
    ByteOrder order_;
};

}  // namespace tracelane
