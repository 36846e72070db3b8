#include "core/view/row_set.h"

#include <algorithm>

namespace tracelane {
namespace {

constexpr std::size_t wordsPerRankBlock = 16;

std::size_t bitCount(std::uint64_t word)
{
    return static_cast<std::size_t>(std::popcount(word));
}

template <typename Combine>
RowSet combineWords(const RowSet& left, const RowSet& right, std::size_t first, std::size_t last, Combine combine)
{
    RowSet::Words words((last + 63) / 64);
    for (std::size_t index = first / 64; index < words.size(); ++index)
        words[index] = combine(left.word(index), right.word(index));
    return RowSet(std::move(words));
}

}  // namespace

RowSet::RowSet(Words words)
{
    auto bits = std::make_shared<Bits>();
    bits->rowsBeforeBlock.reserve(words.size() / wordsPerRankBlock + 1);
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (index % wordsPerRankBlock == 0)
            bits->rowsBeforeBlock.push_back(static_cast<Row>(size_));
        if (words[index] == 0)
            continue;
        if (size_ == 0)
            first_ = index * 64 + static_cast<std::size_t>(std::countr_zero(words[index]));
        last_ = index * 64 + 64 - static_cast<std::size_t>(std::countl_zero(words[index]));
        size_ += bitCount(words[index]);
    }
    if (size_ != last_ - first_) {
        bits->words = std::move(words);
        bits_ = std::move(bits);
    }
}

RowSet RowSet::range(std::size_t first, std::size_t last)
{
    RowSet set;
    if (first < last) {
        set.first_ = first;
        set.last_ = last;
        set.size_ = last - first;
    }
    return set;
}

RowSet RowSet::of(std::span<const Row> rows)
{
    if (rows.size() <= 1)
        return rows.empty() ? RowSet() : range(rows[0], std::size_t{rows[0]} + 1);
    Words words(*std::ranges::max_element(rows) / 64 + 1);
    for (const Row row : rows)
        words[row / 64] |= std::uint64_t{1} << (row % 64);
    return RowSet(std::move(words));
}

Row RowSet::at(std::size_t position) const
{
    if (!bits_)
        return static_cast<Row>(first_ + position);
    const auto& before = bits_->rowsBeforeBlock;
    const auto block = static_cast<std::size_t>(std::ranges::upper_bound(before, position) - before.begin()) - 1;
    position -= before[block];
    std::size_t index = block * wordsPerRankBlock;
    for (; position >= bitCount(bits_->words[index]); ++index)
        position -= bitCount(bits_->words[index]);
    std::uint64_t rest = bits_->words[index];
    for (; position > 0; --position)
        rest &= rest - 1;
    return static_cast<Row>(index * 64 + static_cast<std::size_t>(std::countr_zero(rest)));
}

std::size_t RowSet::rank(Row row) const
{
    if (row >= last_)
        return size_;
    if (!bits_)
        return row > first_ ? row - first_ : 0;
    const std::size_t block = row / 64 / wordsPerRankBlock;
    std::size_t count = bits_->rowsBeforeBlock[block];
    for (std::size_t index = block * wordsPerRankBlock; index <= row / 64; ++index)
        count += bitCount(bits_->words[index] & bitsBelow(row, index));
    return count;
}

std::optional<Row> RowSet::next(Row from) const
{
    const std::size_t position = rank(from);
    return position < size_ ? std::optional(at(position)) : std::nullopt;
}

std::optional<Row> RowSet::previous(Row from) const
{
    if (contains(from))
        return from;
    const std::size_t position = rank(from);
    return position > 0 ? std::optional(at(position - 1)) : std::nullopt;
}

RowSet RowSet::operator&(const RowSet& other) const
{
    const std::size_t first = std::max(first_, other.first_);
    const std::size_t last = std::min(last_, other.last_);
    if (first >= last || (!bits_ && !other.bits_))
        return range(first, last);
    if (!other.bits_ && first == first_ && last == last_)
        return *this;
    if (!bits_ && first == other.first_ && last == other.last_)
        return other;
    return combineWords(*this, other, first, last, [](std::uint64_t a, std::uint64_t b) { return a & b; });
}

RowSet RowSet::operator|(const RowSet& other) const
{
    if (empty() || other.empty())
        return empty() ? other : *this;
    const std::size_t first = std::min(first_, other.first_);
    const std::size_t last = std::max(last_, other.last_);
    if (!bits_ && !other.bits_ && last - first <= size_ + other.size_)
        return range(first, last);
    return combineWords(*this, other, first, last, [](std::uint64_t a, std::uint64_t b) { return a | b; });
}

RowSet RowSet::operator-(const RowSet& other) const
{
    if (other.last_ <= first_ || other.first_ >= last_)
        return *this;
    return combineWords(*this, other, first_, last_, [](std::uint64_t a, std::uint64_t b) { return a & ~b; });
}

bool RowSet::operator==(const RowSet& other) const
{
    if (size_ != other.size_ || first_ != other.first_ || last_ != other.last_)
        return false;
    for (std::size_t index = first_ / 64; bits_ != other.bits_ && index * 64 < last_; ++index) {
        if (word(index) != other.word(index))
            return false;
    }
    return true;
}

}  // namespace tracelane
