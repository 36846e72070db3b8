#include "core/analysis/rules/active_rules.h"

#include "core/base/text.h"

#include <fmt/format.h>

namespace tracelane {

Lane ActiveRule::lane(LaneKind laneKind) const
{
    std::string help = fmt::format("Events with {}", when);
    if (kind == RuleKind::Span)
        help = fmt::format("From {} to {}", begin, end);
    else if (kind == RuleKind::Counter)
        help = fmt::format("{}{} of events with {}", accumulate || !subtract.empty() ? "The sum of " : "", value, when);
    return {.id = fmt::format("rules/{}/{}", ruleKindName(kind), name),
            .group = ruleGroup(*this),
            .title = printable(name),
            .help = printable(help),
            .kind = laneKind};
}

Problem ActiveRule::problem(std::string problemKind, std::uint64_t count, std::string_view message) const
{
    return {.kind = std::move(problemKind),
            .severity = isBuiltIn ? Severity::Note : Severity::Warning,
            .count = count,
            .message = printable(fmt::format("Rule \"{}\": {}", name, message))};
}

ActiveRules ActiveRules::compute(Context& context)
{
    ActiveRules active;
    std::map<std::pair<RuleKind, std::string>, std::size_t> places;
    const auto add = [&](const RuleSource& source, bool isBuiltIn) {
        for (const Rule& rule : parseRules(source)) {
            const auto [place, isNew] = places.try_emplace({rule.kind, rule.name}, active.rules.size());
            ActiveRule& slot = isNew ? active.rules.emplace_back() : active.rules[place->second];
            if (!isNew && !slot.isBuiltIn && static_cast<const Rule&>(slot) != rule) {
                context.addProblem(slot.problem(
                    "rule_replaced", 1,
                    fmt::format("the one in {} replaces an earlier one of that name. Rename one to have both.",
                                source.name)));
            }
            slot = {rule, isBuiltIn};
        }
    };
    for (const RuleSource& source : builtInRules())
        add(source, true);
    for (const RuleSource& source : context.options.rules)
        add(source, false);
    return active;
}

std::vector<RuleSource> builtInRules()
{
    return {
        {"interrupts.toml",
         {
#include "generated/interrupts.toml.inc"
         }},
        {"workqueues.toml",
         {
#include "generated/workqueues.toml.inc"
         }},
        {"cpu-frequency.toml",
         {
#include "generated/cpu-frequency.toml.inc"
         }},
        {"kgsl-memory.toml",
         {
#include "generated/kgsl-memory.toml.inc"
         }},
    };
}

}  // namespace tracelane
