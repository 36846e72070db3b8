#include "tests/bench/scoreboard.h"

#include "core/view/display.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane::bench {
namespace {

const char* verdict(bool met)
{
    return met ? "met" : "**missed**";
}

void printAgainst(const std::string& work, double seconds, const Peer& peer, const std::string& ratio,
                  const std::string& target, bool met)
{
    if (peer.seconds)
        printRow(
            {work, secondsText(seconds), peer.name + " " + secondsText(*peer.seconds), ratio, target, verdict(met)});
    else
        printRow({work, secondsText(seconds), peer.name + " is not installed", "", target, "not measured"});
}

}  // namespace

std::string secondsText(double seconds)
{
    return displayDuration(seconds * 1e9);
}

std::string bytesPerEventText(double bytes)
{
    return fmt::format("{:.1f} B", bytes);
}

void printHeading(const std::string& title, std::initializer_list<const char*> columns)
{
    fmt::print("\n### {}\n\n| {} |\n|", title, fmt::join(columns, " | "));
    for (std::size_t column = 0; column < columns.size(); ++column)
        fmt::print("---|");
    fmt::print("\n");
}

void printRow(std::initializer_list<std::string> cells)
{
    fmt::print("| {} |\n", fmt::join(cells, " | "));
    std::fflush(stdout);
}

void printTargetHeading(const std::string& title)
{
    printHeading(title, {"Work", "Tracelane", "Against", "Ratio", "Target", ""});
}

void expectFaster(const std::string& work, double seconds, const Peer& peer, double leastRatio)
{
    const double ratio = peer.seconds.value_or(0) / seconds;
    printAgainst(work, seconds, peer, fmt::format("{:.1f}× faster", ratio), fmt::format("≥ {}×", leastRatio),
                 ratio >= leastRatio);
}

void expectWithin(const std::string& work, double seconds, const Peer& peer, double mostRatio)
{
    const double ratio = seconds / peer.seconds.value_or(1);
    printAgainst(work, seconds, peer, fmt::format("{:.2f}× its time", ratio), fmt::format("≤ {}×", mostRatio),
                 ratio <= mostRatio);
}

void expectAtMost(const std::string& work, double value, double most, std::string (*text)(double),
                  const std::string& peer)
{
    printRow({work, text(value), peer, "", "≤ " + text(most), verdict(value <= most)});
}

}  // namespace tracelane::bench
