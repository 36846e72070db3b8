#pragma once

#include "core/query/filter.h"
#include "core/query/filter_lexer.h"
#include "core/query/number_text.h"
#include "core/query/pattern.h"

namespace tracelane {

// A value as written. What it means depends on what it is compared with.
struct FilterLiteral {
    std::string text;
    FilterPlace place;
    bool isQuoted = false;
    std::optional<WrittenNumber> number;
};

// NAME OPERATOR VALUE. `in` is Equal with several values, and `not in` is NotEqual.
struct FilterComparison {
    std::string name;
    FilterPlace namePlace;
    FilterOperator op = FilterOperator::Equal;
    std::vector<FilterLiteral> literals;
    std::optional<Pattern> pattern;  // For Glob and Regex.
};

using FilterNodePtr = std::shared_ptr<const Filter::Node>;

struct Filter::Node {
    enum class Kind : std::uint8_t { Comparison, Not, And, Or };

    Kind kind = Kind::Comparison;
    FilterComparison comparison;
    std::vector<FilterNodePtr> operands;  // Any number for And and Or, so that a long chain is not a deep tree.

    template <typename Visit>
    void forEachComparison(const Visit& visit) const
    {
        if (kind == Kind::Comparison)
            visit(comparison);
        for (const FilterNodePtr& operand : operands)
            operand->forEachComparison(visit);
    }
};

// Null for text with nothing but blanks and comments. Throws FilterError.
[[nodiscard]] FilterNodePtr parseFilterSyntax(std::string_view text);

[[noreturn]] void failFilter(FilterPlace place, const std::string& message);

}  // namespace tracelane
