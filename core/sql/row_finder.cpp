#include "core/sql/row_finder.h"

#include "core/query/arrange.h"
#include "core/query/row_chunks.h"
#include "core/sql/schema.h"

#include <algorithm>
#include <cmath>

namespace tracelane {
namespace {

using Bound = ScanPlan::Constraint::Kind;

// SQLite has no unsigned integers, so the upper half of their range is negative there.
ValueView asInSql(const ValueView& cell)
{
    return cell.isUnsigned() ? ValueView(cell.integer()) : cell;
}

// Whether text equals a number is for SQLite's rules to say.
bool mayPass(const ValueView& cell, Bound bound, const ValueView& operand)
{
    if (cell.isNull() || cell.isText() != operand.isText())
        return !cell.isNull();
    const std::weak_ordering order =
        cell.isInteger() && operand.isInteger() ? cell.integer() <=> operand.integer() : asInSql(cell) <=> operand;
    return order == 0 || bound == (order < 0 ? Bound::AtMost : Bound::AtLeast);
}

RowList listOf(BigVector<Row> rows)
{
    const std::size_t count = rows.size();
    return {std::make_shared<const BigVector<Row>>(std::move(rows)), 0, count};
}

}  // namespace

bool ScanPlan::settle(const std::vector<SortTerm>& wantedOrder)
{
    std::set<std::size_t> withLower;
    std::set<std::size_t> withUpper;
    for (const Constraint& constraint : constraints) {
        if (constraint.varies && constraint.kind == Bound::Equal)
            keys.push_back(constraint.column);
        else if (constraint.varies)
            (constraint.kind == Bound::AtLeast ? withLower : withUpper).insert(constraint.column);
    }
    if (const auto both = std::ranges::find_first_of(withUpper, withLower); both != withUpper.end()) {
        rangeColumn = *both;
    } else if (!withUpper.empty()) {
        rangeColumn = *withUpper.begin();
        reachColumn = withLower.empty() ? std::nullopt : std::optional(*withLower.begin());
    } else if (!withLower.empty()) {
        rangeColumn = *withLower.begin();
    }

    // An index has one order to give, which makes "the latest row before this time" a single look-up.
    if (varies()) {
        if (wantedOrder.size() != 1 || reachColumn || (rangeColumn && rangeColumn != wantedOrder[0].column))
            return false;
        rangeColumn = wantedOrder[0].column;
    }
    order = wantedOrder;
    return true;
}

double ScanPlan::estimateRows(double tableRows) const
{
    double rows = tableRows;
    std::size_t varyingBounds = 0;
    for (const Constraint& constraint : constraints) {
        const bool isKey = constraint.kind == Bound::Equal;
        rows = isKey && constraint.varies ? std::sqrt(rows) / 2 : rows / (isKey ? 10 : 3);
        varyingBounds += constraint.varies && !isKey ? 1 : 0;
    }
    return std::max(1.0, varyingBounds >= 2 ? std::min(rows, 8.0) : rows);
}

RowList RowFinder::find(std::span<const ValueView> operands, const Job& job)
{
    constexpr std::size_t scansThatAnIndexCosts = 4;
    if (std::ranges::any_of(operands, &ValueView::isNull))
        return {};
    if (!plan_.varies()) {
        if (!index_)
            index_ = sorted(scan(operands, false, job), plan_.order, job);
        return *index_;
    }
    if (++scans_ == scansThatAnIndexCosts)
        buildIndex(operands, job);
    if (!index_ || !suitsIndex(operands))
        return sorted(scan(operands, false, job), plan_.order, job);

    RowList found = *index_;
    for (const std::size_t key : plan_.keys)
        narrow(found, key, operands);
    if (plan_.rangeColumn)
        narrow(found, *plan_.rangeColumn, operands);
    found.isReversed = !plan_.order.empty() && plan_.order[0].descending;
    for (std::size_t at = 0; at < operands.size(); ++at) {
        const ScanPlan::Constraint& constraint = plan_.constraints[at];
        if (constraint.column == plan_.reachColumn && constraint.kind == Bound::AtLeast && constraint.varies)
            return reaching(found, operands[at].real());
    }
    return found;
}

bool RowFinder::isTimeOrder(std::size_t column) const
{
    return table_.sortedByStart && table_.columns[column].name == "ts";
}

// With `skipsVarying`, those constraints rule out only the rows that are null.
RowList RowFinder::scan(std::span<const ValueView> operands, bool skipsVarying, const Job& job) const
{
    RowList stretch{nullptr, 0, table_.rowCount};
    std::vector<std::size_t> toTest;
    for (std::size_t at = 0; at < operands.size(); ++at) {
        if (const std::size_t column = plan_.constraints[at].column; !skipsVarying && isTimeOrder(column))
            narrow(stretch, column, operands);
        else
            toTest.push_back(at);
    }
    if (toTest.empty())
        return stretch;

    RowSet rows = RowSet::range(stretch.first, stretch.last);
    for (const std::size_t at : toTest) {
        const ScanPlan::Constraint& constraint = plan_.constraints[at];
        const bool takesAny = skipsVarying && constraint.varies;
        const RowChunks chunks(rows);
        MatchCollector passing(rows);
        parallelFor(chunks.size(), job, [&](std::size_t chunk) {
            chunks.forEachCell(chunk, table_.columns[constraint.column].get, [&](Row row, const ValueView& cell) {
                passing.addIf(row, takesAny ? !cell.isNull() : mayPass(cell, constraint.kind, operands[at]));
            });
        });
        rows = passing.finish();
    }
    BigVector<Row> list;
    list.reserve(rows.size());
    rows.forEach([&](Row row) { list.push_back(row); });
    return listOf(std::move(list));
}

// A stable sort for each term, the last first. In SQL, null is the least of all values.
RowList RowFinder::sorted(RowList list, std::span<const ScanPlan::SortTerm> order, const Job& job) const
{
    if (order.size() == 1 && isTimeOrder(order[0].column)) {
        list.isReversed = order[0].descending;
        return list;
    }
    for (std::size_t term = order.size(); term-- > 0;) {
        const auto cellAt = [&, &get = table_.columns[order[term].column].get](Row position) {
            Value cell = get(list[position]);
            return cell.isUnsigned()                          ? Value(cell.integer())
                   : cell.isReal() && std::isnan(cell.real()) ? Value()
                                                              : cell;
        };
        BigVector<Row> rows = sortRows({.get = cellAt}, RowSet::all(list.size()), order[term].descending, job);
        if (!order[term].descending)
            std::ranges::rotate(rows, std::ranges::partition_point(rows, [&](Row at) { return !cellAt(at).isNull(); }));
        std::ranges::transform(rows, rows.begin(), [&](Row position) { return list[position]; });
        list = listOf(std::move(rows));
    }
    return list;
}

// The list is in the order of this column.
void RowFinder::narrow(RowList& list, std::size_t column, std::span<const ValueView> operands) const
{
    const ColumnReader& get = table_.columns[column].get;
    for (std::size_t at = 0; at < operands.size(); ++at) {
        const ScanPlan::Constraint& constraint = plan_.constraints[at];
        if (constraint.column != column ||
            operands[at].isText() != (sqlTypeOf(table_.columns[column]) == ColumnType::Text))
            continue;
        const auto countWhile = [&](auto holds) {
            std::size_t low = 0;
            for (std::size_t high = list.size(); low < high;) {
                const std::size_t middle = (low + high) / 2;
                if (holds(asInSql(get(list[middle])) <=> operands[at]))
                    low = middle + 1;
                else
                    high = middle;
            }
            return low;
        };
        if (constraint.kind != Bound::AtMost)
            list.first += countWhile([](std::weak_ordering order) { return order < 0; });
        if (constraint.kind != Bound::AtLeast)
            list.last = list.first + countWhile([](std::weak_ordering order) { return order <= 0; });
    }
}

bool RowFinder::suitsIndex(std::span<const ValueView> operands) const
{
    for (std::size_t at = 0; at < operands.size(); ++at) {
        const ScanPlan::Constraint& constraint = plan_.constraints[at];
        const bool holdsText = sqlTypeOf(table_.columns[constraint.column]) == ColumnType::Text;
        if (constraint.varies && operands[at].isText() != holdsText)
            return false;
    }
    return true;
}

void RowFinder::buildIndex(std::span<const ValueView> operands, const Job& job)
{
    std::vector<ScanPlan::SortTerm> order;
    std::ranges::transform(plan_.keys, std::back_inserter(order),
                           [](std::size_t key) { return ScanPlan::SortTerm{key}; });
    if (plan_.rangeColumn)
        order.push_back({*plan_.rangeColumn});
    const RowList index = sorted(scan(operands, true, job), order, job);

    // Text among numbers, or numbers among text, may compare otherwise in SQL than they sort here.
    for (const ScanPlan::Constraint& constraint : plan_.constraints) {
        const Column& column = table_.columns[constraint.column];
        bool isUniform = true;
        if (constraint.varies && column.get.type() == ColumnType::Any) {
            column.get.forEach(*index.rows, [&](std::size_t, const ValueView& cell) {
                isUniform &= cell.isText() == (sqlTypeOf(column) == ColumnType::Text);
            });
        }
        if (!isUniform)
            return;
    }
    index_ = index;
    if (!plan_.reachColumn)
        return;
    const std::size_t leaves = std::bit_ceil(index.size());
    furthest_.assign(2 * leaves, -HUGE_VAL);
    table_.columns[*plan_.reachColumn].get.forEach(
        *index.rows, [&](std::size_t at, const ValueView& cell) { furthest_[leaves + at] = asInSql(cell).real(); });
    for (std::size_t node = leaves - 1; node > 0; --node)
        furthest_[node] = std::max(furthest_[2 * node], furthest_[2 * node + 1]);
}

// Those of a stretch of the index whose reach is at least the bound. It costs a logarithm for each.
RowList RowFinder::reaching(const RowList& list, double bound) const
{
    BigVector<Row> found;
    const auto visit = [&](const auto& self, std::size_t node, std::size_t first, std::size_t count) -> void {
        if (first >= list.last || first + count <= list.first || furthest_[node] < bound)
            return;
        if (count == 1)
            return found.push_back((*list.rows)[first]);
        self(self, 2 * node, first, count / 2);
        self(self, 2 * node + 1, first + count / 2, count / 2);
    };
    visit(visit, 1, 0, furthest_.size() / 2);
    return listOf(std::move(found));
}

}  // namespace tracelane
