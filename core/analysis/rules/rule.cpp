#include "core/analysis/rules/rule.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/query/filter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>
#include <sstream>
#include <variant>

// toml++ asserts on some malformed files that it then goes on to report properly.
#define TOML_ASSERT(expression) static_assert(true)
#include <toml++/toml.h>

namespace tracelane {
namespace {

constexpr std::int64_t ruleFileVersion = 1;
constexpr std::size_t namesPerList = 16;
constexpr std::ptrdiff_t dotsPerRuleFile = 2000;  // toml++ recurses once for each part of a dotted key.

struct FilterMember {
    std::string Rule::* text;
};

struct RuleKey {
    std::string_view name;
    std::variant<std::string Rule::*, FilterMember, std::vector<std::string> Rule::*, double Rule::*, bool Rule::*>
        member;
    bool isRequired = false;
};

std::vector<RuleKey> keysOf(RuleKind kind)
{
    const RuleKey name{"name", &Rule::name, true};
    const RuleKey when{"when", FilterMember{&Rule::when}, true};
    const RuleKey label{"label", &Rule::label};
    const RuleKey split{"split", &Rule::split};
    const RuleKey group{"group", &Rule::group};
    if (kind == RuleKind::Instant)
        return {name, when, label, split, group};
    if (kind == RuleKind::Span) {
        return {name,
                {"begin", FilterMember{&Rule::begin}, true},
                {"end", FilterMember{&Rule::end}, true},
                {"key", &Rule::key},
                label,
                split,
                group};
    }
    return {name,
            when,
            {"value", &Rule::value, true},
            split,
            {"accumulate", &Rule::accumulate},
            {"subtract", FilterMember{&Rule::subtract}},
            {"unit", &Rule::unit},
            {"scale", &Rule::scale},
            group};
}

template <typename Range>
std::vector<std::string> namesOf(const Range& entries)
{
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const auto& entry : entries)
        names.emplace_back(entry.name);
    return names;
}

class RuleFileParser {
public:
    explicit RuleFileParser(const RuleSource& source) : source_(source) {}

    std::vector<Rule> parse()
    {
        const toml::table root = parseToml();
        checkVersion(root);
        for (const auto& [key, node] : root) {
            if (key.str() == "version")
                continue;
            const auto* kind = std::ranges::find(ruleKinds, key.str(), ruleKindName);
            if (kind == ruleKinds.end())
                failUnknown(key.source(), "key", key.str(), {"span", "counter", "instant", "version"});
            if (!node.is_array_of_tables())
                fail(key.source(), fmt::format("\"{}\" is not a list of rules", key.str()),
                     fmt::format("Start each with a line [[{}]]", key.str()));
            for (const toml::node& entry : *node.as_array())
                addRule(*kind, *entry.as_table());
        }
        std::vector<Rule> rules;
        rules.reserve(byLine_.size());
        for (auto& [line, rule] : byLine_)
            rules.push_back(std::move(rule));
        return rules;
    }

private:
    [[noreturn]] void fail(const toml::source_region& where, const std::string& cause, const std::string& remedy) const
    {
        throw Error(fmt::format("{}:{}", source_.name, std::max(where.begin.line, 1U)), printable(cause),
                    printable(remedy));
    }

    [[noreturn]] void failUnknown(const toml::source_region& where, std::string_view what, std::string_view name,
                                  const std::vector<std::string>& known) const
    {
        fail(where, fmt::format("unknown {} \"{}\"", what, name), fmt::format("Use one of {}", fmt::join(known, ", ")));
    }

    [[nodiscard]] toml::table parseToml() const
    {
        if (source_.text.size() > ruleFileBytes || std::ranges::count(source_.text, '.') > dotsPerRuleFile)
            throw Error(source_.name, "it is too large for a rule file", "Split it into several");
        try {
            return toml::parse(source_.text);
        } catch (const toml::parse_error& error) {
            fail(error.source(), fmt::format("not valid TOML ({})", error.description()), "Correct that line");
        }
    }

    void checkVersion(const toml::table& root) const
    {
        const toml::node* node = root.get("version");
        if (!node)
            return;
        const std::int64_t version = node->value_exact<std::int64_t>().value_or(0);
        if (version < 1)
            fail(node->source(), "the version is not a positive number", "Write version = 1");
        if (version > ruleFileVersion)
            fail(node->source(), fmt::format("these rules are of version {}, from a newer Tracelane", version),
                 "Update Tracelane");
    }

    void addRule(RuleKind kind, const toml::table& table)
    {
        Rule rule{.kind = kind};
        const std::vector<RuleKey> keys = keysOf(kind);
        for (const auto& entry : table) {
            const auto key = std::ranges::find(keys, entry.first.str(), &RuleKey::name);
            if (key == keys.end())
                failUnknown(entry.first.source(), "key", entry.first.str(), namesOf(keys));
            std::visit([&](auto member) { read(entry.second, key->name, rule, member); }, key->member);
        }
        for (const RuleKey& key : keys) {
            if (key.isRequired && !table.contains(key.name))
                fail(table.source(), fmt::format("this {} has no \"{}\"", ruleKindName(kind), key.name),
                     fmt::format("Add a line {} = '...'", key.name));
        }
        if (!rule.unit.empty() && std::ranges::count(ruleUnits(), rule.unit, &RuleUnit::name) == 0)
            failUnknown(table.get("unit")->source(), "unit", rule.unit, namesOf(ruleUnits()));
        if (!names_.emplace(kind, rule.name).second)
            fail(table.get("name")->source(),
                 fmt::format("there is already a {} named \"{}\"", ruleKindName(kind), rule.name), "Rename one");
        byLine_.emplace(table.source().begin.line, std::move(rule));
    }

    [[nodiscard]] std::string textOf(const toml::node& node, std::string_view key) const
    {
        if (!node.is_string())
            fail(node.source(), fmt::format("\"{}\" must be text", key), "Put it in quotes");
        const std::string& text = node.as_string()->get();
        if (text.find_first_not_of(" \t\r\n") == std::string::npos)
            fail(node.source(), fmt::format("\"{}\" is empty", key), "Give it a value");
        return text;
    }

    void read(const toml::node& node, std::string_view key, Rule& rule, std::string Rule::* member) const
    {
        rule.*member = textOf(node, key);
    }

    void read(const toml::node& node, std::string_view key, Rule& rule, FilterMember member) const
    {
        rule.*member.text = textOf(node, key);
        try {
            static_cast<void>(Filter::parse(rule.*member.text));
        } catch (const FilterError& error) {
            std::string_view message = error.what();
            if (message.ends_with('.'))
                message.remove_suffix(1);
            fail(node.source(), fmt::format("the filter in \"{}\" is wrong: {}", key, message),
                 fmt::format("Correct it at character {}", error.position + 1));
        }
    }

    void read(const toml::node& node, std::string_view key, Rule& rule, std::vector<std::string> Rule::* member) const
    {
        const toml::array* list = node.as_array();
        if (!list || list->size() > namesPerList)
            fail(node.source(), fmt::format("\"{}\" must be a list of up to {} names", key, namesPerList),
                 fmt::format(R"(Write {} = ["tid"], for example)", key));
        for (const toml::node& entry : *list)
            (rule.*member).push_back(textOf(entry, key));
    }

    void read(const toml::node& node, std::string_view key, Rule& rule, double Rule::* member) const
    {
        const double number = node.is_number() ? node.value_or(0.0) : 0.0;
        if (std::isnan(number) || std::abs(number) < 1e-18 || std::abs(number) > 1e18)
            fail(node.source(), fmt::format("\"{}\" must be a number of a size from 1e-18 to 1e18", key),
                 fmt::format("Write {} = 1000, for example", key));
        rule.*member = number;
    }

    void read(const toml::node& node, std::string_view key, Rule& rule, bool Rule::* member) const
    {
        if (!node.is_boolean())
            fail(node.source(), fmt::format("\"{}\" must be true or false", key), "Write it without quotes");
        rule.*member = node.as_boolean()->get();
    }

    const RuleSource& source_;
    std::multimap<std::uint32_t, Rule> byLine_;
    std::set<std::pair<RuleKind, std::string>> names_;
};

std::string tomlValue(const std::string& text)
{
    // Single quotes spare a filter's double quotes their backslashes.
    const bool literal =
        text.find('"') != std::string::npos && text.find('\'') == std::string::npos && isPlainAscii(text);
    const auto flags = toml::format_flags::allow_unicode_strings |
                       (literal ? toml::format_flags::allow_literal_strings : toml::format_flags::none);
    const toml::value<std::string> value(toUtf8(text));
    std::ostringstream out;
    out << toml::toml_formatter(value, flags);
    return out.str();
}

std::string tomlValue(const std::vector<std::string>& names)
{
    std::vector<std::string> quoted;
    quoted.reserve(names.size());
    for (const std::string& name : names)
        quoted.push_back(tomlValue(name));
    return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::string tomlValue(double number)
{
    return fmt::format("{}", number);
}

std::string tomlValue(bool flag)
{
    return flag ? "true" : "false";
}

// Empty if the key has its default.
template <typename T>
std::string tomlLine(const Rule& rule, std::string_view key, T Rule::* member)
{
    return rule.*member == Rule{}.*member ? "" : fmt::format("{} = {}\n", key, tomlValue(rule.*member));
}

std::string tomlLine(const Rule& rule, std::string_view key, FilterMember member)
{
    return tomlLine(rule, key, member.text);
}

}  // namespace

std::string_view ruleKindName(RuleKind kind)
{
    return kind == RuleKind::Span ? "span" : kind == RuleKind::Counter ? "counter" : "instant";
}

std::string ruleGroup(const Rule& rule)
{
    return rule.group.empty() ? "Rules" : printable(rule.group);
}

std::span<const RuleUnit> ruleUnits()
{
    static constexpr std::array<RuleUnit, 6> units{{{"number", Unit::Number},
                                                    {"count", Unit::Count},
                                                    {"bytes", Unit::Size},
                                                    {"ns", Unit::Duration},
                                                    {"hertz", Unit::Hertz},
                                                    {"percent", Unit::Percent}}};
    return units;
}

std::vector<Rule> parseRules(const RuleSource& source)
{
    return RuleFileParser(source).parse();
}

std::string rulesAsToml(std::span<const Rule> rules)
{
    std::string text = fmt::format("version = {}\n", ruleFileVersion);
    for (const Rule& rule : rules) {
        text += fmt::format("\n[[{}]]\n", ruleKindName(rule.kind));
        for (const RuleKey& key : keysOf(rule.kind))
            text += std::visit([&](auto member) { return tomlLine(rule, key.name, member); }, key.member);
    }
    return text;
}

}  // namespace tracelane
