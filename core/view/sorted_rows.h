#pragma once

#include "core/base/big_vector.h"
#include "core/view/row_set.h"

namespace tracelane {

// Ascending rows with quick access by position. They take two bytes each, and none while they are 0, 1, 2 and so on.
class SortedRows {
public:
    void reserve(std::size_t count) { lowHalves_.reserve(count); }

    [[gnu::always_inline]] void add(Row row)
    {
        const auto at = static_cast<std::uint32_t>(lowHalves_.size());
        if (at == 0 && row == unbroken_) {
            ++unbroken_;
            return;
        }
        if (highHalves_.empty() || highHalves_.back().bits != (row & highMask)) {
            if (!highHalves_.empty())
                highHalves_.back().end = at;
            highHalves_.push_back({row & highMask, UINT32_MAX});
        }
        if (at % positionsPerHint == 0)
            hints_.push_back(static_cast<std::uint16_t>(highHalves_.size() - 1));
        lowHalves_.push_back(static_cast<std::uint16_t>(row));
    }

    void shrink() { lowHalves_.shrink_to_fit(); }

    [[nodiscard]] std::size_t size() const { return unbroken_ + lowHalves_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] Row operator[](std::size_t position) const
    {
        if (position < unbroken_)
            return static_cast<Row>(position);
        const std::size_t at = position - unbroken_;
        const HighHalf* high = &highHalves_[hints_[at / positionsPerHint]];
        while (high->end <= at)
            ++high;
        return high->bits | lowHalves_[at];
    }

    void serialize(auto& archive) { archive(unbroken_, lowHalves_, highHalves_, hints_); }

private:
    static constexpr Row highMask = 0xffff'0000;
    static constexpr std::size_t positionsPerHint = 64;

    // What the low halves before `end`, back to the previous one's, have in common.
    struct HighHalf {
        Row bits;
        std::uint32_t end;
    };

    std::size_t unbroken_ = 0;
    BigVector<std::uint16_t> lowHalves_;
    BigVector<HighHalf> highHalves_;
    BigVector<std::uint16_t> hints_;  // Into highHalves_.
};

}  // namespace tracelane
