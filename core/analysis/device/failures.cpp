#include "core/analysis/device/io_findings.h"
#include "core/analysis/device/request_links.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {

void Failures::add(Item item, const std::string& what, const std::string& how)
{
    ++alike_.try_emplace({what, how}, Alike{item}).first->second.count;
}

void Failures::report(std::vector<Finding>& findings, std::string_view kind, FindingRank rank) const
{
    constexpr std::size_t mostListed = 10;
    std::vector<std::pair<Key, Alike>> ranked(alike_.begin(), alike_.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.count; });
    for (std::size_t at = 0; at < std::min(ranked.size(), mostListed); ++at) {
        const auto& [key, alike] = ranked[at];
        const std::string times = alike.count == 1 ? "" : fmt::format(" {} times", displayCount(alike.count));
        findings.push_back({.kind = kind,
                            .range = alike.first.table->span(alike.first.row),
                            .message = fmt::format("{} failed{}{}.{}", key.first, times, key.second,
                                                   alike.count == 1 ? "" : " This is the first."),
                            .subject = alike.first,
                            .rank = rank,
                            .count = alike.count,
                            .title = key.first + " failed",
                            .figure = counted(alike.count, "time")});
    }
    if (ranked.size() > mostListed) {
        findings.push_back(
            {.kind = "more_findings",
             .message = fmt::format("Left out: {} of failure.", counted(ranked.size() - mostListed, "rarer kind"))});
    }
}

void addFailedIo(std::vector<Finding>& findings, Context& context, const DeviceLog& source)
{
    const IoLog& log = source.log;
    const auto isToldByBus = [&](Row request) {
        const BusCommands commands = context.get<RequestLinks>().commandsOf(request);
        return std::ranges::any_of(commands.rows, [&](Row row) { return commands.bus->log.rows[row].failed(); });
    };
    Failures failures;
    for (Row row = 0; row < log.rows.size(); ++row) {
        const Io& io = log.rows[row];
        if (!io.failed())
            continue;
        if (source.layer == IoLayer::Bus) {
            failures.add(source.item(context, row), log.categories[io.category].label, log.errorText(io));
        } else if (io.kind != IoKind::Other && !isToldByBus(row)) {
            // Passed-through commands fail as a matter of course, when a program probes for what a device supports.
            failures.add(source.item(context, row),
                         fmt::format("A {} request on {}", nameOf(io.kind), log.devices[log.deviceOf(io)].name),
                         log.errorText(io));
        }
    }
    failures.report(findings, "failed_command", FindingRank::Failure);
}

}  // namespace tracelane
