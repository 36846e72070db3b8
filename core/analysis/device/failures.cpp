#include "core/analysis/device/io_findings.h"
#include "core/analysis/device/request_links.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace tracelane {
namespace {

std::string_view verbOf(IoOutcome outcome)
{
    switch (outcome) {
    case IoOutcome::TimedOut:
        return "timed out";
    case IoOutcome::Aborted:
        return "was aborted";
    case IoOutcome::Reset:
        return "was cut short by a reset";
    default:
        return "failed";
    }
}

// "a, b, and c"
std::string listOfClauses(const std::vector<std::string>& clauses)
{
    return clauses.size() == 1
               ? clauses.front()
               : fmt::format("{}, and {}", fmt::join(clauses.begin(), clauses.end() - 1, ", "), clauses.back());
}

// " after 30 s", or nothing on a clock that counts ticks.
std::string durationClause(const Trace& trace, std::string_view before, TimeNs time)
{
    return trace.info().countsTicks ? "" : fmt::format(" {} {}", before, displayDuration(static_cast<double>(time)));
}

Finding describeRecovery(Context& context, const DeviceLog& source, const IoRecovery& recovery)
{
    const IoLog& log = source.log;
    const Trace& trace = context.trace;
    Finding finding{.kind = "failed_command",
                    .range = recovery.range,
                    .subject = {context.events().get(), recovery.begin},
                    .rank = FindingRank::Failure,
                    .advice = "Read the kernel's log from this time. A device that stops answering points to its "
                              "firmware, its power or the link."};
    std::vector<std::string> steps = recovery.steps;
    if (recovery.victims.empty()) {
        finding.kind = "driver_error";
        finding.title = "The storage driver had to recover";
        finding.message = fmt::format("The driver had to recover: {}.", listOfClauses(steps));
    } else {
        const Row row = log.firstRowFrom(recovery.victims.front());
        const Io& victim = log.rows[row];
        const TimeNs sent = trace.time(victim.start);
        finding.subject = source.item(context, row);
        finding.range->start = std::min(sent, recovery.range.start);
        finding.title = fmt::format("{} {}", log.categories[victim.category].label, verbOf(victim.outcome));
        finding.message = fmt::format("{}{} {}{}.", log.describe(victim), placeOf(log, victim), verbOf(victim.outcome),
                                      durationClause(trace, "after", std::max<TimeNs>(0, recovery.range.start - sent)));
        if (recovery.resend != noRow)
            steps.push_back(fmt::format("the {} was sent again", log.noun));
        if (!steps.empty()) {
            finding.message += fmt::format(
                " {}{}: {}.", victim.outcome == IoOutcome::TimedOut ? "Recovery from the timeout" : "Recovery",
                durationClause(trace, "took", recovery.range.duration()), listOfClauses(steps));
        }
        if (const auto others =
                std::ranges::count_if(recovery.victims, [&](auto start) { return start != victim.start; });
            others > 0)
            finding.message +=
                fmt::format(" It hit {} too.", counted(static_cast<std::uint64_t>(others), "other " + log.noun));
    }
    finding.hurt = finding.range->duration();
    finding.figure = trace.info().countsTicks ? "" : displayDuration(static_cast<double>(finding.hurt));
    return finding;
}

// Recoveries that went the same way make one finding, placed at the longest.
void addRecoveries(std::vector<Finding>& findings, Context& context, const DeviceLog& source)
{
    std::map<std::pair<std::string, std::vector<std::string>>, std::vector<Finding>> alike;
    for (const IoRecovery& recovery : source.log.recoveries) {
        Finding finding = describeRecovery(context, source, recovery);
        alike[{finding.title, recovery.steps}].push_back(std::move(finding));
    }
    for (auto& [key, group] : alike) {
        TimeNs hurt = 0;
        for (const Finding& finding : group)
            hurt += finding.hurt;
        Finding& worst = findings.emplace_back(std::move(*std::ranges::max_element(group, {}, &Finding::hurt)));
        worst.hurt = hurt;
        worst.count = group.size();
        if (group.size() > 1)
            worst.message +=
                fmt::format(" This happened {} times, and this is the longest.", displayCount(group.size()));
    }
}

}  // namespace

std::string placeOf(const IoLog& log, const Io& io)
{
    return log.devices.size() > 1 ? " on " + printable(log.devices[log.deviceOf(io)].name) : "";
}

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
                            .message = fmt::format("{}{}{}.{}", key.first, times, key.second,
                                                   alike.count == 1 ? "" : " This is the first."),
                            .subject = alike.first,
                            .rank = rank,
                            .count = alike.count,
                            .title = key.first,
                            .figure = counted(alike.count, "time"),
                            .advice = rank == FindingRank::Failure
                                          ? "Read the kernel's log from this time for the device's own reason."
                                          : ""});
    }
    if (ranked.size() > mostListed) {
        findings.push_back(
            {.kind = "more_findings",
             .message = fmt::format("Left out: {} of failure.", counted(ranked.size() - mostListed, "rarer kind")),
             .count = ranked.size() - mostListed,
             .title = "More failures"});
    }
}

void addFailedIo(std::vector<Finding>& findings, Context& context, const DeviceLog& source)
{
    const IoLog& log = source.log;
    addRecoveries(findings, context, source);
    std::vector<EventIndex> victims;
    for (const IoRecovery& recovery : log.recoveries)
        victims.insert(victims.end(), recovery.victims.begin(), recovery.victims.end());
    std::ranges::sort(victims);

    const auto isToldByBus = [&](Row request) {
        const BusCommands commands = context.get<RequestLinks>().commandsOf(request);
        return std::ranges::any_of(commands.rows, [&](Row row) { return commands.bus->log.rows[row].failed(); });
    };
    // Commands that move no data fail as a matter of course, when a driver or a program probes for what is supported.
    Failures failures;
    Failures probes;
    for (Row row = 0; row < log.rows.size(); ++row) {
        const Io& io = log.rows[row];
        if (!io.failed() || std::ranges::binary_search(victims, io.start))
            continue;
        const std::string how = io.outcome == IoOutcome::Error ? log.errorText(io) : "";
        if (source.layer == IoLayer::Bus) {
            (io.kind == IoKind::Other && io.outcome == IoOutcome::Error ? probes : failures)
                .add(source.item(context, row),
                     fmt::format("{}{} {}", log.categories[io.category].label, placeOf(log, io), verbOf(io.outcome)),
                     how);
        } else if (io.kind != IoKind::Other && !isToldByBus(row)) {
            failures.add(source.item(context, row),
                         fmt::format("A {} request on {} {}", nameOf(io.kind), log.devices[log.deviceOf(io)].name,
                                     verbOf(io.outcome)),
                         how);
        }
    }
    failures.report(findings, "failed_command", FindingRank::Failure);
    probes.report(findings, "failed_command", FindingRank::Note);
}

}  // namespace tracelane
