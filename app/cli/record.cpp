#include "app/cli/console.h"
#include "app/cli/options.h"
#include "app/cli/signals.h"
#include "core/base/text.h"
#include "core/base/text_scan.h"
#include "core/query/time_text.h"
#include "core/record/recorder.h"

#include <fmt/format.h>

namespace tracelane::cli {
namespace {

class RecordCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"record",
                "Record on a phone, or on this machine",
                {"record --adb --duration 10s -o trace.dat",
                 "record --adb --preset stalls -o launch.dat -- am start -W com.android.settings/.Settings",
                 "record --event 'irq:*' -o fio.dat -- fio job.fio"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        using enum Parameter::Kind;
        Parameters all{required(pathParameter("-o,--output", "OUT", "The trace.dat to write", options_.output))};
        all.push_back({"--adb", "[SERIAL]", "Record on a phone. Give its serial if several are connected", OneOrNone});
        all.back().take = [this](const std::string& serial) { options_.phone = serial; };
        all.push_back(choiceParameter("--preset", {record::presetNames.begin(), record::presetNames.end()},
                                      "Which events to record. Use stalls for `why`",
                                      [this](std::size_t index) { options_.preset = record::Preset(index); }));
        all.push_back({"--event", "GLOB", "Also record these events, such as 'irq:*'", Many});
        all.back().take = [this](const std::string& glob) {
            record::checkEventGlob(glob);
            options_.eventGlobs.push_back(glob);
        };
        all.push_back({"--duration", "DURATION", "Stop after this long, such as 10s (default: at Ctrl+C)"});
        all.back().take = [this](const std::string& text) {
            options_.duration = parseDuration(text);
            if (scan::isDigit(text.back()))
                throw std::invalid_argument(fmt::format("give it a unit, as in {}s", printable(text)));
        };
        all.push_back(
            {"COMMAND", "", "After --: run this on the recorded machine, and stop when it ends", AfterDashes});
        all.back().take = [this](const std::string& word) { options_.command.push_back(word); };
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        const bool isOpenEnded = !options_.duration && options_.command.empty();
        record::Listener listener;
        listener.remark = [&](const std::string& text) { console.warn(text); };
        listener.stage = [&](std::string_view stage) { console.job().progress(stage, 0); };
        listener.started = [&](const auto& /*recording*/, const std::string& summary) {
            console.say(summary + (isOpenEnded ? " Press Ctrl+C to stop." : ""));
        };
        const InterruptGuard guard(console.stopSource());
        const record::Outcome outcome = record::record(options_, listener, console.job().stop);
        forgetInterrupt();  // It is how a recording is meant to end.

        const std::string file = printable(pathText(options_.output));
        if (outcome.failure)
            console.error(outcome.failure->what());
        console.say(fmt::format("{}: {}", file, outcome.summary()));
        const int commandStatus = outcome.commandStatus.value_or(0);
        if (commandStatus != 0)
            console.error(fmt::format("{} ended with status {}.", printable(options_.command.front()), commandStatus));
        return outcome.failure || commandStatus != 0 ? ExitStatus::InputOrOutputFailed : ExitStatus::Done;
    }

private:
    record::Options options_;
};

}  // namespace

CommandPtr makeRecordCommand()
{
    return std::make_unique<RecordCommand>();
}

}  // namespace tracelane::cli
