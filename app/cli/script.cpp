#include "app/cli/destination.h"
#include "app/cli/options.h"
#include "core/base/text.h"

namespace tracelane::cli {
namespace {

class ScriptCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"script",
                "Print every event in time order",
                {"script perf.data", "script perf.data --format csv -o events.csv",
                 R"(script perf.data --filter 'event == "ufs:ufshcd_command" && transfer_len >= 512K')",
                 "script - --format jsonl < perf.data"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        using enum ExportFormat;
        Parameters all{recordingParameter(file_), formatParameter({Text, Fields, Csv, Jsonl}, options_.format),
                       outputParameter(target_)};
        addQuery(all, query_);
        all.push_back(flagParameter("--ns", "Print times in nanosecond precision", options_.nanoseconds));
        all.push_back(flagParameter("--stacks", "Add each event's call chain", options_.stacks));
        inputs_.addAnalysis(all);
        inputs_.addReading(all);
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        if (options_.stacks && options_.format == ExportFormat::Csv)
            throw UsageError("CSV has no place for call chains. Use --stacks with --format text, fields or jsonl.");
        Destination output(target_, inputs_.with({file_}), console);
        const DocumentPtr document = inputs_.open(file_, console.job());
        const Trace& trace = document->trace();
        const Rows events = queryRows(*document, "events", query_, console);
        console.warn(trace.info().fileName, trace.problems());
        if (options_.stacks && !trace.hasStacks())
            console.warn(printable(trace.info().fileName) + ": It has no call chains. Record with -g to get them.");

        exportRows(*events.table, events.rows, options_, output, console.job());
        trace.checkUnchanged();
        output.commit();
        return ExitStatus::Done;
    }

private:
    std::filesystem::path file_;
    std::filesystem::path target_;
    Inputs inputs_;
    Query query_;
    ExportOptions options_;
};

}  // namespace

CommandPtr makeScriptCommand()
{
    return std::make_unique<ScriptCommand>();
}

}  // namespace tracelane::cli
