#pragma once

#include "core/analysis/rules/span_tables.h"

namespace tracelane {

// `table` is makeSpanTable(found).
[[nodiscard]] std::vector<Lane> ruleSpanLanes(const RuleSpansPtr& found, const TablePtr& table, const Job& job);

// The lanes of a counter or an instant rule; none if no event matches it.
[[nodiscard]] std::vector<Lane> ruleEventLanes(const TablePtr& events, const ActiveRule& rule, Problems& problems,
                                               const Job& job);

// One rule on its own, without the analyses: what a dialog shows while it is written.
struct RulePreview {
    std::vector<Lane> lanes;
    Problems problems;
    std::string summary;  // "75 spans; median 1.2 ms, longest 8 ms".
};

[[nodiscard]] RulePreview previewRule(const TablePtr& events, const Rule& rule, const Job& job = {});

}  // namespace tracelane
