#pragma once

#include "tests/bench/process.h"

#include <filesystem>

namespace tracelane::bench {

// None if the program is not installed.
[[nodiscard]] std::optional<double> peerSeconds(const Command& command, int runs);

// An Xvfb of 1920×1080 that programs started from now on use. Without Xvfb, Qt draws off screen.
class VirtualScreen {
public:
    VirtualScreen();
    [[nodiscard]] bool isReal() const { return server_.has_value(); }

private:
    std::optional<Child> server_;
};

struct WindowCost {
    double seconds = 0;
    double bytes = 0;
};

// From its start until its window is shown and it has stopped working. None without KernelShark, xdotool or a screen.
[[nodiscard]] std::optional<WindowCost> kernelSharkCost(const std::filesystem::path& traceDat,
                                                        const VirtualScreen& screen);

}  // namespace tracelane::bench
