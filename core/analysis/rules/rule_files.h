#pragma once

#include "core/analysis/analysis.h"

#include <filesystem>

namespace tracelane {

// $XDG_CONFIG_HOME/tracelane/rules, whose *.toml files always apply. Empty if the user has no home.
[[nodiscard]] std::filesystem::path userRulesFolder();

// Reads and checks one file. Throws Error.
[[nodiscard]] RuleSource loadRuleFile(const std::filesystem::path& path);

// The files of userRulesFolder() by name, then these; a text that comes twice is kept once. Throws Error.
[[nodiscard]] std::vector<RuleSource> loadRules(std::span<const std::filesystem::path> files);

// Appends a source, in place of any with the same name or the same text.
void addRuleSource(std::vector<RuleSource>& sources, RuleSource source);

}  // namespace tracelane
