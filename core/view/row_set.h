#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace tracelane {

using Row = std::uint32_t;
inline constexpr Row noRow = UINT32_MAX;

// An immutable subset of a table's rows: a bit a row, or nothing at all for an unbroken range. Cheap to copy.
class RowSet {
public:
    using Words = std::vector<std::uint64_t>;  // Row r is bit r % 64 of word r / 64.

    RowSet() = default;
    explicit RowSet(Words words);
    [[nodiscard]] static RowSet range(std::size_t first, std::size_t last);  // [first, last)
    [[nodiscard]] static RowSet all(std::size_t count) { return range(0, count); }
    [[nodiscard]] static RowSet of(std::span<const Row> rows);  // In any order.

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool contains(Row row) const { return (word(row / 64) >> (row % 64) & 1) != 0; }

    [[nodiscard]] Row at(std::size_t position) const;           // The position-th row, in ascending order.
    [[nodiscard]] std::size_t rank(Row row) const;              // How many rows are below this one.
    [[nodiscard]] std::optional<Row> next(Row from) const;      // The first at or after.
    [[nodiscard]] std::optional<Row> previous(Row from) const;  // The last at or before.

    [[nodiscard]] RowSet operator&(const RowSet& other) const;
    [[nodiscard]] RowSet operator|(const RowSet& other) const;
    [[nodiscard]] RowSet operator-(const RowSet& other) const;
    [[nodiscard]] bool operator==(const RowSet& other) const;

    // Every row lies in [lowerBound, upperBound).
    [[nodiscard]] std::size_t lowerBound() const { return first_; }
    [[nodiscard]] std::size_t upperBound() const { return last_; }

    // Rows 64 * index and on, for any index.
    [[nodiscard]] std::uint64_t word(std::size_t index) const
    {
        if (bits_)
            return index < bits_->words.size() ? bits_->words[index] : 0;
        return bitsBelow(last_, index) & ~bitsBelow(first_, index);
    }

    // Calls visit(Row) in ascending order for the rows in [first, last).
    template <typename Visit>
    void forEach(Visit visit, std::size_t first = 0, std::size_t last = SIZE_MAX) const
    {
        first = std::max(first, first_);
        last = std::min(last, last_);
        for (std::size_t index = first / 64; index * 64 < last; ++index) {
            for (auto bits = word(index) & bitsBelow(last, index) & ~bitsBelow(first, index); bits; bits &= bits - 1)
                visit(static_cast<Row>(index * 64 + static_cast<std::size_t>(std::countr_zero(bits))));
        }
    }

private:
    struct Bits {
        Words words;
        std::vector<Row> rowsBeforeBlock;
    };

    [[nodiscard]] static std::uint64_t bitsBelow(std::size_t row, std::size_t index)
    {
        if (row <= index * 64)
            return 0;
        return row - index * 64 >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << (row % 64)) - 1;
    }

    std::shared_ptr<const Bits> bits_;
    std::size_t first_ = 0;
    std::size_t last_ = 0;
    std::size_t size_ = 0;
};

}  // namespace tracelane
