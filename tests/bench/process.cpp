#include "tests/bench/process.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fstream>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace tracelane::bench {

double nowSeconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double privateBytes(pid_t process)
{
    std::ifstream status(fmt::format("/proc/{}/status", process));
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("RssAnon:"))
            return std::stod(line.substr(8)) * 1024;
    }
    return 0;
}

double cpuSeconds(pid_t process)
{
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        throw std::runtime_error("a measured program ended early");
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

bool isInstalled(const std::string& program)
{
    return !Child({"sh", "-c", "command -v \"$0\"", program}, true).readLine().empty();
}

Child::Child(Command command, bool keepOutput) : command_(std::move(command))
{
    std::array<int, 2> ends{-1, -1};
    if (keepOutput && pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::runtime_error("cannot make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, keepOutput ? ends[1] : STDERR_FILENO, STDOUT_FILENO);

    std::vector<char*> words;
    for (std::string& word : command_)
        words.push_back(word.data());
    words.push_back(nullptr);
    const int failure = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (keepOutput)
        close(ends[1]);
    output_ = ends[0];
    if (failure != 0)
        throw std::runtime_error("cannot start " + command_[0]);
}

Child::~Child()
{
    if (id_ != 0) {
        kill(id_, SIGTERM);
        waitpid(id_, nullptr, 0);
    }
    if (output_ >= 0)
        close(output_);
}

bool Child::isRunning() const
{
    siginfo_t ending{};
    return waitid(P_PID, static_cast<id_t>(id_), &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && ending.si_pid == 0;
}

std::string Child::readLine() const
{
    std::string line;
    for (char byte = 0; read(output_, &byte, 1) == 1 && byte != '\n';)
        line += byte;
    return line;
}

void Child::finish()
{
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    if (status != 0)
        throw std::runtime_error(fmt::format("this failed: {}", fmt::join(command_, " ")));
}

double secondsOf(const Command& command, int runs)
{
    return bestSecondsOf(runs, [&] { Child(command).finish(); });
}

double peakPrivateBytes(const Command& command)
{
    Child child(command);
    double peak = 0;
    for (; child.isRunning(); std::this_thread::sleep_for(std::chrono::milliseconds(2)))
        peak = std::max(peak, privateBytes(child.id()));
    child.finish();
    return peak;
}

void printFigure(const std::string& name, double value)
{
    fmt::print("{} {}\n", name, value);
}

Figures figuresOf(const Command& probe)
{
    Child child(probe, true);
    Figures figures;
    for (std::string line = child.readLine(); !line.empty(); line = child.readLine())
        figures[line.substr(0, line.find(' '))] = std::stod(line.substr(line.find(' ')));
    child.finish();
    return figures;
}

}  // namespace tracelane::bench
