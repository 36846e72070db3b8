#pragma once

#include "core/document/presentation.h"

namespace tracelane::ui {

// Rows of one table in the order shown. Cheap to copy, and keeps what it refers to alive.
struct RowList {
    struct Order {
        Column column;
        bool descending = false;
        BigVector<Row> rows;
    };

    PresentationPtr presentation;
    TablePtr table;
    RowSet rows;
    std::shared_ptr<const Order> order;  // Null for the table's own order.

    [[nodiscard]] std::size_t size() const { return rows.size(); }
    [[nodiscard]] Row at(std::size_t position) const { return order ? order->rows[position] : rows.at(position); }

    // Where a row is, or would be if it were listed.
    [[nodiscard]] std::size_t placeOf(Row row) const;

    // The first position that starts at or after a time; none unless the rows are in order of time.
    [[nodiscard]] std::optional<std::size_t> placeOfTime(TimeNs time) const;

    [[nodiscard]] RowSet between(std::size_t first, std::size_t last) const;  // Positions, both included.

    // The nearest position after `from` (or before it) whose row passes, going round the ends. From none, the first.
    [[nodiscard]] std::optional<std::size_t> find(std::optional<std::size_t> from, bool forward,
                                                  const std::function<bool(Row)>& passes, const Job& job) const;

    void sortBy(const Column& column, bool descending, const Job& job);
};

}  // namespace tracelane::ui
