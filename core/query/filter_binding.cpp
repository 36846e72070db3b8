#include "core/query/filter_binding.h"

#include "core/query/filter_names.h"
#include "core/query/value_matcher.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

namespace tracelane {
namespace {

using BindComparison = std::function<RowPredicate(const FilterComparison&)>;

RowPredicate negated(RowPredicate inner)
{
    if (!inner.narrow)
        return {.constant = !inner.constant};
    return {[narrow = std::move(inner.narrow)](std::vector<Row>& rows, CellBatch& scratch) {
        std::vector<Row> matching = rows;
        narrow(matching, scratch);
        std::vector<Row> rest;
        std::ranges::set_difference(rows, matching, std::back_inserter(rest));
        rows = std::move(rest);
    }};
}

RowPredicate bindNode(const Filter::Node& node, const BindComparison& bindComparison)
{
    if (node.kind == Filter::Node::Kind::Comparison)
        return bindComparison(node.comparison);
    if (node.kind == Filter::Node::Kind::Not)
        return negated(bindNode(*node.operands[0], bindComparison));

    // a || b is !(!a && !b), so that b too is asked only about the rows that are still open.
    const auto negatedForOr = [&](RowPredicate predicate) {
        return node.kind == Filter::Node::Kind::Or ? negated(std::move(predicate)) : predicate;
    };
    std::vector<RowPredicate> open;
    for (const FilterNodePtr& operand : node.operands) {
        RowPredicate bound = negatedForOr(bindNode(*operand, bindComparison));
        if (!bound.canMatch())
            return negatedForOr({});
        if (bound.narrow)
            open.push_back(std::move(bound));
    }
    if (open.empty())
        return negatedForOr({.constant = true});
    return negatedForOr({[operands = std::move(open)](std::vector<Row>& rows, CellBatch& scratch) {
        for (auto operand = operands.begin(); operand != operands.end() && !rows.empty(); ++operand)
            operand->narrow(rows, scratch);
    }});
}

// Names repeat, and a pattern is slow, so text at an address that was just tested is not tested again.
void keepPassing(const ValueMatcher& matcher, std::span<const ValueView> cells, std::vector<Row>& rows)
{
    std::array<std::pair<Bytes, bool>, 61> recent;
    const auto passes = [&](const ValueView& cell) {
        if (!cell.isText() || cell.text().empty())
            return matcher.passes(cell);
        auto& [text, verdict] = recent[reinterpret_cast<std::uintptr_t>(cell.text().data()) % recent.size()];
        if (text.data() != cell.text().data() || text.size() != cell.text().size())
            verdict = matcher.passesText(text = cell.text());
        return verdict;
    };
    std::size_t kept = 0;
    for (std::size_t at = 0; at < cells.size(); ++at) {
        rows[kept] = rows[at];
        kept += passes(cells[at]) ? 1 : 0;
    }
    rows.resize(kept);
}

RowPredicate bindColumn(const FilterComparison& comparison, const Column* column)
{
    if (!column)
        return {};
    const auto matcher = std::make_shared<const ValueMatcher>(comparison, column->unit, column->symbols.get());
    return {[matcher, get = column->get, symbols = column->symbols](std::vector<Row>& rows, CellBatch& scratch) {
        keepPassing(*matcher, get.read(rows, scratch), rows);
    }};
}

bool typePasses(const FilterComparison& comparison, const RowType& type)
{
    if (comparison.op == FilterOperator::Glob)
        return comparison.pattern->matches(type.name) || comparison.pattern->matches(withoutSystem(type.name));
    if (comparison.op != FilterOperator::Equal && comparison.op != FilterOperator::NotEqual)
        return ValueMatcher(comparison, Unit::Text, nullptr).passesText(type.name);
    const auto isThis = [&](const FilterLiteral& literal) { return namesEventType(literal.text, type.name); };
    return std::ranges::any_of(comparison.literals, isThis) == (comparison.op == FilterOperator::Equal);
}

}  // namespace

std::vector<RowPredicate> bindToRowTypes(const Filter::Node& root, const Table& table)
{
    std::map<const FilterComparison*, RowPredicate> forEveryType;
    root.forEachComparison([&](const FilterComparison& comparison) {
        forEveryType[&comparison] = bindColumn(comparison, table.declaredColumn(comparison.name));
    });
    if (table.rowTypes.empty())
        return {bindNode(root, [&](const FilterComparison& comparison) { return forEveryType[&comparison]; })};

    std::vector<RowPredicate> byType;
    byType.reserve(table.rowTypes.size());
    for (const RowType& type : table.rowTypes) {
        byType.push_back(bindNode(root, [&](const FilterComparison& comparison) {
            if (comparison.name == table.typeColumn)
                return RowPredicate{.constant = typePasses(comparison, type)};
            const RowPredicate& common = forEveryType[&comparison];
            return common.narrow ? common : bindColumn(comparison, type.find(comparison.name));
        }));
    }
    return byType;
}

}  // namespace tracelane
