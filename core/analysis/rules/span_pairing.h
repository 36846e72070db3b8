#pragma once

#include "core/analysis/rules/active_rules.h"

namespace tracelane {

struct RuleSpan {
    EventIndex begin = noEvent;
    EventIndex end = noEvent;
    std::uint32_t depth = 0;  // How many spans of its rule and key it lies in.
    std::uint32_t rule = 0;
};

// A rule's spans in the order of their begins. An end closes the latest open begin with its key, so one lost end costs
// one span. Whatever is nested or left unpaired is counted in `problems`.
[[nodiscard]] BigVector<RuleSpan> pairSpans(const Table& events, const ActiveRule& rule, Problems& problems,
                                            const Job& job);

// The same for given begins and ends, in place of those that the rule's filters match.
[[nodiscard]] BigVector<RuleSpan> pairSpans(const Table& events, const ActiveRule& rule, const RowSet& begins,
                                            const RowSet& ends, Problems& problems, const Job& job);

}  // namespace tracelane
