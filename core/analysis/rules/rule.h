#pragma once

#include "core/analysis/analysis.h"

#include <array>

namespace tracelane {

enum class RuleKind : std::uint8_t { Span, Counter, Instant };
inline constexpr std::array ruleKinds{RuleKind::Span, RuleKind::Counter, RuleKind::Instant};

// One table of a rule file. The members are its keys, which docs/rules.md describes. Those of other kinds stay empty.
struct Rule {
    RuleKind kind = RuleKind::Span;
    std::string name;
    std::string group;
    std::vector<std::string> split;
    std::string label;

    std::string begin;
    std::string end;
    std::vector<std::string> key;

    std::string when;
    std::string value;
    std::string subtract;
    std::string unit;
    double scale = 1;
    bool accumulate = false;

    bool operator==(const Rule&) const = default;
};

inline constexpr std::size_t ruleFileBytes = std::size_t{256} << 10;

[[nodiscard]] std::string_view ruleKindName(RuleKind kind);  // "span"

[[nodiscard]] std::string ruleGroup(const Rule& rule);  // The heading that its lanes stand under.

// What Rule::unit may be.
struct RuleUnit {
    std::string_view name;
    Unit unit;
};
[[nodiscard]] std::span<const RuleUnit> ruleUnits();

// The rules in the file's order. Throws Error, whose file is "NAME:LINE".
[[nodiscard]] std::vector<Rule> parseRules(const RuleSource& source);

// A rule file that parses to these rules.
[[nodiscard]] std::string rulesAsToml(std::span<const Rule> rules);

}  // namespace tracelane
