#include "core/document/report/why.h"

#include "app/cli/destination.h"
#include "app/cli/options.h"

namespace tracelane::cli {
namespace {

class WhyCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"why",
                "Say what was slow in a recording, why, and who caused it",
                {"why perf.data", "why perf.data --stall-min 2ms", "why perf.data --filter 'operation == fsync'"}};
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
        const DocumentPtr document = inputs_.open(file_, console.job());
        // For its errors and warnings about the filter and the time.
        static_cast<void>(queryRows(*document, "stalls", query_, console));
        const Why why = findWhy(*document, query_, console.job());
        console.warn(document->trace().info().fileName, document->problems());
        output.write(whyAsText(why));
        document->trace().checkUnchanged();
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

CommandPtr makeWhyCommand()
{
    return std::make_unique<WhyCommand>();
}

}  // namespace tracelane::cli
