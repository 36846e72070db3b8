#include "app/cli/command_line.h"
#include "app/cli/console.h"
#include "app/cli/signals.h"
#include "core/base/text.h"
#include "core/io/draft.h"
#include "core/io/output.h"
#include "core/readers/archive_members.h"

#include <cstdio>
#include <cstdlib>
#include <exception>

namespace tracelane::cli {
namespace {

constexpr const char* outOfMemory = "There is not enough memory. Close other programs, or record for a shorter time.";

// oneTBB starts some threads where nothing can catch its failure to.
[[noreturn]] void endOnUncaughtFailure()
{
    platform::removeAllDrafts();
    try {
        if (std::current_exception())
            throw;
    } catch (const std::exception& failure) {
        if (std::string_view(failure.what()).starts_with("pthread_create")) {
            std::fprintf(stderr, "tracelane-cli: %s\n", outOfMemory);
            std::_Exit(static_cast<int>(ExitStatus::InputOrOutputFailed));
        }
        std::fprintf(stderr, "tracelane-cli: %s\n", failure.what());
    }
    std::abort();
}

ExitStatus runCommandLine(std::vector<std::string> arguments)
{
    std::vector<CommandPtr> commands;
#define TRACELANE_COMMAND(make) commands.push_back(make());
#include "app/cli/commands.def"
#undef TRACELANE_COMMAND

    Console console;
    try {
        Command* command = parseCommandLine(commands, std::move(arguments));
        return command ? command->run(console) : ExitStatus::Done;
    } catch (const OutputClosed&) {
        return ExitStatus::Done;
    } catch (const Cancelled&) {
        return ExitStatus::InputOrOutputFailed;  // Only a signal cancels, and it ends the program below.
    } catch (const MemberNeeded& needed) {
        std::string message = needed.what();
        for (const std::string& member : needed.members())
            message += "\n  " + printable(needed.file()) + "::" + member;
        console.error(message);
    } catch (const UsageError& wrong) {
        console.error(wrong.what());
        return ExitStatus::WrongUsage;
    } catch (const std::bad_alloc&) {
        console.error(outOfMemory);
    } catch (const std::exception& failure) {
        console.error(printable(failure.what()));
    }
    return ExitStatus::InputOrOutputFailed;
}

}  // namespace
}  // namespace tracelane::cli

int main(int argc, char** argv)
{
    using namespace tracelane;
    platform::makeWriteSignalsErrors();
    std::set_terminate(cli::endOnUncaughtFailure);
    const cli::ExitStatus status = cli::runCommandLine(platform::arguments(argc, argv));
    cli::endIfInterrupted();
    return static_cast<int>(status);
}
