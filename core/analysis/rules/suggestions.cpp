#include "core/analysis/rules/suggestions.h"

#include "core/analysis/rules/event_keys.h"
#include "core/analysis/rules/span_pairing.h"
#include "core/base/error.h"
#include "core/query/filter.h"
#include "core/query/spelling.h"
#include "core/view/event_table.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr std::size_t eventsSampled = 4000;

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> counterpartWords{{{"enter", "exit"},
                                                                                          {"entry", "exit"},
                                                                                          {"begin", "end"},
                                                                                          {"start", "end"},
                                                                                          {"start", "finish"},
                                                                                          {"start", "done"},
                                                                                          {"start", "stop"},
                                                                                          {"issue", "complete"},
                                                                                          {"submit", "complete"},
                                                                                          {"send", "complete"},
                                                                                          {"acquire", "release"},
                                                                                          {"alloc", "free"}}};

std::string withoutSystem(const EventType& type)
{
    return type.name.substr(type.name.find(':') + 1);
}

const EventType* typeWithWordReplaced(const Trace& trace, std::string name, std::string_view word, std::string_view by)
{
    const std::size_t at = name.rfind(word);
    const EventType* type = at == std::string::npos ? nullptr : trace.findType(name.replace(at, word.size(), by));
    return type && type->count > 0 ? type : nullptr;
}

bool pairByName(const Trace& trace, const EventType& type, Rule& rule)
{
    for (const auto& [opening, closing] : counterpartWords) {
        const EventType* later = typeWithWordReplaced(trace, type.name, opening, closing);
        const EventType* earlier = later ? &type : typeWithWordReplaced(trace, type.name, closing, opening);
        if (!earlier)
            continue;
        rule.begin = eventTypeFilter(*earlier);
        rule.end = eventTypeFilter(later ? *later : type);
        rule.name = withoutSystem(*earlier);
        if (const std::string suffix = fmt::format("_{}", opening); rule.name.ends_with(suffix))
            rule.name.resize(rule.name.size() - suffix.size());
        return true;
    }
    return false;
}

RowSet firstOf(const RowSet& rows)
{
    return rows.size() <= eventsSampled ? rows : rows & RowSet::all(rows.at(eventsSampled));
}

// Tells begins from ends of one type by the first text or symbolic field in which one of `others` differs from `event`.
// Whichever of the two values comes first among `order` begins.
void pairByState(const Table& events, EventIndex event, const RowSet& others, const RowSet& order, Rule& rule)
{
    for (const Field& field : events.eventsOf->type(event).format.fields) {
        const std::optional<Column> column = events.findColumn(fieldColumnName(field.name));
        if (!column || (!column->get(event).isText() && field.symbols.empty()))
            continue;
        Value first = column->get(event);
        std::optional<Value> second;
        others.forEach([&](Row row) {
            if (!second && column->get(row) != first)
                second = column->get(row);
        });
        if (!second)
            continue;
        if (column->get(order.at(0)) == *second)
            std::swap(first, *second);
        const auto term = [&, type = rule.begin](const Value& value) {
            return fmt::format("{} && {} == {}", type, column->name,
                               filterLiteral(value, column->unit, column->symbols.get()));
        };
        rule.begin = term(first);
        rule.end = term(*second);
        return;
    }
}

// Adds names for as long as each lets more spans stand alone.
std::vector<std::string> bestKey(const Table& events, const Rule& rule, const Job& job)
{
    const RowSet allBegins = eventsMatching(events, rule.begin, job);
    const RowSet allEnds = eventsMatching(events, rule.end, job);
    const RowSet sample = firstOf(allBegins | allEnds);
    const RowSet begins = allBegins & sample;
    const RowSet ends = allEnds & sample;
    const auto scoreOf = [&](const std::vector<std::string>& key) {
        Problems ignored;
        return std::ranges::count(pairSpans(events, {{.key = key}}, begins, ends, ignored, job), 0U, &RuleSpan::depth);
    };

    // On a tie the thread wins, then a field. A CPU, a process or a name that fits may well do so by chance.
    std::vector<std::string> names = ruleFieldNames(events, rule);
    std::erase_if(names, [](const std::string& name) { return name == "pid" || name == "comm" || name == "cpu"; });
    names.emplace_back("cpu");

    std::vector<std::string> best;
    auto bestScore = std::max<std::ptrdiff_t>(scoreOf(best) - 1, 0);
    for (std::size_t size = 0; size < 3 && best.size() == size; ++size) {
        std::vector<std::string> key = best;
        key.emplace_back();
        for (const std::string& name : names) {
            key.back() = name;
            if (const auto score = scoreOf(key); score > bestScore) {
                best = key;
                bestScore = score;
            }
        }
    }
    return best;
}

std::vector<const EventType*> typesMatchable(const Table& events, const std::string& filter)
{
    try {
        if (!filter.empty())
            return Filter::parse(filter).bind(events, UnknownNames::MatchNothing).candidateTypes(*events.eventsOf);
        return {};
    } catch (const FilterError&) {
        return {};
    }
}

}  // namespace

std::string eventTypeFilter(const EventType& type)
{
    return "event == " + filterLiteral(std::string_view(type.name), Unit::Text);
}

Rule suggestCounter(const Table& events, EventIndex event, const std::string& column)
{
    const EventType& type = events.eventsOf->type(event);
    return {.kind = RuleKind::Counter,
            .name = fmt::format("{} of {}", column, withoutSystem(type)),
            .when = eventTypeFilter(type),
            .value = column};
}

Rule suggestSpan(const Table& events, EventIndex event, EventIndex other, const Job& job)
{
    const Trace& trace = *events.eventsOf;
    if (other < event)
        std::swap(event, other);
    const EventType& type = trace.type(event);
    Rule rule{.name = withoutSystem(type), .begin = eventTypeFilter(type)};
    if (other == noEvent) {
        if (!pairByName(trace, type, rule)) {
            const RowSet alike = firstOf(eventsMatching(events, rule.begin, job));
            pairByState(events, event, alike, alike, rule);
        }
    } else if (trace.typeId(other) != type.id) {
        rule.end = eventTypeFilter(trace.type(other));
    } else {
        pairByState(events, event, RowSet::range(other, other + 1), RowSet::range(event, event + 1), rule);
        if (rule.end.empty())
            rule.end = rule.begin;  // From each to the next.
    }
    if (!rule.end.empty())
        rule.key = bestKey(events, rule, job);
    return rule;
}

std::vector<std::string> ruleFieldNames(const Table& events, const Rule& rule)
{
    std::vector<std::string> names{"cpu", "pid", "tid", "comm"};
    for (const EventType* type : typesMatchable(events, rule.kind == RuleKind::Span ? rule.begin : rule.when)) {
        for (const Field& field : type->format.fields) {
            std::string name = fieldColumnName(field.name);
            if (type->count > 0 && !name.starts_with("common_") && std::ranges::count(names, name) == 0)
                names.push_back(std::move(name));
        }
    }
    return names;
}

std::string mistakeInRule(const Table& events, const Rule& rule)
{
    const bool isSpan = rule.kind == RuleKind::Span;
    if (rule.name.empty())
        return "Give the rule a name.";
    if (isSpan ? rule.begin.empty() || rule.end.empty() : rule.when.empty())
        return isSpan ? "Pick the events that begin and end a span." : "Pick the events.";
    if (rule.kind == RuleKind::Counter && rule.value.empty())
        return "Pick the field to plot.";
    try {
        for (const std::string& filter : {rule.begin, rule.end, rule.when})
            static_cast<void>(Filter::parse(filter).bind(events));
        static_cast<void>(parseRules({"draft", rulesAsToml({&rule, 1})}));
    } catch (const FilterError& error) {
        return error.what();
    } catch (const Error& error) {
        return fmt::format("In this rule, {}.", error.cause());
    }
    for (const std::vector<std::string>& names : {rule.key, rule.split, {rule.label, rule.value}}) {
        for (const std::string& name : names) {
            if (!name.empty() && !events.findColumn(name))
                return fmt::format("No event has a field {}.{}", name,
                                   suggestNearest(name, ruleFieldNames(events, rule)));
        }
    }
    return {};
}

}  // namespace tracelane
