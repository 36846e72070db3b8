#pragma once

#include "core/document/compare.h"

namespace tracelane {

// What a --fail-if condition makes of some rows. It passes if nothing matches and there was something to judge.
struct GateResult {
    RowSet matches;
    std::string nothingToJudge;  // If so, the reason, in whole sentences.
    RowSet unjudged;             // Rows that it asks about and that lack a value which it tests.

    [[nodiscard]] bool passes() const { return matches.empty() && nothingToJudge.empty(); }
};

// Both throw FilterError. For a comparison the rows are those of wide().
[[nodiscard]] GateResult applyGate(const Filter& condition, const Rows& rows, const Job& job = {});
[[nodiscard]] GateResult applyGate(const Filter& condition, const Comparison& comparison, const Job& job = {});

// The columns and fields that a filter names, each once.
[[nodiscard]] std::vector<std::string> namesIn(const Filter& filter);

}  // namespace tracelane
