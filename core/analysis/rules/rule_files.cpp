#include "core/analysis/rules/rule_files.h"

#include "core/analysis/rules/rule.h"
#include "core/io/platform.h"
#include "core/io/storage.h"
#include "core/io/text.h"

#include <algorithm>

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

void addRuleSource(std::vector<RuleSource>& sources, RuleSource source)
{
    std::erase_if(sources, [&](const RuleSource& old) { return old.name == source.name || old.text == source.text; });
    sources.push_back(std::move(source));
}

}  // namespace tracelane
