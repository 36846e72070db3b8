#include "core/analysis/common/pause.h"
#include "core/analysis/common/scan.h"
#include "core/analysis/device/io_findings.h"
#include "core/analysis/device/request_links.h"
#include "core/query/statistics.h"
#include "core/view/display.h"

#include <algorithm>
#include <array>
#include <fmt/ranges.h>
#include <ranges>

namespace tracelane {
namespace {

constexpr TimeNs leastOutlier = 5'000'000;
constexpr TimeNs outlierFactor = 4;
constexpr std::uint32_t largestSmallTransfer = 64 << 10;
constexpr std::size_t mostOutlierFindings = 25;

constexpr std::array<std::string_view, 6> peerNames{
    "reads up to 64 KiB", "reads above 64 KiB", "writes up to 64 KiB", "writes above 64 KiB", "flushes", "discards"};

// Which of peerNames it is measured against.
std::optional<std::size_t> peersOf(const Io& io)
{
    if (!io.isPaired() || io.suspect || io.kind == IoKind::Other)
        return std::nullopt;
    if (!io.transfers())
        return io.kind == IoKind::Flush ? 4 : 5;
    return (io.kind == IoKind::Read ? 0 : 2) + (io.size != Io::noSize && io.size > largestSmallTransfer ? 1 : 0);
}

struct Outlier {
    const DeviceLog* source = nullptr;
    const IoRun* run = nullptr;
    Row row = noRow;
    TimeNs latency = 0;
    TimeNs median = 0;
    std::uint64_t inRun = 0;  // Itself among them.
};

std::array<TimeNs, peerNames.size()> medianLatencies(const IoLog& log, const SortedRows& rows, const Job& job)
{
    std::array<BigVector<TimeNs>, peerNames.size()> latencies;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        checkStopAt(job, at);
        if (const auto peers = peersOf(log.rows[rows[at]]))
            latencies[*peers].push_back(log.latency(log.rows[rows[at]]));
    }
    std::array<TimeNs, peerNames.size()> medians{};
    parallelFor(medians.size(), job, [&](std::size_t peers) {
        BigVector<TimeNs>& values = latencies[peers];
        if (values.empty())
            return;
        const auto middle = values.begin() + static_cast<std::ptrdiff_t>(nearestRank(values.size(), 500'000));
        std::nth_element(values.begin(), middle, values.end());
        medians[peers] = *middle;
    });
    return medians;
}

void findOutliers(std::vector<Outlier>& outliers, const DeviceLog& source, std::size_t device, const Job& job)
{
    const IoLog& log = source.runs.log();
    const auto medians = medianLatencies(log, log.devices[device].rows, job);
    for (const IoRun& run : source.runs.byDevice()[device]) {
        job.checkStop();
        Outlier worst{&source, &run};
        source.runs.forEachSent(run, [&](Row row, const Io& io) {
            const auto peers = peersOf(io);
            const TimeNs latency = peers ? log.latency(io) : 0;
            if (latency < leastOutlier || latency / outlierFactor < medians[*peers])
                return;
            if (++worst.inRun; latency > worst.latency)
                worst = {&source, &run, row, latency, medians[*peers], worst.inRun};
        });
        if (worst.inRun > 0)
            outliers.push_back(worst);
    }
}

std::string durationText(TimeNs time)
{
    return displayDuration(static_cast<double>(time));
}

// What else went on in the queue while one row was in flight.
std::vector<std::string> causesInQueue(const IoLog& log, Row row)
{
    const Io& slow = log.rows[row];
    const IoSteps& steps = log.queue().steps[log.deviceOf(slow)];
    std::size_t at = log.firstStepFrom(steps, slow.start);

    bool isAlone = log.queue().depths[row].atStart == 1;
    std::uint64_t overtakers = 0;
    TimeNs latestEnd = log.trace->time(slow.start);
    TimeNs silence = 0;
    TimeNs flushing = 0;
    for (bool isDone = false; !isDone;) {
        const Io& io = log.rows[steps.rows[++at]];
        isDone = &io == &slow;
        isAlone = isAlone && isDone;
        if (!steps.isEnd[at])
            continue;
        const TimeNs time = log.trace->time(io.end);
        silence = std::max(silence, time - std::exchange(latestEnd, time));
        overtakers += io.start > slow.start ? 1 : 0;
        if (!isDone && io.kind == IoKind::Flush)
            flushing += time - log.trace->time(std::max(io.start, slow.start));
    }

    std::vector<std::string> causes;
    if (isAlone)
        causes.emplace_back("it was alone in the queue");
    if (overtakers > 0)
        causes.push_back("it was passed over by " + counted(overtakers, "later " + log.noun));
    if (!isAlone && silence * 2 >= log.latency(slow))
        causes.push_back("nothing completed for " + durationText(silence));
    if (flushing * 5 >= log.latency(slow))  // A brief one is no cause.
        causes.emplace_back("it ran during a flush");
    return causes;
}

std::string causeOf(Context& context, const IoLog& log, Row row)
{
    const Io& io = log.rows[row];
    std::vector<std::string> causes = causesInQueue(log, row);
    for (const Pause& pause : context.get<Pauses>().all) {
        const std::string cause = fmt::format("it ran during {}", pause.label);
        const bool overlaps = pause.range.start < log.span(io).end && pause.range.end > log.span(io).start;
        if (overlaps && std::ranges::find(causes, cause) == causes.end())
            causes.push_back(cause);
    }
    if (causes.empty())
        return "The trace shows no cause.";
    causes.front().front() = static_cast<char>(causes.front().front() - 'a' + 'A');
    return fmt::format("{}.", fmt::join(causes, "; "));
}

Finding describeOutlier(Context& context, const Outlier& outlier)
{
    const IoLog& log = outlier.source->runs.log();
    const Io& io = log.rows[outlier.row];
    const std::string where = log.devices.size() > 1 ? " on " + printable(log.devices[log.deviceOf(io)].name) : "";
    const std::string times = outlier.median > 0 ? fmt::format("{}× ", outlier.latency / outlier.median) : "far above ";
    std::string message = fmt::format("{}{} took {}, {}the median of {} for {}. {}", log.describe(io), where,
                                      durationText(outlier.latency), times, durationText(outlier.median),
                                      peerNames[*peersOf(io)], causeOf(context, log, outlier.row));
    if (outlier.inRun > 1) {
        message += fmt::format(" It is the worst of {} outliers in its {}.", displayCount(outlier.inRun),
                               outlier.run->isBurst() ? "burst" : "run");
    }
    return {.kind = "latency_outlier",
            .range = log.span(io),
            .message = std::move(message),
            .subject = outlier.source->item(context, outlier.row),
            .latency = outlier.latency,
            .rank = FindingRank::Outlier,
            .hurt = outlier.latency,
            .title = "Slow " + log.describe(io),
            .figure = durationText(outlier.latency)};
}

}  // namespace

void addLatencyOutliers(std::vector<Finding>& findings, Context& context, const DeviceLog& source)
{
    std::vector<Outlier> outliers;
    for (std::uint16_t device = 0; device < source.log.devices.size(); ++device) {
        if (source.layer == IoLayer::Bus || !context.get<RequestLinks>().busOf(device))
            findOutliers(outliers, source, device, context.job);
    }
    std::ranges::stable_sort(outliers, std::greater(), &Outlier::latency);
    for (std::size_t at = 0; at < std::min(outliers.size(), mostOutlierFindings); ++at)
        findings.push_back(describeOutlier(context, outliers[at]));
    if (outliers.size() > mostOutlierFindings) {
        findings.push_back(
            {.kind = "more_findings",
             .message = fmt::format("Left out: {} with a latency outlier, of up to {}. Sort the bursts by "
                                    "their longest latency to see them.",
                                    counted(outliers.size() - mostOutlierFindings, "more burst"),
                                    durationText(outliers[mostOutlierFindings].latency))});
    }
}

}  // namespace tracelane
