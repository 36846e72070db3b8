#pragma once

#include <stop_token>
#include <thread>

namespace tracelane::cli {

// While it lives, Ctrl+C and requests to terminate stop the work, so that a half-written file is cleared away.
class InterruptGuard {
public:
    explicit InterruptGuard(std::stop_source work);
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    ~InterruptGuard();

private:
    std::jthread watcher_;
};

// Ends the program by the signal that a guard held back, if any, so that the shell sees what happened.
void endIfInterrupted();
void forgetInterrupt();

}  // namespace tracelane::cli
