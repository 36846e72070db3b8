#include "app/cli/console.h"

#include "core/base/text.h"
#include "core/io/platform.h"

#include <cstdio>
#include <fmt/format.h>

namespace tracelane::cli {
namespace {

constexpr std::chrono::milliseconds quietStart{300};
constexpr std::chrono::milliseconds progressInterval{100};

}  // namespace

Console::Console()
    : job_{stop_.get_token(), [this](std::string_view stage, double fraction) { showProgress(stage, fraction); }},
      showsProgress_(platform::isTerminal(stderr)), nextProgress_(std::chrono::steady_clock::now() + quietStart)
{
}

Console::~Console()
{
    replaceProgress("");
}

void Console::say(std::string_view message)
{
    const std::scoped_lock lock(mutex_);
    replaceProgress("");
    std::fputs(fmt::format("{}\n", message).c_str(), stderr);
}

void Console::error(std::string_view message)
{
    say(fmt::format("tracelane-cli: {}", message));
}

void Console::warn(std::string_view message)
{
    error(fmt::format("warning: {}", message));
}

void Console::warn(std::string_view fileName, const Problems& problems)
{
    for (const Problem& problem : problems) {
        if (problem.severity == Severity::Warning)
            warn(fmt::format("{}: {}", printable(fileName), problem.message));
    }
}

void Console::endProgress()
{
    const std::scoped_lock lock(mutex_);
    showsProgress_ = false;
    replaceProgress("");
}

void Console::showProgress(std::string_view stage, double fraction)
{
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (!showsProgress_ || now < nextProgress_)
        return;
    nextProgress_ = now + progressInterval;
    replaceProgress(fraction > 0 ? fmt::format("{} {:.0f}%", stage, fraction * 100) : std::string(stage));
}

// Spaces rub out the last line, since not every terminal knows escape sequences.
void Console::replaceProgress(std::string_view line)
{
    if (progressWidth_ == 0 && line.empty())
        return;
    std::fputs(fmt::format("\r{:<{}}\r", line, progressWidth_).c_str(), stderr);
    progressWidth_ = line.size();
}

}  // namespace tracelane::cli
