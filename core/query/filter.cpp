#include "core/query/filter.h"

#include "core/query/filter_binding.h"
#include "core/query/filter_names.h"
#include "core/query/row_chunks.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {

struct BoundFilter::Program {
    FilterNodePtr root;  // Null for the empty filter.
    const Trace* trace = nullptr;
    RowPredicate forRows;              // Without a trace.
    std::vector<RowPredicate> byType;  // With one.
};

namespace {

// Events whose payload is needed are visited apart from the rest, since fetching it is most of the cost.
class EventSelector {
public:
    EventSelector(const Trace& trace, const std::vector<RowPredicate>& byType) : trace_(trace), byType_(byType)
    {
        for (const EventType& type : trace.types()) {
            const RowPredicate& predicate = byType[type.id];
            if (predicate.readsPayload)
                fetched_.push_back(&type);
            plans_.push_back(predicate.readsPayload ? Never
                             : predicate.test       ? Ask
                             : predicate.constant   ? Always
                                                    : Never);
        }
        hasUnfetched_ = std::ranges::any_of(plans_, [](Plan plan) { return plan != Never; });
    }

    void select(const RowSet& among, Row first, Row last, MatchCollector& matches, const Job& job) const
    {
        if (hasUnfetched_) {
            const auto visit = [&](Row event) {
                const Plan plan = plans_[trace_.typeId(event)];
                matches.addIf(event, plan == Ask ? ask(event) : plan == Always);
            };
            among.forEach(visit, first, last);
        }
        if (!fetched_.empty()) {
            const auto visit = [&](Row event) { matches.addIf(event, among.contains(event) && ask(event)); };
            trace_.forEach(fetched_, job, visit, first, last);
        }
    }

private:
    enum Plan : std::uint8_t { Never, Always, Ask };

    [[nodiscard]] bool ask(Row event) const { return byType_[trace_.typeId(event)].test(event); }

    const Trace& trace_;
    const std::vector<RowPredicate>& byType_;
    std::vector<const EventType*> fetched_;
    std::vector<Plan> plans_;
    bool hasUnfetched_ = false;
};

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
    if (!program_ || !program_->root)
        return true;
    return program_->trace ? program_->byType[program_->trace->typeId(row)](row) : program_->forRows(row);
}

RowSet BoundFilter::select(const RowSet& among, const Job& job) const
{
    if (!program_ || !program_->root)
        return among;

    std::optional<EventSelector> events;
    if (program_->trace)
        events.emplace(*program_->trace, program_->byType);
    const RowChunks chunks(among);
    MatchCollector found(among);
    parallelFor(chunks.size(), job, [&](std::size_t chunk) {
        job.report("Filtering", static_cast<double>(chunk) / static_cast<double>(chunks.size()));
        if (!events)
            chunks.forEach(chunk, [&](Row row) { found.addIf(row, program_->forRows(row)); });
        else if (!chunks.isEmpty(chunk))
            events->select(among, chunks.first(chunk), chunks.last(chunk), found, job);
    });
    return found.finish();
}

std::vector<const EventType*> BoundFilter::candidateTypes() const
{
    std::vector<const EventType*> types;
    if (program_ && program_->trace) {
        for (const EventType& type : program_->trace->types()) {
            if (!program_->root || program_->byType[type.id].canMatch())
                types.push_back(&type);
        }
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
    BoundFilter::Program program{.root = root_, .trace = table.eventsOf};
    if (root_ && unknown == UnknownNames::AreErrors)
        root_->forEachComparison([&](const FilterComparison& comparison) { checkComparison(comparison, table); });
    if (root_ && table.eventsOf)
        program.byType = bindToEventTypes(*root_, table);
    else if (root_)
        program.forRows = bindToColumns(*root_, table);

    BoundFilter bound;
    bound.program_ = std::make_shared<const BoundFilter::Program>(std::move(program));
    return bound;
}

std::vector<std::string> Filter::doubts(const Table& table) const
{
    std::vector<std::string> found;
    if (root_ && table.eventsOf) {
        root_->forEachComparison([&](const FilterComparison& comparison) {
            addUnknownEvents(found, comparison, *table.eventsOf);
            addBareSeconds(found, comparison, *table.eventsOf);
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
