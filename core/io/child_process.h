#pragma once

#include "core/base/bytes.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tracelane::platform {

// A running program whose input we write. It is in a process group of its own, so that Ctrl+C reaches only us.
// Its input ends when we do, however that happens. Destroying it ends it.
class ChildProcess {
public:
    enum class Capture : std::uint8_t {
        Nothing,  // It prints where we do.
        Output,   // Its errors are dropped.
        OutputAndErrors,
    };

    // Looks for the program in PATH. No shell sees the arguments. Null on failure, with errno set.
    [[nodiscard]] static std::unique_ptr<ChildProcess> start(const std::vector<std::string>& arguments,
                                                             Capture capture);

    ChildProcess() = default;
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    virtual ~ChildProcess() = default;

    // Appends some of what it has printed, without waiting. False once there will be no more.
    virtual bool read(std::string& text) = 0;

    virtual void write(Bytes bytes) = 0;  // Lost if it no longer reads.
    virtual void closeInput() = 0;

    [[nodiscard]] virtual std::optional<int> exitStatus() = 0;  // None while it runs. 128 + N after signal N.
};

}  // namespace tracelane::platform
