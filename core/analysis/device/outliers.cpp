#include "core/analysis/common/event_scan.h"
#include "core/analysis/device/io_findings.h"
#include "core/analysis/device/outlier_causes.h"
#include "core/analysis/device/request_links.h"
#include "core/query/statistics.h"
#include "core/view/display.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr TimeNs leastOutlier = 5'000'000;
constexpr TimeNs outlierFactor = 4;
constexpr std::uint32_t largestSmallTransfer = 64 << 10;
constexpr std::size_t mostOutlierFindings = 10;

constexpr std::array<std::string_view, 6> peerNames{
    "reads up to 64 KiB", "reads above 64 KiB", "writes up to 64 KiB", "writes above 64 KiB", "flushes", "discards"};

// Which of peerNames it is measured against. One that failed has a finding of its own.
[[gnu::always_inline]] inline std::optional<std::size_t> peersOf(const IoLog& log, const Io& io)
{
    if (!log.isTimed(io) || io.failed() || io.kind == IoKind::Other)
        return std::nullopt;
    if (!io.transfers())
        return io.kind == IoKind::Flush ? 4 : 5;
    return (io.kind == IoKind::Read ? 0 : 2) + (io.size != Io::noSize && io.size > largestSmallTransfer ? 1 : 0);
}

// Outliers that are alike, and the worst of them.
struct Outliers {
    Row worst = noRow;
    TimeNs latency = 0;
    TimeNs median = 0;
    std::uint64_t count = 0;
    std::uint64_t runs = 0;
    OutlierCause cause;
};

std::array<TimeNs, peerNames.size()> medianLatencies(const IoLog& log, const SortedRows& rows, const Job& job)
{
    std::array<BigVector<TimeNs>, peerNames.size()> latencies;
    for (BigVector<TimeNs>& values : latencies)
        values.reserve(rows.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
        checkStopAt(job, at);
        if (const auto peers = peersOf(log, log.rows[rows[at]]))
            latencies[*peers].push_back(log.latency(log.rows[rows[at]]));
    }
    std::array<TimeNs, peerNames.size()> medians{};
    parallelFor(medians.size(), job, [&](std::size_t peers) {
        if (BigVector<TimeNs>& values = latencies[peers]; !values.empty())
            medians[peers] = selectRank(values, nearestRank(values.size(), 500'000));
    });
    return medians;
}

// Each run's outliers of one kind go by the cause of their worst. Those of one kind and cause make a group.
void findOutliers(std::vector<Outliers>& found, Context& context, const DeviceLog& source, std::size_t device)
{
    const IoLog& log = source.log;
    const auto medians = medianLatencies(log, log.devices[device].rows, context.job);
    std::map<std::pair<std::size_t, std::string_view>, Outliers> groups;
    for (const IoRun& run : source.runs.byDevice()[device]) {
        context.job.checkStop();
        std::array<Outliers, peerNames.size()> inRun;
        for (std::size_t at = run.first; at < run.last; ++at) {
            const Row row = log.devices[device].rows[at];
            const auto peers = peersOf(log, log.rows[row]);
            const TimeNs latency = peers ? log.latency(log.rows[row]) : 0;
            if (latency < leastOutlier || latency / outlierFactor < medians[*peers])
                continue;
            if (Outliers& ofKind = inRun[*peers]; ++ofKind.count, latency > ofKind.latency)
                ofKind = {row, latency, medians[*peers], ofKind.count};
        }
        for (std::size_t peers = 0; peers < inRun.size(); ++peers) {
            Outliers& ofKind = inRun[peers];
            if (ofKind.count == 0)
                continue;
            ofKind.cause = causeOfOutlier(context, source, ofKind.worst);
            Outliers& group = groups[{peers, ofKind.cause.kind}];
            const auto totals = std::pair(group.count + ofKind.count, group.runs + 1);
            if (ofKind.latency > group.latency)
                group = std::move(ofKind);
            std::tie(group.count, group.runs) = totals;
        }
    }
    for (auto& [key, group] : groups)
        found.push_back(std::move(group));
}

Finding describeOutliers(Context& context, const DeviceLog& source, const Outliers& group)
{
    const IoLog& log = source.log;
    const Io& io = log.rows[group.worst];
    const std::string took = displayDuration(static_cast<double>(group.latency));
    const std::string times = group.median > 0 ? fmt::format("{}× ", group.latency / group.median) : "far above ";
    const std::string_view peers = peerNames[*peersOf(log, io)];
    std::string message =
        fmt::format("{}{} took {}, {}the median of {} for {}. {}", log.describe(io), placeOf(log, io), took, times,
                    displayDuration(static_cast<double>(group.median)), peers, group.cause.sentence);
    if (group.count > 1) {
        message += fmt::format(" It is the worst of {} such outliers{}.", displayCount(group.count),
                               group.runs > 1 ? fmt::format(", at {} different times", displayCount(group.runs)) : "");
    }
    return {.kind = "latency_outlier",
            .range = log.span(io),
            .message = std::move(message),
            .subject = source.item(context, group.worst),
            .latency = group.latency,
            .rank = FindingRank::Outlier,
            .hurt = group.latency,
            .count = group.count,
            .title =
                fmt::format("Slow {}{}", group.count > 1 ? std::string(peers) : log.describe(io), placeOf(log, io)),
            .figure = took,
            .advice = std::string(group.cause.advice)};
}

}  // namespace

void addLatencyOutliers(std::vector<Finding>& findings, Context& context, const DeviceLog& source)
{
    std::vector<Outliers> groups;
    for (std::size_t device = 0; device < source.log.devices.size(); ++device) {
        const DeviceLog* bus = source.layer == IoLayer::Block ? context.get<RequestLinks>().busOf(device) : nullptr;
        if (!bus || !bus->log.limits.recordEnds.empty())
            findOutliers(groups, context, source, device);
    }
    std::ranges::stable_sort(groups, std::greater(), &Outliers::latency);
    for (std::size_t at = 0; at < std::min(groups.size(), mostOutlierFindings); ++at)
        findings.push_back(describeOutliers(context, source, groups[at]));
    if (groups.size() > mostOutlierFindings) {
        const std::size_t more = groups.size() - mostOutlierFindings;
        findings.push_back(
            {.kind = "more_findings",
             .message =
                 fmt::format("Left out: {} of latency outlier, of up to {}. Sort {} by latency to see them.",
                             counted(more, "more kind"),
                             displayDuration(static_cast<double>(groups[mostOutlierFindings].latency)), source.table),
             .count = more,
             .title = "More outliers"});
    }
}

}  // namespace tracelane
