#include "core/analysis/rules/rule_lanes.h"

#include <algorithm>
#include <numeric>

namespace tracelane {
namespace {

void addRuleProblems(Context& context, Problems problems)
{
    for (Problem& problem : problems)
        context.addProblem(std::move(problem));
}

struct SpansOfActiveRules {
    RuleSpansPtr found;

    static SpansOfActiveRules compute(Context& context)
    {
        Problems problems;
        RuleSpansPtr spans = findRuleSpans(context.events(), context.get<ActiveRules>().rules, problems, context.job);
        addRuleProblems(context, std::move(problems));
        return {std::move(spans)};
    }
};

struct SpanRowsByEnd {
    std::vector<Row> rows;

    static SpanRowsByEnd compute(Context& context)
    {
        const auto& spans = context.get<SpansOfActiveRules>().found->spans;
        std::vector<Row> byEnd(spans.size());
        std::iota(byEnd.begin(), byEnd.end(), Row{0});
        std::ranges::sort(byEnd, {}, [&](Row row) { return std::pair(spans[row].end, row); });
        return {std::move(byEnd)};
    }
};

struct LanesOfActiveRules {
    std::vector<Lane> lanes;

    static LanesOfActiveRules compute(Context& context)
    {
        std::vector<Lane> all =
            ruleSpanLanes(context.get<SpansOfActiveRules>().found, context.table("spans"), context.job);
        Problems problems;
        for (const ActiveRule& rule : context.get<ActiveRules>().rules) {
            if (rule.kind != RuleKind::Span)
                std::ranges::move(ruleEventLanes(context.events(), rule, problems, context.job),
                                  std::back_inserter(all));
        }
        addRuleProblems(context, std::move(problems));
        return {std::move(all)};
    }
};

Item ruleSpanOwning(Context& context, EventIndex event)
{
    const auto& spans = context.get<SpansOfActiveRules>().found->spans;
    const auto begun = std::ranges::lower_bound(spans, event, {}, &RuleSpan::begin);
    if (begun != spans.end() && begun->begin == event)
        return {context.table("spans").get(), static_cast<Row>(begun - spans.begin())};
    const std::vector<Row>& byEnd = context.get<SpanRowsByEnd>().rows;
    const auto ended = std::ranges::lower_bound(byEnd, event, {}, [&](Row row) { return spans[row].end; });
    if (ended != byEnd.end() && spans[*ended].end == event)
        return {context.table("spans").get(), *ended};
    return {};
}

}  // namespace

void rules(Offers& offered)
{
    const std::string whyEmpty = "No rule pairs events of this recording. Write a [[span]] rule, or record irq:* or "
                                 "workqueue:* for the built-in ones.";
    offered.tables.push_back(
        {.name = "spans",
         .title = "Spans",
         .help = "A row for each pair of begin and end events that a rule found",
         .whyEmpty = whyEmpty,
         .make = [](Context& context) { return makeSpanTable(context.get<SpansOfActiveRules>().found); }});
    offered.tables.push_back({.name = "span-summary",
                              .title = "Span summary",
                              .help = "A row for each rule and span name",
                              .whyEmpty = whyEmpty,
                              .source = "spans",
                              .summarise = [](Context& context, const RowSet& rows) {
                                  return summariseRuleSpans(*context.get<SpansOfActiveRules>().found, rows,
                                                            context.job);
                              }});
    offered.lanes.emplace_back([](Context& context) { return context.get<LanesOfActiveRules>().lanes; });
    offered.owners.emplace_back(ruleSpanOwning);
}

}  // namespace tracelane
