#pragma once

#include "core/view/column_reader.h"

#include <algorithm>

namespace tracelane {

// Cuts a set of rows into pieces of work for parallelFor. No two pieces share a word of a RowSet.
class RowChunks {
public:
    explicit RowChunks(const RowSet& rows, std::size_t wordsEach = 1024)
        : rows_(rows), width_(wordsEach * 64), origin_(rows.lowerBound() / 64 * 64)
    {
    }

    [[nodiscard]] std::size_t size() const
    {
        return rows_.empty() ? 0 : (rows_.upperBound() - origin_ + width_ - 1) / width_;
    }

    // The piece's rows lie in [first, last).
    [[nodiscard]] Row first(std::size_t chunk) const { return static_cast<Row>(origin_ + chunk * width_); }
    [[nodiscard]] Row last(std::size_t chunk) const
    {
        return static_cast<Row>(std::min(origin_ + (chunk + 1) * width_, rows_.upperBound()));
    }

    template <typename Visit>
    void forEach(std::size_t chunk, Visit visit) const
    {
        rows_.forEach(visit, first(chunk), last(chunk));
    }

    // Calls visit(Row, ValueView), reading the column a batch at a time.
    template <typename Visit>
    void forEachCell(std::size_t chunk, const ColumnReader& column, Visit visit) const
    {
        std::vector<Row> rows;
        forEach(chunk, [&](Row row) { rows.push_back(row); });
        column.forEach(rows, [&](std::size_t at, const ValueView& cell) { visit(rows[at], cell); });
    }

private:
    RowSet rows_;
    std::size_t width_;
    std::size_t origin_;
};

// Collects rows for a RowSet. Threads may add at once if each keeps to its own piece of a RowChunks.
class MatchCollector {
public:
    explicit MatchCollector(const RowSet& among) : words_((among.upperBound() + 63) / 64) {}

    void addIf(Row row, bool wanted) { words_[row / 64] |= std::uint64_t{wanted} << (row % 64); }
    [[nodiscard]] RowSet finish() { return RowSet(std::move(words_)); }

private:
    RowSet::Words words_;
};

}  // namespace tracelane
