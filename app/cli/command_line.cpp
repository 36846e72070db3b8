#include "app/cli/command_line.h"

#include "core/base/text.h"
#include "core/io/output.h"
#include "core/query/spelling.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane::cli {
namespace {

constexpr std::string_view programName = "tracelane-cli";

std::string examplesText(const std::vector<std::string>& examples)
{
    std::string text = "Examples:";
    for (const std::string& example : examples)
        text += fmt::format("\n  {} {}", programName, example);
    return text;
}

Command& chosenCommand(const CLI::App& app, std::span<const CommandPtr> commands)
{
    const std::string name = app.get_subcommands().front()->get_name();
    return **std::ranges::find(commands, name, [](const CommandPtr& command) { return command->help().name; });
}

// The examples are not CLI11's footer, since its newer versions wrap that, which breaks a command.
std::string helpText(const CLI::App& app, std::span<const CommandPtr> commands)
{
    if (!app.get_subcommands().empty())
        return app.help() + examplesText(chosenCommand(app, commands).help().examples) + '\n';
    std::vector<std::string> firstExamples;
    for (const CommandPtr& command : commands)
        firstExamples.push_back(command->help().examples.front());
    return fmt::format("{}{}\n\n`{} COMMAND --help` lists a command's options.\nExit status: 0 done, 1 the input or "
                       "output failed, 2 wrong usage, 3 --fail-if matched or could not judge.\n",
                       app.help(), examplesText(firstExamples), programName);
}

void takeValue(const Parameter& parameter, const std::string& value)
{
    try {
        parameter.take(value);
    } catch (const std::invalid_argument& wrong) {
        throw UsageError(fmt::format("{}: {}", parameter.names, wrong.what()));
    }
}

void declare(CLI::App& app, const Parameter& parameter)
{
    if (parameter.kind == Parameter::Kind::Flag) {
        app.add_flag_callback(parameter.names, [parameter] { parameter.take({}); }, parameter.help);
        return;
    }
    const auto takeAll = [parameter](const CLI::results_t& values) {
        for (const std::string& value : values)
            takeValue(parameter, value);
        return true;
    };
    CLI::Option* option = app.add_option(parameter.names, takeAll, parameter.help)->required(parameter.isRequired);
    option->type_name(parameter.valueName);
    if (parameter.kind == Parameter::Kind::OneOrNone)
        option->expected(0, 1);
    if (parameter.kind == Parameter::Kind::Many || parameter.kind == Parameter::Kind::AfterDashes) {
        option->take_all();
        if (option->get_positional())
            option->expected(1, -1)->allow_extra_args();
    }
}

// CLI11 would take a "--" for the end of an optional value, and go on to read options.
void takeWordsAfterDashes(const Parameter& parameter, std::vector<std::string>& arguments)
{
    const auto dashes = std::ranges::find(arguments, "--");
    if (dashes != arguments.end())
        std::for_each(dashes + 1, arguments.end(), parameter.take);
    arguments.erase(dashes, arguments.end());
}

void refuseUnknownCommand(std::span<const CommandPtr> commands, const std::string& word)
{
    std::vector<std::string> names;
    for (const CommandPtr& command : commands)
        names.push_back(command->help().name);
    if (word.starts_with('-') || std::ranges::find(names, word) != names.end())
        return;
    std::error_code missing;
    const std::string hint = std::filesystem::exists(pathFromText(word), missing)
                                 ? fmt::format(" For what is in that file: {} info {}", programName, printable(word))
                                 : suggestNearest(word, names);
    throw UsageError(
        fmt::format("There is no command {}.{}\nThe commands are {}.", printable(word), hint, fmt::join(names, ", ")));
}

void printWhole(const std::string& text)
{
    StandardOutput output;
    output.write(text);
    output.commit();
}

}  // namespace

Command* parseCommandLine(std::span<const CommandPtr> commands, std::vector<std::string> arguments)
{
    CLI::App app("Explains storage I/O in kernel traces: perf.data, trace.dat, ftrace text, blktrace and Perfetto.\n",
                 std::string(programName));
    app.allow_windows_style_options(false)->require_subcommand(1);
    app.set_version_flag("--version", fmt::format("{} {}", programName, TRACELANE_VERSION), "Print the version");
    app.set_help_flag("-h,--help", "Print this help");
    app.get_formatter()->column_width(34);
    app.get_formatter()->label("REQUIRED", "");
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.get_formatter()->label("Positionals", "Arguments");

    for (const CommandPtr& command : commands) {
        const Command::Help help = command->help();
        CLI::App* subcommand = app.add_subcommand(help.name, help.summary)->group("Commands");
        for (const Parameter& parameter : command->parameters()) {
            declare(*subcommand, parameter);
            if (parameter.kind == Parameter::Kind::AfterDashes && !arguments.empty() && arguments.front() == help.name)
                takeWordsAfterDashes(parameter, arguments);
        }
    }

    if (arguments.empty())
        throw UsageError("A command is needed.\n\n" + helpText(app, commands));
    if (arguments.front() == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
    }
    refuseUnknownCommand(commands, arguments.front());
    try {
        std::ranges::reverse(arguments);  // CLI11 takes them from the back.
        app.parse(arguments);
    } catch (const CLI::CallForHelp&) {
        printWhole(helpText(app, commands));
        return nullptr;
    } catch (const CLI::CallForVersion& version) {
        printWhole(std::string(version.what()) + '\n');
        return nullptr;
    } catch (const CLI::ParseError& wrong) {
        const auto chosen = app.get_subcommands();
        throw UsageError(fmt::format("{}\nSee `{} {}--help`.", printable(wrong.what()), programName,
                                     chosen.empty() ? "" : chosen.front()->get_name() + ' '));
    }
    return &chosenCommand(app, commands);
}

}  // namespace tracelane::cli
