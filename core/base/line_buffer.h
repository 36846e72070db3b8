#pragma once

#include "core/base/bytes.h"

#include <array>
#include <string>

namespace tracelane {

// Text that is written again and again. A short one is copied as a block of fixed size, which needs no call.
class Snippet {
public:
    static constexpr std::size_t blockSize = 32;

    Snippet() : Snippet(std::string()) {}
    explicit Snippet(std::string text) : padded_(std::move(text)) { padded_.append(blockSize, '\0'); }

    [[nodiscard]] Bytes text() const { return {padded_.data(), padded_.size() - blockSize}; }

private:
    std::string padded_;
};

// Gathers the small pieces of a line on the stack, since appending each to a string costs more than making it.
class LineBuffer {
    static constexpr std::size_t capacity = 1024;

public:
    // Apart from the buffer, or the compiler would have to assume that each byte written changes the position.
    using Block = std::array<char, capacity>;

    LineBuffer(std::string& out, Block& block) : out_(out), bytes_(block.data()) {}
    LineBuffer(const LineBuffer&) = delete;
    LineBuffer& operator=(const LineBuffer&) = delete;

    // Brings the string up to date. Needed at the end, and before anything else is appended to it.
    std::string& flush()
    {
        out_.append(bytes_, used_);
        used_ = 0;
        return out_;
    }

    [[nodiscard]] std::size_t size() const { return out_.size() + used_; }

    [[gnu::always_inline]] void put(char byte)
    {
        *room(1) = byte;
        ++used_;
    }

    void put(Bytes text)
    {
        if (text.size() > capacity) {
            flush() += text;
        } else if (!text.empty()) {
            std::memcpy(room(text.size()), text.data(), text.size());
            used_ += text.size();
        }
    }

    [[gnu::always_inline]] void put(const Snippet& snippet)
    {
        const Bytes text = snippet.text();
        if (text.size() > Snippet::blockSize)
            return put(text);
        std::memcpy(room(Snippet::blockSize), text.data(), Snippet::blockSize);
        used_ += text.size();
    }

    // With leading zeros up to `leastDigits`, which is 1 to 8.
    void putDecimal(std::uint64_t value, int leastDigits = 1)
    {
        constexpr std::uint64_t eightDigits = 100'000'000;
        if (value < 10 && leastDigits == 1)
            return put(static_cast<char>('0' + value));
        if (value >= eightDigits) {
            if (value >= eightDigits * eightDigits)
                putDigits(decimalDigits(value / eightDigits / eightDigits), 1);
            putDigits(decimalDigits(value / eightDigits % eightDigits), value >= eightDigits * eightDigits ? 8 : 1);
            return putDigits(decimalDigits(value % eightDigits), 8);
        }
        putDigits(decimalDigits(value), leastDigits);
    }

    void putInteger(std::int64_t bits, bool isSigned)
    {
        const bool isNegative = isSigned && bits < 0;
        if (isNegative)
            put('-');
        putDecimal(isNegative ? 0 - static_cast<std::uint64_t>(bits) : static_cast<std::uint64_t>(bits));
    }

    void putHex(std::uint64_t value)
    {
        const std::size_t count = (static_cast<std::size_t>(std::bit_width(value | 1)) + 3) / 4;
        char* const start = room(count);
        for (std::size_t at = count; at-- > 0; value >>= 4)
            start[at] = hexDigits[value & 15];
        used_ += count;
    }

    // "28 00 ff".
    void putSpacedHex(Bytes bytes)
    {
        for (std::size_t first = 0; first < bytes.size(); first += capacity / 3) {
            const Bytes part(bytes.data() + first, std::min(bytes.size() - first, capacity / 3));
            char* pair = room(3 * part.size());
            used_ += 3 * part.size();
            for (const char byte : part) {
                pair[0] = hexDigits[static_cast<unsigned char>(byte) >> 4];
                pair[1] = hexDigits[byte & 15];
                pair[2] = ' ';
                pair += 3;
            }
        }
        used_ -= bytes.empty() ? 0 : 1;
    }

private:
    static constexpr std::string_view hexDigits = "0123456789abcdef";

    // The eight digits of a number below 10^8, a byte each with the first lowest. It splits into fours, twos and ones
    // side by side, dividing by multiplication, so that no branch depends on the number's length.
    [[gnu::always_inline]] static std::uint64_t decimalDigits(std::uint64_t value)
    {
        const std::uint64_t fours = value / 10'000 | value % 10'000 << 32;
        const std::uint64_t hundreds = fours * 10'486 >> 20 & 0x7f'0000'007f;
        const std::uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
        const std::uint64_t tens = twos * 103 >> 10 & 0x000f'000f'000f'000f;
        return tens | (twos - tens * 10) << 8;
    }

    [[gnu::always_inline]] void putDigits(std::uint64_t digits, int leastDigits)
    {
        const int zeros = std::countr_zero(digits | std::uint64_t{1} << (64 - 8 * leastDigits)) / 8;
        const std::uint64_t text = (digits + 0x3030'3030'3030'3030) >> (8 * zeros);
        std::memcpy(room(8), &text, 8);
        used_ += static_cast<std::size_t>(8 - zeros);
    }

    [[gnu::always_inline]] char* room(std::size_t size)
    {
        if (used_ + size > capacity) [[unlikely]]
            flush();
        return bytes_ + used_;
    }

    std::string& out_;
    char* bytes_;
    std::size_t used_ = 0;
};

}  // namespace tracelane
