#pragma once

#include "core/io/big_vector.h"
#include "core/view/row_set.h"

namespace tracelane {

// Ascending rows with constant-time access by position. It takes no memory while they are 0, 1, 2 and so on.
class RowList {
public:
    void add(Row row)
    {
        if (rest_.empty() && row == unbroken_)
            ++unbroken_;
        else
            rest_.push_back(row);
    }

    void shrink() { rest_.shrink_to_fit(); }

    [[nodiscard]] std::size_t size() const { return unbroken_ + rest_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] Row operator[](std::size_t position) const
    {
        return position < unbroken_ ? static_cast<Row>(position) : rest_[position - unbroken_];
    }

private:
    std::size_t unbroken_ = 0;
    BigVector<Row> rest_;
};

}  // namespace tracelane
