#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <sys/types.h>
#include <vector>

namespace tracelane::bench {

using Command = std::vector<std::string>;
using Figures = std::map<std::string, double>;

// On a clock that all processes share.
[[nodiscard]] double nowSeconds();

template <typename Work>
[[nodiscard]] double bestSecondsOf(int runs, Work work)
{
    std::optional<double> best;
    for (int run = 0; run < runs; ++run) {
        const double start = nowSeconds();
        work();
        best = std::min(nowSeconds() - start, best.value_or(1e9));
    }
    return best.value_or(0);
}

// Resident memory that no file backs, which is what the system cannot take back.
[[nodiscard]] double privateBytes(pid_t process);
[[nodiscard]] double cpuSeconds(pid_t process);

[[nodiscard]] bool isInstalled(const std::string& program);

// A running program, which is ended if it is not waited for. Its output is discarded unless it is kept.
class Child {
public:
    explicit Child(Command command, bool keepOutput = false);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    [[nodiscard]] pid_t id() const { return id_; }
    [[nodiscard]] bool isRunning() const;
    [[nodiscard]] std::string readLine() const;  // Empty at the end.
    void finish();                               // Throws if it failed.

private:
    Command command_;
    pid_t id_ = 0;
    int output_ = -1;
};

[[nodiscard]] double secondsOf(const Command& command, int runs);
[[nodiscard]] double peakPrivateBytes(const Command& command);

// A probe prints a line `name value` for each figure.
void printFigure(const std::string& name, double value);
[[nodiscard]] Figures figuresOf(const Command& probe);

}  // namespace tracelane::bench
