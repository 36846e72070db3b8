#pragma once

#include "core/view/table.h"

namespace tracelane {

// What a query asks of one use of one table. Columns are given by their place.
struct ScanPlan {
    // Bounds include their ends. SQLite tests each row again, so a row too many does no harm.
    struct Constraint {
        enum class Kind : std::uint8_t { Equal, AtLeast, AtMost };

        std::size_t column = 0;
        Kind kind = Kind::Equal;
        bool varies = false;  // Its operand may differ from one scan to the next, as in a join.
    };

    struct SortTerm {
        std::size_t column = 0;
        bool descending = false;
    };

    std::vector<Constraint> constraints;
    std::vector<SortTerm> order;

    // For the constraints that vary, an index is sorted by the keys and then by `rangeColumn`. `reachColumn` has a
    // lower bound too: it is the end of a span, where `rangeColumn` is the start.
    std::vector<std::size_t> keys;
    std::optional<std::size_t> rangeColumn;
    std::optional<std::size_t> reachColumn;

    // Chooses the index once the constraints are there, and takes on the order if it can. Returns whether it did.
    bool settle(const std::vector<SortTerm>& wantedOrder);

    [[nodiscard]] bool varies() const { return !keys.empty() || rangeColumn; }
    [[nodiscard]] double estimateRows(double tableRows) const;
};

// Rows in the order in which they are wanted.
struct RowList {
    std::shared_ptr<const BigVector<Row>> rows;  // Null where a row is its position.
    std::size_t first = 0;
    std::size_t last = 0;
    bool isReversed = false;

    [[nodiscard]] std::size_t size() const { return last - first; }
    [[nodiscard]] Row operator[](std::size_t at) const
    {
        const std::size_t position = isReversed ? last - 1 - at : first + at;
        return rows ? (*rows)[position] : static_cast<Row>(position);
    }
};

// Answers one plan over one table: by reading its columns at first, and through an index once it is asked often.
class RowFinder {
public:
    RowFinder(Table table, ScanPlan plan) : table_(std::move(table)), plan_(std::move(plan)) {}

    [[nodiscard]] const Table& table() const { return table_; }

    // An operand for each constraint.
    [[nodiscard]] RowList find(std::span<const ValueView> operands, const Job& job);

private:
    [[nodiscard]] RowList scan(std::span<const ValueView> operands, bool skipsVarying, const Job& job) const;
    [[nodiscard]] RowList sorted(RowList list, std::span<const ScanPlan::SortTerm> order, const Job& job) const;
    void narrow(RowList& list, std::size_t column, std::span<const ValueView> operands) const;
    [[nodiscard]] bool isTimeOrder(std::size_t column) const;
    [[nodiscard]] bool suitsIndex(std::span<const ValueView> operands) const;
    void buildIndex(std::span<const ValueView> operands, const Job& job);
    [[nodiscard]] RowList reaching(const RowList& list, double bound) const;

    Table table_;
    ScanPlan plan_;
    std::size_t scans_ = 0;
    std::optional<RowList> index_;  // For a plan that does not vary, the answer itself.
    BigVector<double> furthest_;    // A binary tree over the index: the greatest reach below each node.
};

}  // namespace tracelane
