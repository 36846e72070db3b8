#include "tests/bench/peers.h"

#include <cstdlib>
#include <fstream>
#include <thread>

namespace tracelane::bench {

std::optional<double> peerSeconds(const Command& command, int runs)
{
    return isInstalled(command[0]) ? std::optional(secondsOf(command, runs)) : std::nullopt;
}

VirtualScreen::VirtualScreen()
{
    if (isInstalled("Xvfb")) {
        server_.emplace(Command{"Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1920x1080x24"}, true);
        setenv("DISPLAY", (":" + server_->readLine()).c_str(), 1);
    }
    setenv("QT_QPA_PLATFORM", isReal() ? "xcb" : "offscreen", 1);
}

std::optional<WindowCost> kernelSharkCost(const std::filesystem::path& traceDat, const VirtualScreen& screen)
{
    if (!screen.isReal() || !isInstalled("kernelshark") || !isInstalled("xdotool"))
        return std::nullopt;

    constexpr std::chrono::milliseconds interval(50);
    constexpr double busyCpuSeconds = 0.003;
    constexpr double settledSeconds = 1;
    constexpr double patienceSeconds = 120;
    const auto isShown = [] {
        return !Child({"xdotool", "search", "--onlyvisible", "--name", "^Kernel Shark"}, true).readLine().empty();
    };

    // Run by root, it would wait for a click on its warning. This is that dialog's "Don't show this message again".
    const std::filesystem::path settings = traceDat.parent_path();
    std::ofstream(settings / "setting.ini") << "[General]\nnoRootWarn=true\n";
    setenv("KS_USER_CACHE_DIR", settings.c_str(), 1);

    const double start = nowSeconds();
    const Child shark({"kernelshark", "-i", traceDat});
    double lastBusy = start;
    for (double used = 0; nowSeconds() - lastBusy < settledSeconds || !isShown();) {
        if (!shark.isRunning() || nowSeconds() - start > patienceSeconds)
            throw std::runtime_error("KernelShark showed no window");
        std::this_thread::sleep_for(interval);
        if (cpuSeconds(shark.id()) - used > busyCpuSeconds)
            lastBusy = nowSeconds();
        used = cpuSeconds(shark.id());
    }
    return WindowCost{lastBusy - start, privateBytes(shark.id())};
}

}  // namespace tracelane::bench
