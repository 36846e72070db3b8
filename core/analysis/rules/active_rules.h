#pragma once

#include "core/analysis/rules/rule.h"

namespace tracelane {

struct ActiveRule : Rule {
    bool isBuiltIn = false;

    [[nodiscard]] Lane lane(LaneKind laneKind) const;  // With its id, group, title and help.

    // "Rule "NAME": " and the message. What a built-in rule leaves out is only a note, since nobody asked for it.
    [[nodiscard]] Problem problem(std::string problemKind, std::uint64_t count, std::string_view message) const;
};

// The built-in rules and the user's. Of those with one kind and name, the last holds.
struct ActiveRules {
    std::vector<ActiveRule> rules;

    [[nodiscard]] static ActiveRules compute(Context& context);
};

[[nodiscard]] std::vector<RuleSource> builtInRules();

}  // namespace tracelane
