#pragma once

#include "core/analysis/rules/event_keys.h"
#include "core/analysis/rules/span_pairing.h"

namespace tracelane {

// The spans of some rules, by begin. Row r of the table "spans" is spans[r].
struct RuleSpans {
    TablePtr events;
    std::vector<ActiveRule> rules;  // Those that made a span; RuleSpan::rule is an index here and into `labels`.
    std::vector<EventKey> labels;
    BigVector<RuleSpan> spans;

    [[nodiscard]] TimeRange range(Row row) const
    {
        return {events->eventsOf->time(spans[row].begin), events->eventsOf->time(spans[row].end)};
    }
    [[nodiscard]] std::string name(Row row) const;  // Its label, else its rule's name.
};

using RuleSpansPtr = std::shared_ptr<const RuleSpans>;

[[nodiscard]] RuleSpansPtr findRuleSpans(const TablePtr& events, std::span<const ActiveRule> rules, Problems& problems,
                                         const Job& job);

[[nodiscard]] Table makeSpanTable(const RuleSpansPtr& found);
[[nodiscard]] Table summariseRuleSpans(const RuleSpans& found, const RowSet& rows, const Job& job);

}  // namespace tracelane
