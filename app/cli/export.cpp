#include "app/cli/destination.h"
#include "app/cli/options.h"
#include "core/document/matches.h"
#include "core/export/chrome_trace.h"
#include "core/view/indexed_lane.h"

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
                "Write the lanes as Chrome trace JSON, which Perfetto opens",
                {"export perf.data -o lanes.json", "export perf.data --filter 'latency_ns > 2ms' -o slow.json"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        Parameters all{recordingParameter(file_), outputParameter(target_)};
        addQuery(all, query_);
        inputs_.addAnalysis(all);
        inputs_.addReading(all);
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        Destination output(target_, inputs_.with({file_}), console);
        const PresentationPtr presentation = present(inputs_.open(file_, console.job()), console.job());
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
    std::filesystem::path file_;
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
