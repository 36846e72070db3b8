#pragma once

#include "core/base/bytes.h"

#include <array>

namespace tracelane {

inline constexpr std::size_t packedFieldLimit = 128;

// Some of a layout's fields, by index. Unlike a std::bitset, it can list them without asking for each.
class FieldMask {
public:
    // It writes both words, since the processor would stall at a copy of the mask that follows a write of one.
    void set(std::size_t field) { words_ |= std::bit_cast<Words>(singleFields[field]); }
    [[nodiscard]] bool has(std::size_t field) const { return (words_[field / 64] >> field % 64 & 1) != 0; }
    [[nodiscard]] int count() const { return std::popcount(words_[0]) + std::popcount(words_[1]); }

    void operator|=(const FieldMask& other) { words_ |= other.words_; }

    [[nodiscard]] FieldMask operator&(FieldMask other) const
    {
        other.words_ &= words_;
        return other;
    }

    // Lowest first.
    template <typename Visit>
    [[gnu::always_inline]] void forEach(Visit visit) const
    {
        for (std::uint64_t bits = words_[0]; bits != 0; bits &= bits - 1)
            visit(static_cast<unsigned>(std::countr_zero(bits)));
        for (std::uint64_t bits = words_[1]; bits != 0; bits &= bits - 1) [[unlikely]]
            visit(64 + static_cast<unsigned>(std::countr_zero(bits)));
    }

private:
    using Words [[gnu::vector_size(packedFieldLimit / 8)]] = std::uint64_t;

    static constexpr auto singleFields = [] {
        std::array<std::array<std::uint64_t, 2>, packedFieldLimit> masks{};
        for (std::size_t field = 0; field < packedFieldLimit; ++field)
            masks[field][field / 64] = std::uint64_t{1} << field % 64;
        return masks;
    }();

    Words words_{};
};

// A field of a PayloadLayout.
struct PackedSlot {
    std::uint8_t index = 0;       // Among the layout's fields, and its presence bit.
    std::uint8_t numberSize = 0;  // 0 if it holds no number.
};

struct PackedValue {
    std::uint64_t number = 0;
    Bytes bytes;
};

// The values of one event. Its payload takes of each what the field holds: the number, the bytes, or both.
class PackedValues {
public:
    void set(PackedSlot slot, std::uint64_t number, Bytes bytes = {})
    {
        values_[slot.index] = {number, bytes};
        present.set(slot.index);
    }

    void clear() { present = {}; }

    [[nodiscard]] const PackedValue& operator[](std::size_t field) const { return values_[field]; }

    [[nodiscard]] const PackedValue* find(PackedSlot slot) const
    {
        return present.has(slot.index) ? &values_[slot.index] : nullptr;
    }

    FieldMask present;

private:
    std::array<PackedValue, packedFieldLimit> values_;
};

}  // namespace tracelane
