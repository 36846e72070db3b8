#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace tracelane::cli {

class Console;

enum class ExitStatus : std::uint8_t {
    Done = 0,
    InputOrOutputFailed = 1,
    WrongUsage = 2,
    ConditionMatched = 3,
};

// The command line or a filter is wrong. The message is printable, and may have several lines.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// One argument that a command takes.
struct Parameter {
    enum class Kind : std::uint8_t { Flag, One, OneOrNone, Many, AfterDashes };

    std::string names;      // "-o,--output", or "FILE" for one that is known by its place.
    std::string valueName;  // In the help.
    std::string help;
    Kind kind = Kind::One;
    bool isRequired = false;
    std::function<void(const std::string& value)> take;  // May throw std::invalid_argument or UsageError.
};

using Parameters = std::vector<Parameter>;

[[nodiscard]] Parameter flagParameter(std::string names, std::string help, bool& isSet);
[[nodiscard]] Parameter pathParameter(std::string names, std::string valueName, std::string help,
                                      std::filesystem::path& path);
[[nodiscard]] Parameter required(Parameter parameter);

// A subcommand. It holds the values of its parameters.
class Command {
public:
    struct Help {
        std::string name;
        std::string summary;
        std::vector<std::string> examples;  // What follows the program's name.
    };

    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;

    [[nodiscard]] virtual Help help() const = 0;
    [[nodiscard]] virtual Parameters parameters() = 0;

    // Throws Error, UsageError, OutputClosed or Cancelled.
    [[nodiscard]] virtual ExitStatus run(Console& console) = 0;
};

using CommandPtr = std::unique_ptr<Command>;

#define TRACELANE_COMMAND(make) [[nodiscard]] CommandPtr make();
#include "app/cli/commands.def"
#undef TRACELANE_COMMAND

}  // namespace tracelane::cli
