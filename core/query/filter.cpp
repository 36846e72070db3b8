#include "core/query/filter.h"

#include "core/query/filter_binding.h"
#include "core/query/filter_names.h"
#include "core/query/row_chunks.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {

struct BoundFilter::Program {
    FilterNodePtr root;
    std::vector<RowPredicate> byType;
    std::span<const TypeId> typeOfRow;  // Empty where rows have no types.

    [[nodiscard]] std::size_t typeOf(Row row) const { return typeOfRow.empty() ? 0 : typeOfRow[row]; }

    // Rows wait with the others of their type until there is a batch of them.
    void select(const RowChunks& chunks, std::size_t chunk, MatchCollector& found) const
    {
        std::vector<std::vector<Row>> waiting(byType.size());
        CellBatch scratch;
        const auto decide = [&](std::size_t type) {
            if (byType[type].narrow && !waiting[type].empty())
                byType[type].narrow(waiting[type], scratch);
            for (const Row row : waiting[type])
                found.addIf(row, true);
            waiting[type].clear();
        };
        // No branch on the type here, which would be mispredicted for every other row.
        std::vector<std::uint8_t> canMatch(byType.size());
        std::ranges::transform(byType, canMatch.begin(), &RowPredicate::canMatch);
        std::vector<Row> candidates(chunks.last(chunk) - chunks.first(chunk));
        std::size_t count = 0;
        chunks.forEach(chunk, [&](Row row) {
            candidates[count] = row;
            count += canMatch[typeOf(row)];
        });
        for (const Row row : std::span(candidates).first(count)) {
            waiting[typeOf(row)].push_back(row);
            if (waiting[typeOf(row)].size() == CellBatch::usualSize)
                decide(typeOf(row));
        }
        for (std::size_t type = 0; type < waiting.size(); ++type)
            decide(type);
    }
};

namespace {

bool nodeFits(const Filter::Node& node, const Table& table)
{
    bool fits = true;
    node.forEachComparison([&](const FilterComparison& test) { fits = fits && hasFilterName(table, test.name); });
    return fits;
}

void collectTerms(const FilterNodePtr& node, std::vector<FilterNodePtr>& terms)
{
    if (node->kind != Filter::Node::Kind::And) {
        terms.push_back(node);
        return;
    }
    for (const FilterNodePtr& operand : node->operands)
        collectTerms(operand, terms);
}

}  // namespace

bool BoundFilter::matches(Row row) const
{
    if (!program_)
        return true;
    const RowPredicate& predicate = program_->byType[program_->typeOf(row)];
    if (!predicate.narrow)
        return predicate.constant;
    std::vector<Row> rows{row};
    CellBatch scratch;
    predicate.narrow(rows, scratch);
    return !rows.empty();
}

RowSet BoundFilter::select(const RowSet& among, const Job& job) const
{
    if (!program_)
        return among;
    const RowChunks chunks(among);
    MatchCollector found(among);
    parallelFor(chunks.size(), job, [&](std::size_t chunk) {
        job.report("Filtering", static_cast<double>(chunk) / static_cast<double>(chunks.size()));
        program_->select(chunks, chunk, found);
    });
    return found.finish();
}

std::vector<const EventType*> BoundFilter::candidateTypes(const Trace& trace) const
{
    std::vector<const EventType*> types;
    for (const EventType& type : trace.types()) {
        if (!program_ || program_->byType[type.id].canMatch())
            types.push_back(&type);
    }
    return types;
}

Filter Filter::parse(std::string_view text)
{
    Filter filter;
    filter.root_ = parseFilterSyntax(text);
    filter.text_ = text;
    return filter;
}

bool Filter::fits(const Table& table) const
{
    return !root_ || nodeFits(*root_, table);
}

BoundFilter Filter::bind(const Table& table, UnknownNames unknown) const
{
    BoundFilter bound;
    if (!root_)
        return bound;
    if (unknown == UnknownNames::AreErrors)
        root_->forEachComparison([&](const FilterComparison& comparison) { checkComparison(comparison, table); });
    bound.program_ = std::make_shared<const BoundFilter::Program>(
        BoundFilter::Program{root_, bindToRowTypes(*root_, table), table.typeOfRow});
    return bound;
}

std::vector<std::string> Filter::warnings(const Trace& trace) const
{
    std::vector<std::string> found;
    if (root_) {
        root_->forEachComparison([&](const FilterComparison& comparison) {
            addUnknownEvents(found, comparison, trace);
            addBareSeconds(found, comparison, trace);
        });
    }
    return found;
}

std::pair<Filter, Filter> Filter::partition(const Table& table) const
{
    std::vector<FilterNodePtr> terms;
    if (root_)
        collectTerms(root_, terms);
    const auto rest = std::stable_partition(terms.begin(), terms.end(),
                                            [&](const FilterNodePtr& term) { return nodeFits(*term, table); });

    // Both keep the whole text, which the positions of their errors refer to.
    const auto filterOf = [this](std::vector<FilterNodePtr> operands) {
        Filter part;
        if (!operands.empty()) {
            part.text_ = text_;
            part.root_ = std::make_shared<const Node>(Node{.kind = Node::Kind::And, .operands = std::move(operands)});
        }
        return part;
    };
    return {filterOf({terms.begin(), rest}), filterOf({rest, terms.end()})};
}

std::string filterLiteral(const Value& value, Unit unit, const SymbolTable* symbols)
{
    if (!value.isNumber())
        return quoteFilterText(value.text());
    if (value.isReal())
        return fmt::format("{}", value.real());

    const auto bits = static_cast<std::uint64_t>(value.integer());
    if (const std::string name = symbols ? symbols->nameOf(bits) : ""; !name.empty() && symbols->valueOf(name) == bits)
        return symbolLiteral(name);
    if ((unit == Unit::Device || unit == Unit::KernelDevice) && bits <= UINT32_MAX)
        return quoteFilterText(display(value, unit));
    if (value.isSigned() && value.integer() < 0)
        return fmt::format("{}", value.integer());
    if (unit == Unit::Time)
        return displaySeconds(value.integer()) + "s";
    return unit == Unit::Hex ? fmt::format("{:#x}", bits) : fmt::format("{}", bits);
}

}  // namespace tracelane
