#include "app/cli/signals.h"

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <system_error>

namespace tracelane::cli {
namespace {

constexpr std::array endingSignals{
    SIGINT,
    SIGTERM,
#ifdef SIGHUP
    SIGHUP,
#endif
};

std::atomic<int> heldSignal = 0;

void holdSignal(int number)
{
    heldSignal = number;
    std::signal(number, holdSignal);  // Windows forgets a handler once it has run.
}

// A signal that was ignored from the start, as under nohup, stays so.
void handleEndingSignals(void (*handler)(int))
{
    for (const int number : endingSignals) {
        if (std::signal(number, handler) == SIG_IGN)
            std::signal(number, SIG_IGN);
    }
}

// A signal handler may do no more than set a flag, so a thread passes it on.
void passSignalOn(const std::stop_token& guardEnds, const std::stop_source& work)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any ended;
    while (heldSignal == 0 && !guardEnds.stop_requested())
        ended.wait_for(lock, guardEnds, std::chrono::milliseconds(20), [] { return false; });
    if (heldSignal != 0)
        std::stop_source(work).request_stop();
}

}  // namespace

InterruptGuard::InterruptGuard(std::stop_source work)
{
    try {
        watcher_ = std::jthread(passSignalOn, std::move(work));
    } catch (const std::system_error&) {
        throw std::bad_alloc();  // There is no room for its stack.
    }
    handleEndingSignals(holdSignal);
}

InterruptGuard::~InterruptGuard()
{
    handleEndingSignals(SIG_DFL);
}

void forgetInterrupt()
{
    heldSignal = 0;
}

void endIfInterrupted()
{
    if (heldSignal != 0)
        std::raise(heldSignal);
}

}  // namespace tracelane::cli
