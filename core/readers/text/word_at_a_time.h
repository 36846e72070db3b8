#pragma once

#include "core/base/text_scan.h"

#include <array>

// Steps over text that look at eight bytes at once. The parts of a line are too short for wider vectors to pay.
namespace tracelane {

// What takes a Bytes here may look at so many bytes after its end, which must exist but can hold anything.
inline constexpr std::size_t textPadding = 16;

inline constexpr std::uint64_t eachByte = 0x0101010101010101;

// Eight characters as the values of digits, with the first in the lowest byte.
class DigitWord {
public:
    explicit DigitWord(const char* at) : values_(loadUnchecked<std::uint64_t>(at) ^ '0' * eachByte) {}

    [[nodiscard]] std::size_t leadingDigits() const
    {
        const std::uint64_t aboveNine = ((values_ + (0x80 - 10) * eachByte) | values_) & 0x80 * eachByte;
        return static_cast<std::size_t>(std::countr_zero(aboveNine)) / 8;
    }

    // Of the first 1 to 8, which must be digits. Each step joins neighbours: to 2 digits, to 4 and to 8.
    [[nodiscard]] std::uint64_t number(std::size_t digits) const
    {
        std::uint64_t parts = values_ << (64 - 8 * digits);
        parts = (parts * 10 + (parts >> 8)) & 0x00ff00ff00ff00ff;
        parts = (parts * 100 + (parts >> 16)) & 0x0000ffff0000ffff;
        return (parts * 10'000 + (parts >> 32)) & 0xffffffff;
    }

private:
    std::uint64_t values_;
};

// Text that is looked for in line after line.
class Literal {
public:
    explicit Literal(Bytes text = {}) : text_(text)
    {
        for (std::size_t at = 0; at < std::min(text.size(), textPadding); ++at) {
            words_[at / 8] |= std::uint64_t{static_cast<unsigned char>(text[at])} << at % 8 * 8;
            masks_[at / 8] |= std::uint64_t{0xff} << at % 8 * 8;
        }
    }

    [[nodiscard]] Bytes text() const { return text_; }

    [[nodiscard, gnu::always_inline]] bool starts(Bytes padded) const
    {
        const std::uint64_t differences = ((loadUnchecked<std::uint64_t>(padded.data()) ^ words_[0]) & masks_[0]) |
                                          ((loadUnchecked<std::uint64_t>(padded.data() + 8) ^ words_[1]) & masks_[1]);
        return differences == 0 && text_.size() <= padded.size() &&
               (text_.size() <= textPadding || padded.starts_with(text_));
    }

    // As find. It must not be empty.
    [[nodiscard, gnu::always_inline]] std::size_t findIn(Bytes padded) const
    {
        const std::uint64_t firsts = (words_[0] & 0xff) * eachByte;
        for (std::size_t at = 0; at < padded.size();) {
            const std::uint64_t word = loadUnchecked<std::uint64_t>(padded.data() + at) ^ firsts;
            const std::uint64_t zeros = (word - eachByte) & ~word & 0x80 * eachByte;  // Only the lowest is sure.
            if (zeros == 0) {
                at += 8;
                continue;
            }
            at += static_cast<std::size_t>(std::countr_zero(zeros)) / 8;
            if (at < padded.size() && starts({padded.data() + at, padded.size() - at}))
                return at;
            ++at;
        }
        return Bytes::npos;
    }

private:
    Bytes text_;
    std::array<std::uint64_t, 2> words_{};
    std::array<std::uint64_t, 2> masks_{};
};

}  // namespace tracelane
