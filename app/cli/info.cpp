#include "app/cli/destination.h"
#include "app/cli/options.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tracelane::cli {
namespace {

using InfoJson = nlohmann::ordered_json;

std::size_t cpusWithEvents(const Trace& trace)
{
    return trace.cpus().size() - static_cast<std::size_t>(std::ranges::count(trace.cpus(), noCpu));
}

std::string cpusText(const Trace& trace)
{
    const std::size_t active = cpusWithEvents(trace);
    const auto all = trace.info().cpuCount;
    if (all)
        return *all == active ? fmt::to_string(active) : fmt::format("{} ({} with events)", *all, active);
    return active == 0 ? "" : fmt::format("{} with events", active);
}

std::string spanText(const Trace& trace)
{
    const TimeRange range = trace.range();
    if (trace.size() == 0)
        return "";
    return fmt::format("{} to {} ({})", displaySeconds(range.start), displaySeconds(range.end),
                       displayDuration(static_cast<double>(range.duration())));
}

std::string factsText(const Trace& trace)
{
    const TraceInfo& info = trace.info();
    std::vector<std::pair<std::string, std::string>> facts{
        {"File", info.fileName}, {"Format", info.format}, {"Recorder", info.recorder},
        {"Kernel", info.kernel}, {"Device", info.device}, {"Command line", info.commandLine},
        {"Clock", info.clock}};
    facts.insert(facts.end(), info.details.begin(), info.details.end());
    facts.insert(facts.end(), {{"CPUs", cpusText(trace)},
                               {"Span", spanText(trace)},
                               {"Events", displayCount(trace.size())},
                               {"Lost", displayCount(trace.lostCount())}});
    std::string text;
    for (const auto& [label, value] : facts) {
        if (!value.empty())
            text += fmt::format("{:<15} {}\n", printable(label) + ':', printable(value));
    }
    return text;
}

// What is wrong with a recording, or was assumed about it.
struct Diagnosis {
    Problems problems;
    bool isAnalysed = false;  // Else they are only the reader's.
};

// The analyses take several times as long as reading, which is felt only with many events.
constexpr std::size_t mostEventsAnalysedUnasked = 1'000'000;

Diagnosis diagnose(const Document& document, bool mustAnalyse, const Job& job)
{
    const bool analyses = mustAnalyse || document.trace().size() <= mostEventsAnalysedUnasked;
    if (analyses) {
        const std::vector<TableSpec>& specs = Document::tableSpecs();
        parallelFor(specs.size(), job, [&](std::size_t at) {
            job.report("Analysing", static_cast<double>(at) / static_cast<double>(specs.size()));
            if (specs[at].listed)
                static_cast<void>(document.table(specs[at].name, job));
        });
        static_cast<void>(document.lanes(job));
        document.trace().checkUnchanged();
    }
    return {document.problems(), analyses};
}

std::string infoText(const Trace& trace, const Diagnosis& diagnosis)
{
    std::string text = factsText(trace);
    if (!trace.types().empty())
        text += "\nEvents by type:\n";
    for (const EventType& type : trace.types())
        text += fmt::format("{:>13}  {}\n", displayCount(type.count), printable(type.name));
    text += diagnosis.isAnalysed ? "\nProblems:" : "\nProblems in reading:";
    text += diagnosis.problems.empty() ? " none\n" : "\n";
    for (const Problem& problem : diagnosis.problems)
        text += fmt::format("  {}: {}\n", problem.severity == Severity::Note ? "note" : "warning", problem.message);
    if (!diagnosis.isAnalysed)
        text += "The recording is large, so its analyses were not run. Add --analyse for their problems and notes.\n";
    return text;
}

InfoJson problemJson(const Problem& problem)
{
    return {{"kind", problem.kind},
            {"count", problem.count},
            {"message", toUtf8(problem.message)},
            {"severity", problem.severity == Severity::Note ? "note" : "warning"},
            {"start_ns", problem.range ? InfoJson(problem.range->start) : InfoJson()},
            {"end_ns", problem.range ? InfoJson(problem.range->end) : InfoJson()}};
}

std::string infoJson(const Trace& trace, const Diagnosis& diagnosis)
{
    const TraceInfo& info = trace.info();
    const auto known = [](const std::string& text) { return text.empty() ? InfoJson() : InfoJson(toUtf8(text)); };
    const auto ifAnyEvent = [&](TimeNs time) { return trace.size() > 0 ? InfoJson(time) : InfoJson(); };
    InfoJson json{{"file", known(info.fileName)},
                  {"format", known(info.format)},
                  {"recorder", known(info.recorder)},
                  {"kernel", known(info.kernel)},
                  {"device", known(info.device)},
                  {"command_line", known(info.commandLine)},
                  {"clock", known(info.clock)},
                  {"cpus", info.cpuCount ? InfoJson(*info.cpuCount) : InfoJson()},
                  {"cpus_with_events", cpusWithEvents(trace)},
                  {"start_ns", ifAnyEvent(trace.range().start)},
                  {"end_ns", ifAnyEvent(trace.range().end)},
                  {"duration_ns", ifAnyEvent(trace.range().duration())},
                  {"events", trace.size()},
                  {"event_counts", InfoJson::object()},
                  {"lost", trace.lostCount()},
                  {"problems", InfoJson::array()},
                  {"analysed", diagnosis.isAnalysed}};
    for (const EventType& type : trace.types()) {
        if (type.count > 0)
            json["event_counts"][toUtf8(type.name)] = type.count;
    }
    for (const Problem& problem : diagnosis.problems)
        json["problems"].push_back(problemJson(problem));
    return json.dump(2, ' ', true) + '\n';
}

class InfoCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"info",
                "Show where a recording came from, what is in it, and what was lost",
                {"info perf.data", "info perf.data --format json"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        Parameters all{recordingParameter(file_),
                       choiceParameter("--format", {"text", "json"}, "The output format",
                                       [this](std::size_t index) { asJson_ = index == 1; }),
                       flagParameter("--analyse", "Run the analyses for their warnings, even above a million events",
                                     mustAnalyse_),
                       outputParameter(target_)};
        inputs_.addReading(all);
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        Destination output(target_, inputs_.with({file_}), console);
        inputs_.keepNoIndexes();
        const DocumentPtr document = inputs_.open(file_, console.job());
        const Trace& trace = document->trace();
        const Diagnosis diagnosis = diagnose(*document, mustAnalyse_, console.job());
        console.warn(trace.info().fileName, diagnosis.problems);
        output.write(asJson_ ? infoJson(trace, diagnosis) : infoText(trace, diagnosis));
        output.commit();
        return ExitStatus::Done;
    }

private:
    std::filesystem::path file_;
    std::filesystem::path target_;
    Inputs inputs_;
    bool asJson_ = false;
    bool mustAnalyse_ = false;
};

}  // namespace

CommandPtr makeInfoCommand()
{
    return std::make_unique<InfoCommand>();
}

}  // namespace tracelane::cli
