#include "app/cli/options.h"

#include "app/cli/console.h"
#include "core/analysis/rules/rule_files.h"
#include "core/query/number_text.h"
#include "core/query/spelling.h"
#include "core/query/time_text.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>
#include <utility>

namespace tracelane::cli {
namespace {

Filter parseFilterArgument(const std::string& text)
{
    try {
        return Filter::parse(text);
    } catch (const FilterError& wrong) {
        throw filterUsageError(text, wrong);
    }
}

std::string nameOfFormat(ExportFormat format)
{
    switch (format) {
    case ExportFormat::Text:
        return "text";
    case ExportFormat::Fields:
        return "fields";
    case ExportFormat::Csv:
        return "csv";
    case ExportFormat::Jsonl:
        return "jsonl";
    case ExportFormat::Tsv:
        break;
    }
    return "tsv";
}

}  // namespace

void Inputs::addReading(Parameters& parameters)
{
    parameters.push_back(pathParameter(
        "--formats", "SOURCE", "Take missing event formats from a recording of the same boot, or a tracefs copy",
        source_.formats));
    parameters.push_back(
        pathParameter("--kallsyms", "FILE", "Take kernel symbols from a copy of /proc/kallsyms", source_.kallsyms));
    parameters.push_back({"-j,--jobs", "N", "Use N threads (default: one for each core)"});
    parameters.back().take = [](const std::string& text) { setWorkerCount(parseCount(text, 1024)); };
}

void Inputs::addAnalysis(Parameters& parameters)
{
    needsRules_ = true;
    parameters.push_back({"--rules", "FILE", "Also apply the rules in this TOML file", Parameter::Kind::Many});
    parameters.back().take = [this](const std::string& text) { ruleFiles_.push_back(pathFromText(text)); };
    parameters.push_back({"--burst-gap", "DURATION", "The idle time that ends a burst (default: 50ms)"});
    parameters.back().take = [this](const std::string& text) { source_.analysis.burstGap = parseDuration(text); };
    parameters.push_back({"--stall-min", "DURATION", "The shortest wait that counts as a stall (default: 10ms)"});
    parameters.back().take = [this](const std::string& text) { source_.analysis.stallMin = parseDuration(text); };
}

std::vector<std::filesystem::path> Inputs::with(std::vector<std::filesystem::path> recordings) const
{
    if (std::ranges::count(recordings, "-") + (source_.formats == "-") + (source_.kallsyms == "-") > 1)
        throw UsageError("Standard input (-) can be read only once.");
    recordings.insert(recordings.end(), ruleFiles_.begin(), ruleFiles_.end());
    recordings.insert(recordings.end(), {source_.formats, source_.kallsyms});
    std::erase(recordings, std::filesystem::path());
    return recordings;
}

void Inputs::prepare(const Job& job)
{
    source_.readSupplements(job);
    if (std::exchange(needsRules_, false))
        source_.analysis.rules = loadRules(ruleFiles_);
}

DocumentPtr Inputs::open(const std::filesystem::path& recording, const Job& job)
{
    prepare(job);
    Source source = source_;
    source.path = recording;
    return openDocument(std::move(source), job);
}

unsigned parseCount(const std::string& text, unsigned most)
{
    const auto count = parseDigits(text);
    if (!count || *count > most)
        throw std::invalid_argument(fmt::format("\"{}\" is not a number from 0 to {}", printable(text), most));
    return static_cast<unsigned>(*count);
}

void addQuery(Parameters& parameters, Query& query)
{
    parameters.push_back({"--filter", "EXPR", "Keep what matches, such as 'comm == fio && cpu in (0, 1)'"});
    parameters.back().take = [&query](const std::string& text) { query.filter = parseFilterArgument(text); };
    parameters.push_back({"--time", "FROM,TO", "Keep this time range, in trace seconds, such as 38.7,38.8 or ,40"});
    parameters.back().take = [&query](const std::string& text) { query.time = parseTimeRange(text); };
}

UsageError filterUsageError(std::string_view filterText, const FilterError& error)
{
    const auto width = [](std::string_view text) { return characterCount(printable(text)); };
    const std::size_t position = std::min(error.position, filterText.size());
    return UsageError{
        fmt::format("{}\n  {}\n  {}{}", error.what(), printable(filterText),
                    std::string(width(filterText.substr(0, position)), ' '),
                    std::string(std::max<std::size_t>(1, width(filterText.substr(position, error.length))), '^'))};
}

Rows queryRows(const Document& document, std::string_view table, const Query& query, Console& console)
{
    warnIfOutside(document.trace(), query.time, console);
    if (table == document.events()->name && query.unknownNames == UnknownNames::AreErrors) {
        for (const std::string& warning : query.filter.warnings(document.trace()))
            console.warn(warning);
    }
    try {
        return document.query(table, query, console.job());
    } catch (const FilterError& wrong) {
        console.warn(document.trace().info().fileName, document.problems());  // They may say why a field is missing.
        throw filterUsageError(query.filter.text(), wrong);
    }
}

void warnIfOutside(const Trace& trace, TimeRange range, Console& console)
{
    if (trace.size() > 0 && !range.overlaps(trace.range())) {
        console.warn(fmt::format("{}: The time range is outside the recording, which runs from {} to {}.",
                                 printable(trace.info().fileName), displaySeconds(trace.range().start),
                                 displaySeconds(trace.range().end)));
    }
}

const TableSpec* knownTable(const std::string& name)
{
    const TableSpec* spec = Document::findSpec(name);
    if (spec || name == "events")
        return spec;
    std::vector<std::string> names{"events"};
    for (const TableSpec& known : Document::tableSpecs()) {
        if (known.listed)
            names.push_back(known.name);
    }
    std::error_code missing;
    const bool isFile = std::filesystem::exists(pathFromText(name), missing);
    throw UsageError(fmt::format("There is no table {}.{}\nThe tables are {}.", printable(name),
                                 isFile ? " The table's name comes before the file." : suggestNearest(name, names),
                                 fmt::join(names, ", ")));
}

Parameter recordingParameter(std::filesystem::path& path)
{
    return required(pathParameter("FILE", "", "The recording, or - for standard input", path));
}

Parameter recordingsParameter(std::vector<std::filesystem::path>& paths)
{
    // Patterns that overlap name a recording twice, and its rows must not count twice.
    const auto take = [&paths, named = std::make_shared<std::set<std::string>>()](const std::string& text) {
        if (text.empty())
            throw std::invalid_argument("the name is empty");
        if (named->insert(text).second)
            paths.push_back(pathFromText(text));
    };
    return {"FILE", "", "The recordings, or - for standard input", Parameter::Kind::Many, true, take};
}

Parameter outputParameter(std::filesystem::path& path)
{
    return pathParameter("-o,--output", "OUT", "Write to this file. An error leaves the old file as it was", path);
}

Parameter choiceParameter(std::string names, std::vector<std::string> choices, const std::string& help,
                          std::function<void(std::size_t)> take)
{
    Parameter parameter{std::move(names), fmt::format("{}", fmt::join(choices, "|")),
                        fmt::format("{} (default: {})", help, choices.front())};
    parameter.take = [choices = std::move(choices), take = std::move(take)](const std::string& text) {
        const auto found = std::ranges::find(choices, text);
        if (found == choices.end())
            throw std::invalid_argument(fmt::format("\"{}\" is none of {}", printable(text), fmt::join(choices, ", ")));
        take(static_cast<std::size_t>(found - choices.begin()));
    };
    return parameter;
}

Parameter formatParameter(std::vector<ExportFormat> formats, ExportFormat& format)
{
    format = formats.front();
    std::vector<std::string> names;
    std::ranges::transform(formats, std::back_inserter(names), nameOfFormat);
    return choiceParameter("--format", std::move(names), "The output format",
                           [formats = std::move(formats), &format](std::size_t index) { format = formats[index]; });
}

}  // namespace tracelane::cli
