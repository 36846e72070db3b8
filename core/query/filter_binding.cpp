#include "core/query/filter_binding.h"

#include "core/query/filter_names.h"
#include "core/query/value_matcher.h"
#include "core/view/event_table.h"

#include <algorithm>
#include <map>

namespace tracelane {
namespace {

using BindComparison = std::function<RowPredicate(const FilterComparison&)>;

RowPredicate negated(RowPredicate inner)
{
    if (!inner.test)
        return {.constant = !inner.constant};
    return {.test = [test = std::move(inner.test)](Row row) { return !test(row); }, .readsPayload = inner.readsPayload};
}

RowPredicate bindNode(const Filter::Node& node, const BindComparison& bindComparison)
{
    if (node.kind == Filter::Node::Kind::Comparison)
        return bindComparison(node.comparison);
    if (node.kind == Filter::Node::Kind::Not)
        return negated(bindNode(*node.operands[0], bindComparison));

    const bool decisive = node.kind == Filter::Node::Kind::Or;  // The answer of one operand that settles it all.
    std::vector<RowPredicate> open;
    for (const FilterNodePtr& operand : node.operands) {
        RowPredicate bound = bindNode(*operand, bindComparison);
        if (bound.test)
            open.push_back(std::move(bound));
        else if (bound.constant == decisive)
            return bound;
    }
    if (open.size() <= 1)
        return open.empty() ? RowPredicate{.constant = !decisive} : std::move(open[0]);

    RowPredicate whole{.readsPayload = std::ranges::any_of(open, &RowPredicate::readsPayload)};
    whole.test = [operands = std::move(open), decisive](Row row) {
        for (const RowPredicate& operand : operands) {
            if (operand.test(row) == decisive)
                return decisive;
        }
        return !decisive;
    };
    return whole;
}

RowPredicate bindColumn(const FilterComparison& comparison, const Column& column)
{
    const auto matcher = std::make_shared<const ValueMatcher>(comparison, column.unit, column.symbols.get());
    return {
        .test = [matcher, get = column.get, symbols = column.symbols](Row row) { return matcher->passes(get(row)); }};
}

RowPredicate bindField(const FilterComparison& comparison, const Field& field, const Trace& trace)
{
    ValueMatcher matcher(comparison, unitOfField(field), &field.symbols);
    RowPredicate bound{.readsPayload = true};
    if (field.kind == Field::Kind::Integer) {
        bound.test = [matcher = std::move(matcher), &field, &trace](Row event) {
            const auto value = field.integer(trace.payload(event));
            return value && matcher.passesInteger(*value, field.isSigned);
        };
    } else {
        bound.test = [matcher = std::move(matcher), &field, &trace](Row event) {
            return matcher.passes(fieldValue(field, trace.payload(event)));
        };
    }
    return bound;
}

bool typePasses(const FilterComparison& comparison, const EventType& type)
{
    if (comparison.op == FilterOperator::Glob)
        return comparison.pattern->matches(type.name) || comparison.pattern->matches(withoutSystem(type.name));
    if (comparison.op != FilterOperator::Equal && comparison.op != FilterOperator::NotEqual)
        return ValueMatcher(comparison, Unit::Text, nullptr).passesText(type.name);
    const auto isThis = [&](const FilterLiteral& literal) { return namesEventType(literal.text, type.name); };
    return std::ranges::any_of(comparison.literals, isThis) == (comparison.op == FilterOperator::Equal);
}

Value threadValue(const Thread& thread, std::string_view name)
{
    return name == "comm" ? Value::view(thread.name) : name == "pid" ? Value(thread.pid) : Value(thread.tid);
}

// For the columns that do not depend on an event's type. Threads and CPUs are each decided once.
RowPredicate bindEventColumn(const FilterComparison& comparison, const Column& column, const Trace& trace)
{
    const auto matcher = std::make_shared<const ValueMatcher>(comparison, column.unit, nullptr);
    const auto verdicts = std::make_shared<std::vector<std::uint8_t>>();
    if (column.name == "ts")
        return {.test = [matcher, &trace](Row event) { return matcher->passesInteger(trace.time(event), true); }};
    if (column.name == "cpu") {
        // The last entry stands for noCpu.
        for (const CpuId cpu : trace.cpus()) {
            if (cpu != noCpu) {
                verdicts->resize(cpu);
                verdicts->push_back(matcher->passesInteger(cpu, false));
            }
        }
        verdicts->push_back(false);
        return {.test = [verdicts, &trace](Row event) {
            return (*verdicts)[std::min<std::size_t>(trace.cpu(event), verdicts->size() - 1)] != 0;
        }};
    }
    if (column.name == "pid" || column.name == "tid" || column.name == "comm") {
        for (const Thread& thread : trace.threads())
            verdicts->push_back(matcher->passes(threadValue(thread, column.name)));
        return {.test = [verdicts, &trace](Row event) { return (*verdicts)[trace.threadId(event)] != 0; }};
    }
    return {.test = bindColumn(comparison, column).test, .readsPayload = true};
}

}  // namespace

RowPredicate bindToColumns(const Filter::Node& root, const Table& table)
{
    return bindNode(root, [&](const FilterComparison& comparison) {
        const Column* column = declaredColumn(table, comparison.name);
        return column ? bindColumn(comparison, *column) : RowPredicate{};
    });
}

std::vector<RowPredicate> bindToEventTypes(const Filter::Node& root, const Table& table)
{
    const Trace& trace = *table.eventsOf;
    std::map<const FilterComparison*, RowPredicate> forEveryType;
    root.forEachComparison([&](const FilterComparison& comparison) {
        if (const Column* column = declaredColumn(table, comparison.name); column && column->name != "event")
            forEveryType[&comparison] = bindEventColumn(comparison, *column, trace);
    });

    std::vector<RowPredicate> byType;
    for (const EventType& type : trace.types()) {
        byType.push_back(bindNode(root, [&](const FilterComparison& comparison) {
            if (const auto common = forEveryType.find(&comparison); common != forEveryType.end())
                return common->second;
            if (comparison.name == "event")
                return RowPredicate{.constant = typePasses(comparison, type)};
            const Field* field = type.format.field(fieldNameIn(comparison.name));
            return field ? bindField(comparison, *field, trace) : RowPredicate{};
        }));
    }
    return byType;
}

}  // namespace tracelane
