#pragma once

#include "core/analysis/rules/rule.h"

#include <filesystem>

namespace tracelane {

// $XDG_CONFIG_HOME/tracelane/rules, whose *.toml files always apply. Empty if the user has no home.
[[nodiscard]] std::filesystem::path userRulesFolder();

// By extension, or by a line such as [[span]] near its start.
[[nodiscard]] bool isRuleFile(const std::filesystem::path& path);

// Reads and checks one file. Throws Error.
[[nodiscard]] RuleSource loadRuleFile(const std::filesystem::path& path);

// The files of userRulesFolder() by name, then these; a text that comes twice is kept once. Throws Error.
[[nodiscard]] std::vector<RuleSource> loadRules(std::span<const std::filesystem::path> files);

// Writes a file of one rule, whole or not at all. Throws Error.
RuleSource saveRuleFile(const std::filesystem::path& path, const Rule& rule);

// Saves a rule in userRulesFolder(), in a new file or in the one that holds nothing but a rule of its kind and name.
RuleSource saveUserRule(const Rule& rule);

// Takes the rule of this kind and name out of the sources, and drops those that held nothing else. No file changes.
void removeRule(std::vector<RuleSource>& sources, const Rule& rule);

// Appends a source, in place of any with the same name or the same text.
void addRuleSource(std::vector<RuleSource>& sources, RuleSource source);
[[nodiscard]] std::vector<RuleSource> withRules(std::vector<RuleSource> sources, std::span<const RuleSource> more);

}  // namespace tracelane
