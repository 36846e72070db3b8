#include "app/window/arguments.h"

#include "core/base/text.h"
#include "core/io/platform.h"
#include "core/query/filter.h"
#include "core/query/time_text.h"

#include <CLI/CLI.hpp>
#include <QRegularExpression>
#include <iostream>
#include <variant>

namespace tracelane::app {
namespace {

constexpr const char* examples = R"(Examples:
  tracelane perf.data
  tracelane --sample
  tracelane perf.data --filter 'name == WRITE_10 && latency_ns > 2ms'
  tracelane perf.data --time 36.8,37.1 --screenshot burst.png
  tracelane old.data --compare new.data --report firmware.html

In the window, ? lists the keys and F1 opens the manual. For scripts, see tracelane-cli --help.)";

QSize parseWindowSize(const std::string& text)
{
    const auto match = QRegularExpression(R"(^([1-9]\d{2,3})x([1-9]\d{2,3})$)").match(QString::fromStdString(text));
    if (!match.hasMatch())
        throw std::invalid_argument("give a width and a height from 100 to 9999, such as 1600x1000");
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

// `take` is given the option's text, and throws if it is wrong.
CLI::Option* addTextOption(CLI::App& app, const std::string& name, const std::string& kind, const std::string& help,
                           const std::function<void(const std::string&)>& take)
{
    const auto checked = [name, take](const std::string& text) {
        try {
            take(text);
        } catch (const std::exception& error) {
            throw CLI::ValidationError(name, error.what());
        }
    };
    return app.add_option_function<std::string>(name, checked, help)->type_name(kind);
}

}  // namespace

std::variant<Arguments, int> parseArguments(int argc, char** argv)
{
    Arguments arguments;
    CLI::App app("Shows a recording of kernel tracepoints: perf.data, trace.dat, ftrace text or Perfetto.",
                 "tracelane");
    app.set_version_flag("--version", "tracelane " TRACELANE_VERSION);
    const auto addPath = [&](const std::string& name, const std::string& kind, const std::string& help, auto& path) {
        return addTextOption(app, name, kind, help, [&path](const std::string& text) { path = pathFromText(text); });
    };

    CLI::Option* file = addPath("FILE", "", "A recording or a workspace; - reads standard input", arguments.file);
    app.add_flag("--sample", arguments.sample, "Open the sample recording")->excludes(file);
    addTextOption(app, "--filter", "EXPR", "Start with this filter", [&](const std::string& text) {
        std::ignore = Filter::parse(text);
        arguments.filter = text;
    });
    addTextOption(app, "--time", "FROM,TO", "Zoom to these seconds of the trace's clock; either may be empty",
                  [&](const std::string& text) { arguments.time = parseTimeRange(text); });
    std::vector<std::string> rules;
    app.add_option("--rules", rules, "Add a rule file; may be repeated")->type_name("FILE")->allow_extra_args(false);
    addPath("--formats", "SOURCE", "Take lost formats from a recording or a tracefs folder", arguments.formats);
    addPath("--kallsyms", "FILE", "Take kernel symbols from a copy of /proc/kallsyms", arguments.kallsyms);
    addPath("--screenshot", "OUT.png", "Save a picture of the window once all is drawn, and exit",
            arguments.screenshot);
    addPath("--compare", "AFTER", "Compare FILE with this recording", arguments.compare)->needs(file);
    addPath("--report", "OUT.html", "Write a report as one web page, and exit", arguments.report)
        ->needs(file)
        ->excludes("--filter")
        ->excludes("--screenshot");
    addTextOption(app, "--size", "WxH", "The window's size, such as 1600x1000",
                  [&](const std::string& text) { arguments.size = parseWindowSize(text); });

    try {
        const std::vector<std::string> words = platform::arguments(argc, argv);
        app.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them last first.
    } catch (const CLI::CallForHelp&) {
        std::cout << app.help() << examples << '\n';  // Newer versions of CLI11 would wrap a footer's commands.
        return 0;
    } catch (const CLI::Success& success) {
        return app.exit(success);
    } catch (const CLI::ParseError& error) {
        std::cerr << "tracelane: " << printable(error.what()) << "\nSee tracelane --help.\n";
        return 2;
    }
    std::ranges::transform(rules, std::back_inserter(arguments.rules), pathFromText);
    return arguments;
}

std::vector<std::filesystem::path> inputFilesOf(const Arguments& arguments)
{
    std::vector<std::filesystem::path> inputs = arguments.rules;
    inputs.insert(inputs.end(), {arguments.file, arguments.compare, arguments.formats, arguments.kallsyms});
    std::erase(inputs, std::filesystem::path());
    return inputs;
}

}  // namespace tracelane::app
