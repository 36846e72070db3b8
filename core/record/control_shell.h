#pragma once

#include "core/record/target.h"

namespace tracelane::record {

// A root shell on the target that runs resources/record/control.sh, and so puts back what it changed when it ends.
class ControlShell {
public:
    struct Answer {
        bool isOk = false;
        std::string text;
    };

    ControlShell(const Target& target, const Job& job);
    ControlShell(const ControlShell&) = delete;
    ControlShell& operator=(const ControlShell&) = delete;
    ~ControlShell();  // Waits until the target is as it was.

    // Calls one of the script's functions. The request is split at spaces and is otherwise text.
    // Throws Error if the connection is lost.
    Answer ask(std::string_view request, const Job& job = {});

    // Call it every few seconds between requests, or the shell takes us for gone. Throws as ask does.
    void keepAlive();

    [[noreturn]] void failAsLost();

private:
    Answer readAnswer(const Job& job);

    const Target& target_;
    Process shell_;
    std::string marker_;
    std::string received_;
    Clock::time_point lastSign_;
    bool isLost_ = false;
};

}  // namespace tracelane::record
