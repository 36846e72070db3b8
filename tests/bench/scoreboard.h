#pragma once

#include <optional>
#include <string>

// Prints the results as Markdown tables, a row at a time.
namespace tracelane::bench {

struct Peer {
    std::string name;
    std::optional<double> seconds;  // None if it is not installed.
};

[[nodiscard]] std::string secondsText(double seconds);
[[nodiscard]] std::string bytesPerEventText(double bytes);

void printHeading(const std::string& title, std::initializer_list<const char*> columns);
void printRow(std::initializer_list<std::string> cells);

// The rows below go under this heading.
void printTargetHeading(const std::string& title);
void expectFaster(const std::string& work, double seconds, const Peer& peer, double leastRatio);
void expectWithin(const std::string& work, double seconds, const Peer& peer, double mostRatio);
void expectAtMost(const std::string& work, double value, double most, std::string (*text)(double),
                  const std::string& peer = {});

}  // namespace tracelane::bench
