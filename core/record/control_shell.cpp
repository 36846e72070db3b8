#include "core/record/control_shell.h"

#include "core/base/error.h"
#include "core/base/text_scan.h"

#include <fmt/format.h>
#include <random>

namespace tracelane::record {
namespace {

constexpr std::chrono::seconds answerPatience{60};
constexpr std::chrono::seconds restorePatience{15};
constexpr std::chrono::seconds signOfLifeInterval{3};

std::string controlScript()
{
    return {
#include "generated/control.sh.inc"
    };
}

}  // namespace

ControlShell::ControlShell(const Target& target, const Job& job)
    : target_(target), shell_(target.startAsRoot({"sh"}, Capture::OutputAndErrors)),
      marker_(fmt::format("end-{:08x}{:08x}", std::random_device()(), std::random_device()()))
{
    shell_->write(fmt::format("{}serve {}\n", controlScript(), marker_));
    readAnswer(job);
}

ControlShell::~ControlShell()
{
    shell_->closeInput();
    try {
        if (!isLost_)
            readUntil(*shell_, received_, restorePatience, {}, [] { return false; });
    } catch (const std::exception&) {
        return;  // The shell restores everything by itself, whether or not it is waited for.
    }
}

ControlShell::Answer ControlShell::ask(std::string_view request, const Job& job)
{
    if (isLost_)
        failAsLost();
    shell_->write(fmt::format("{}\n", request));
    return readAnswer(job);
}

ControlShell::Answer ControlShell::readAnswer(const Job& job)
{
    std::size_t searched = 0;
    std::size_t marker = std::string::npos;
    const auto isWhole = [&] {
        marker = received_.find(marker_, searched);
        searched = std::min(marker, received_.size() - std::min(received_.size(), marker_.size()));
        return marker != std::string::npos && received_.find('\n', marker) != std::string::npos;
    };
    if (!readUntil(*shell_, received_, answerPatience, job, isWhole))
        failAsLost();
    Bytes rest = Bytes(received_).substr(marker + marker_.size());
    Answer answer{.isOk = scan::trimmed(scan::takeLine(rest)) == "0", .text = received_.substr(0, marker)};
    received_ = std::string(rest);
    std::erase(answer.text, '\r');  // From adb on Windows.
    lastSign_ = Clock::now();
    return answer;
}

void ControlShell::keepAlive()
{
    if (isLost_ || !shell_->read(received_))
        failAsLost();
    if (Clock::now() - lastSign_ >= signOfLifeInterval) {
        shell_->write("\n");
        lastSign_ = Clock::now();
    }
}

void ControlShell::failAsLost()
{
    isLost_ = true;
    shell_->closeInput();
    if (target_.isPhone())
        throw Error(target_.name(), "the connection was lost", "Check the cable, and that `adb devices` lists it");
    throw Error(target_.name(), "the shell that does the tracing has ended", "Record again");
}

}  // namespace tracelane::record
