#include "core/analysis/rules/rule_files.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/output.h"
#include "core/io/platform.h"
#include "core/io/storage.h"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>
#include <fstream>

namespace tracelane {
namespace {

std::vector<std::filesystem::path> userRuleFiles()
{
    std::vector<std::filesystem::path> files;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(userRulesFolder(), absent)) {
        const bool isHidden = pathText(entry.path().filename()).starts_with('.');
        if (entry.path().extension() == ".toml" && !isHidden)
            files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

bool isSameRule(const Rule& left, const Rule& right)
{
    return left.kind == right.kind && left.name == right.name;
}

bool mayHoldRule(const std::filesystem::path& path, const Rule& rule)
{
    std::error_code absent;
    if (!std::filesystem::exists(path, absent))
        return true;
    try {
        const std::vector<Rule> held = parseRules(loadRuleFile(path));
        return held.size() == 1 && isSameRule(held.front(), rule);
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

std::filesystem::path userRulesFolder()
{
    for (const char* variable : {"XDG_CONFIG_HOME", "APPDATA"}) {
        if (const auto folder = platform::pathFromEnvironment(variable); !folder.empty())
            return folder / "tracelane" / "rules";
    }
    const auto home = platform::pathFromEnvironment("HOME");
    return home.empty() ? home : home / ".config" / "tracelane" / "rules";
}

bool isRuleFile(const std::filesystem::path& path)
{
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent))
        return false;
    std::string head(4096, '\0');
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    const auto hasLine = [text = "\n" + head.substr(0, head.find('\0'))](RuleKind kind) {
        return text.find(fmt::format("\n[[{}]]", ruleKindName(kind))) != std::string::npos;
    };
    return path.extension() == ".toml" || std::ranges::any_of(ruleKinds, hasLine);
}

RuleSource loadRuleFile(const std::filesystem::path& path)
{
    RuleSource source{pathText(path), readSmallFile(path, ruleFileBytes)};
    static_cast<void>(parseRules(source));
    return source;
}

std::vector<RuleSource> loadRules(std::span<const std::filesystem::path> files)
{
    std::vector<RuleSource> sources;
    for (const std::filesystem::path& path : userRuleFiles())
        addRuleSource(sources, loadRuleFile(path));
    for (const std::filesystem::path& path : files)
        addRuleSource(sources, loadRuleFile(path));
    return sources;
}

RuleSource saveRuleFile(const std::filesystem::path& path, const Rule& rule)
{
    RuleSource source{pathText(path), rulesAsToml({&rule, 1})};
    FileOutput output(path);
    output.write(source.text);
    output.commit();
    return source;
}

RuleSource saveUserRule(const Rule& rule)
{
    const std::filesystem::path folder = userRulesFolder();
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error)
        throw Error(pathText(folder), fmt::format("the folder for rules cannot be made ({})", error.message()),
                    "Save the rule in another place");
    std::string stem = rule.name.substr(0, 60);
    std::ranges::replace_if(stem, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
    std::filesystem::path path = folder / (stem + ".toml");
    for (int number = 2; !mayHoldRule(path, rule); ++number)
        path = folder / fmt::format("{}-{}.toml", stem, number);
    return saveRuleFile(path, rule);
}

void removeRule(std::vector<RuleSource>& sources, const Rule& rule)
{
    std::vector<RuleSource> kept;
    for (RuleSource& source : sources) {
        std::vector<Rule> held = parseRules(source);
        if (std::erase_if(held, [&](const Rule& other) { return isSameRule(other, rule); }) > 0)
            source.text = rulesAsToml(held);
        if (!held.empty())
            kept.push_back(std::move(source));
    }
    sources = std::move(kept);
}

void addRuleSource(std::vector<RuleSource>& sources, RuleSource source)
{
    std::erase_if(sources, [&](const RuleSource& old) { return old.name == source.name || old.text == source.text; });
    sources.push_back(std::move(source));
}

std::vector<RuleSource> withRules(std::vector<RuleSource> sources, std::span<const RuleSource> more)
{
    for (const RuleSource& source : more)
        addRuleSource(sources, source);
    return sources;
}

}  // namespace tracelane
