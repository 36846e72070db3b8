#include "app/cli/destination.h"
#include "app/cli/options.h"
#include "app/cli/signals.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/document/matches.h"
#include "core/export/chrome_trace.h"
#include "core/sql/data_set.h"
#include "core/view/indexed_lane.h"

#include <fmt/format.h>
#include <sstream>

namespace tracelane::cli {
namespace {

// The filter means here what it means in the window, where it also spans every table.
Matches matchesOf(const Presentation& presentation, const Filter& filter, const Job& job)
{
    Matches matches = findMatches(presentation, filter, {}, job);
    if (matches.error.empty())
        return matches;
    try {
        static_cast<void>(filter.bind(*presentation.document->events()));
    } catch (const FilterError& wrong) {
        throw filterUsageError(filter.text(), wrong);
    }
    throw UsageError(matches.error);
}

class ExportCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"export",
                "Write the timeline for Perfetto's viewer, or the tables for DuckDB and Spark",
                {"export perf.data -o lanes.json", "export perf.data --filter 'latency_ns > 2ms' -o slow.json",
                 "export *.data --tables fleet", "export *.data --tables reads --only ufs-commands,fsyncs"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        const auto takeNames = [this](const std::string& text) {
            std::istringstream names(text);
            for (std::string name; std::getline(names >> std::ws, name, ',');)
                only_.push_back(name);
        };
        Parameters all{
            recordingsParameter(files_),
            outputParameter(target_),
            pathParameter("--tables", "DIR", "Add every table to the data set in this folder", dataSet_),
            {"--only", "A,B,...", "With --tables: just these tables", Parameter::Kind::Many, false, takeNames}};
        addQuery(all, query_);
        const std::size_t firstSetting = all.size();
        inputs_.addAnalysis(all);
        inputs_.addReading(all);

        // A recording that was exported with other settings is not done.
        for (Parameter& setting : std::span(all).subspan(firstSetting)) {
            setting.take = [this, names = setting.names, take = setting.take](const std::string& text) {
                take(text);
                settings_ += names.ends_with("--jobs") ? "" : fmt::format("{} {}\n", names, text);
            };
        }
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        if (!dataSet_.empty())
            return exportTables(console);
        if (files_.size() > 1 || !only_.empty())
            throw UsageError("Several recordings, and --only, need --tables DIR. Lanes are written for one recording.");
        Destination output(target_, inputs_.with(files_), console);
        const PresentationPtr presentation = present(inputs_.open(files_.front(), console.job()), console.job());
        const Trace& trace = presentation->document->trace();
        console.warn(trace.info().fileName, presentation->problems);
        warnIfOutside(trace, query_.time, console);

        const Matches matches = matchesOf(*presentation, query_.filter, console.job());
        std::vector<LaneExport> lanes;
        for (const auto& indexed : presentation->lanes) {
            LaneExport& part = lanes.emplace_back(LaneExport{&indexed->lane()});
            if (const auto kept = matches.rows.find(part.lane->table.get());
                kept != matches.rows.end() && indexed->isFilterable())
                part.rows = kept->second;
        }
        exportChromeTrace(lanes, query_.time, output, console.job());
        trace.checkUnchanged();
        output.commit();
        return ExitStatus::Done;
    }

private:
    [[nodiscard]] ExitStatus exportTables(Console& console)
    {
        if (!target_.empty() || !query_.filter.empty() || query_.time != TimeRange::all())
            throw UsageError("--tables writes whole tables into its folder, so it takes no -o, --filter or --time.");
        inputs_.prepare(console.job());
        for (const RuleSource& rules : inputs_.analysis().rules)
            settings_ += rules.text;
        const DataSet dataSet(dataSet_, only_, settings_);
        std::size_t skipped = 0;
        std::size_t failures = 0;
        inputs_.keepNoIndexes();
        for (const std::filesystem::path& file : files_) {
            const std::string stamp = dataSet.stampOf(file);
            if (dataSet.has(stamp))
                ++skipped;
            else if (!addRecording(dataSet, file, stamp, console))
                ++failures;
        }
        console.error(fmt::format("{} written, {} done before, {} could not be read.",
                                  counted(files_.size() - skipped - failures, "recording"), skipped, failures));
        return failures == 0 ? ExitStatus::Done : ExitStatus::InputOrOutputFailed;
    }

    // A recording that is at fault is passed over. A folder that cannot be written ends the command.
    [[nodiscard]] bool addRecording(const DataSet& dataSet, const std::filesystem::path& file, const std::string& stamp,
                                    Console& console)
    {
        DocumentPtr document;
        try {
            document = inputs_.open(file, console.job());
            const std::string& name = document->trace().info().fileName;
            const InterruptGuard guard(console.stopSource());
            for (const std::string& lacking : dataSet.add(file, stamp, *document, console.job()))
                console.warn(fmt::format("{}: {}", printable(name), lacking));
            console.warn(name, document->problems());
            return true;
        } catch (const Error& failure) {
            if (document && !document->trace().changed())
                throw;
            console.error(failure.what());
            return false;
        }
    }

    std::vector<std::filesystem::path> files_;
    std::filesystem::path dataSet_;
    std::vector<std::string> only_;
    std::string settings_;
    std::filesystem::path target_;
    Inputs inputs_;
    Query query_;
};

}  // namespace

CommandPtr makeExportCommand()
{
    return std::make_unique<ExportCommand>();
}

}  // namespace tracelane::cli
