#pragma once

#include "core/view/column_reader.h"

#include <memory_resource>

namespace tracelane {

// The cells of a column that outlives what it was read from.
class StoredCells {
public:
    void add(const ValueView& cell)
    {
        // Names often repeat from one row to the next.
        if (!cell.isText() || (!cells_.empty() && cells_.back() == cell)) {
            cells_.push_back(cell.isText() ? cells_.back() : cell);
            return;
        }
        auto* const copy = static_cast<char*>(text_.allocate(cell.text().size() + 1, 1));
        cells_.emplace_back(std::string_view(copy, cell.text().copy(copy, cell.text().size())));
    }

    [[nodiscard]] std::span<const ValueView> cells() const { return cells_; }

    [[nodiscard]] static ColumnReader reader(std::shared_ptr<const StoredCells> stored)
    {
        return [stored = std::move(stored)](Row row) { return Value(stored->cells_[row]); };
    }

private:
    std::vector<ValueView> cells_;
    std::pmr::monotonic_buffer_resource text_;
};

}  // namespace tracelane
