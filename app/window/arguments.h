#pragma once

#include "core/trace/time.h"

#include <QSize>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tracelane::app {

struct Arguments {
    std::filesystem::path file;
    bool sample = false;
    std::string filter;
    std::optional<TimeRange> time;
    std::vector<std::filesystem::path> rules;
    std::filesystem::path formats;
    std::filesystem::path kallsyms;
    std::filesystem::path compare;
    std::filesystem::path report;
    std::filesystem::path screenshot;
    std::optional<QSize> size;
};

// Or the exit status, once help, the version or a mistake has been printed. Needs no display.
[[nodiscard]] std::variant<Arguments, int> parseArguments(int argc, char** argv);

// What an output must never replace.
[[nodiscard]] std::vector<std::filesystem::path> inputFilesOf(const Arguments& arguments);

}  // namespace tracelane::app
