#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/f2fs/iostat.h"

#include <algorithm>
#include <array>

namespace tracelane {
namespace {

struct ChartedCounter {
    std::string_view counter;
    std::string_view title;
    bool isHidden = false;  // A total, or a repeat of bytes that another series has.
};

constexpr auto chartedWrites = std::to_array<ChartedCounter>({
    {"write_app_direct", "app direct"},
    {"write_app_buffered", "app buffered"},
    {"write_app_mapped", "app mapped"},
    {"write_fs_data", "fs data"},
    {"write_fs_node", "fs node"},
    {"write_fs_meta", "fs meta"},
    {"write_gc_data", "GC data"},
    {"write_gc_node", "GC node"},
    {"write_cp_data", "checkpoint data"},
    {"write_cp_node", "checkpoint node"},
    {"write_cp_meta", "checkpoint meta"},
    {"write_app_total", "app total", true},
    {"write_fs_cdata", "fs compressed", true},
    {"other_fs_discard", "discard", true},
});

constexpr auto chartedReads = std::to_array<ChartedCounter>({
    {"read_app_direct", "app direct"},
    {"read_app_buffered", "app buffered"},
    {"read_app_mapped", "app mapped"},
    {"read_fs_data", "fs data"},
    {"read_fs_node", "fs node"},
    {"read_fs_meta", "fs meta"},
    {"read_fs_gdata", "GC data", true},
    {"read_app_total", "app total", true},
    {"read_fs_cdata", "fs compressed", true},
});

constexpr auto chartedLatencies = std::to_array<ChartedCounter>({
    {"read_data", "read data"},
    {"write_sync_data", "sync write data"},
    {"write_async_data", "async write data"},
    {"read_node", "read node"},
    {"write_sync_node", "sync write node"},
    {"write_async_node", "async write node"},
    {"read_meta", "read meta"},
    {"write_sync_meta", "sync write meta"},
    {"write_async_meta", "async write meta"},
});

constexpr auto appWrites = std::to_array<std::string_view>({"write_app_total", "write_app_mapped"});
constexpr auto deviceWrites = std::to_array<std::string_view>({"write_app_direct", "write_fs_data", "write_fs_node",
                                                               "write_fs_meta", "write_gc_data", "write_gc_node",
                                                               "write_cp_data", "write_cp_node", "write_cp_meta"});

constexpr TimeNs shortestPeriod = 100'000'000;  // The least iostat_period_ms that the kernel takes.

// One event and the time that it reports on.
struct IostatSample {
    EventIndex event = noEvent;
    TimeRange range;
    bool isWhole = false;  // Else it reports on more time than that: nobody knows how much.
};

using IostatSamples = BigVector<IostatSample>;

// No timer emits a sample: the first I/O after the period does. So in an interval much longer than the period, all
// but that one I/O was done in the first period, and the rest was idle. No interval is shorter than the period.
void leaveOutIdleTime(IostatSamples& samples)
{
    TimeNs period = latestTime / 2;
    for (std::size_t at = 1; at < samples.size(); ++at)
        period = std::min(period, std::max(shortestPeriod, samples[at].range.duration()));
    for (IostatSample& sample : samples) {
        if (sample.range.duration() <= period + period / 2)
            continue;
        if (sample.isWhole)
            sample.range.end = sample.range.start + period;
        else
            sample.range.start = sample.range.end - period;
    }
}

std::map<std::uint64_t, IostatSamples> samplesByDevice(const Iostat& iostat, const EventType* type)
{
    const Trace& trace = iostat.trace;
    const Gaps gaps(trace);
    std::map<std::uint64_t, IostatSamples> byDevice;
    for (const EventIndex event : iostat.events) {
        if (!isOfType(trace, event, type))
            continue;
        IostatSamples& samples = byDevice[iostat.devOf(event).value_or(0)];
        const TimeRange range{samples.empty() ? trace.range().start : samples.back().range.end, trace.time(event)};
        // A lost sample lies at least a period from both ends.
        const TimeRange middle{range.start + shortestPeriod, range.end - shortestPeriod};
        const bool mayFollowALostOne = middle.duration() >= 0 && gaps.during(middle);
        samples.push_back({event, range, !samples.empty() && !mayFollowALostOne});
    }
    for (auto& [dev, samples] : byDevice)
        leaveOutIdleTime(samples);
    return byDevice;
}

// Null for one that the kernel lacks.
std::vector<const IostatCounter*> countersOf(const Iostat& iostat, std::span<const ChartedCounter> charted,
                                             const std::string& suffix = {})
{
    std::vector<const IostatCounter*> counters;
    for (const ChartedCounter& one : charted)
        counters.push_back(iostat.find(std::string(one.counter) + suffix));
    return counters;
}

std::vector<const IostatCounter*> countersNamed(const Iostat& iostat, std::span<const std::string_view> names)
{
    std::vector<const IostatCounter*> counters;
    for (const std::string_view name : names)
        counters.push_back(iostat.find(name));
    return counters;
}

std::uint64_t valueOf(const IostatCounter* counter, Bytes payload)
{
    return counter ? counter->read(payload).value_or(0) : 0;
}

double totalOf(const std::vector<const IostatCounter*>& counters, Bytes payload)
{
    double sum = 0;
    for (const IostatCounter* counter : counters)
        sum += static_cast<double>(valueOf(counter, payload));
    return sum;
}

// Samples lie far apart, so this fetches ahead.
Bytes payloadOf(const Trace& trace, const IostatSamples& samples, std::size_t at)
{
    const Bytes later = trace.payload(samples[std::min(at + 8, samples.size() - 1)].event);
    for (std::size_t line = 0; line < std::min<std::size_t>(later.size(), 256); line += 64)
        __builtin_prefetch(later.data() + line);
    return trace.payload(samples[at].event);
}

using ChartValues = BigVector<double>;

// Some samples, and for each series a value a sample. A series that the kernel lacks, or that is always 0, may have
// none.
struct Charted {
    [[nodiscard]] LaneItems items(std::size_t series) const
    {
        return {samples.size(), [this, &own = values[series]](std::size_t at) {
                    return LaneItem{samples[at].range.start, samples[at].range.end, own[at], samples[at].event};
                }};
    }

    IostatSamples samples;
    std::vector<ChartValues> values;
};
TRACELANE_STORED(Charted, samples, values)

// Adds the rates of the sample that was added last.
void addRates(Charted& chart, const std::vector<const IostatCounter*>& counters, Bytes payload)
{
    chart.values.resize(counters.size());
    for (std::size_t at = 0; at < counters.size(); ++at) {
        ChartValues& rates = chart.values[at];
        if (const std::uint64_t bytes = valueOf(counters[at], payload); bytes > 0 || !rates.empty()) {
            rates.resize(chart.samples.size(), 0);
            rates.back() = *perSecond(bytes, chart.samples.back().range.duration());
        }
    }
}

enum LatencyMeasure : std::uint8_t { PeakLatency, AverageLatency };

// What one device's charts show. An interval of no length is left out: it has no rate, and a chart would draw it as
// lasting.
struct DeviceCharts {
    void addByteSamples(const Iostat& iostat, const IostatSamples& samples)
    {
        const auto writeCounters = countersOf(iostat, chartedWrites);
        const auto readCounters = countersOf(iostat, chartedReads);
        const auto byApps = countersNamed(iostat, appWrites);
        const auto toDevice = countersNamed(iostat, deviceWrites);
        double allByApps = 0;
        double allToDevice = 0;
        for (std::size_t at = 0; at < samples.size(); ++at) {
            const IostatSample& sample = samples[at];
            const Bytes payload = payloadOf(iostat.trace, samples, at);
            const double asked = totalOf(byApps, payload);
            const double written = totalOf(toDevice, payload);
            allByApps += asked;
            allToDevice += written;
            if (sample.range.duration() == 0)
                continue;
            if (allByApps > 0)
                amplificationSoFar.push_back(
                    {sample.range.start, sample.range.end, allToDevice / allByApps, sample.event});
            if (asked > 0)
                amplification.push_back({sample.range.start, sample.range.end, written / asked, sample.event});
            if (sample.isWhole) {
                writes.samples.push_back(sample);
                addRates(writes, writeCounters, payload);
                reads.samples.push_back(sample);
                addRates(reads, readCounters, payload);
            }
        }
    }

    void addLatencySamples(const Iostat& iostat, const IostatSamples& samples)
    {
        const auto counts = countersOf(iostat, chartedLatencies, "_cnt");
        const std::array measures{countersOf(iostat, chartedLatencies, "_peak"),
                                  countersOf(iostat, chartedLatencies, "_avg")};
        latencies.resize(counts.size(), {.values = std::vector<ChartValues>(measures.size())});
        for (std::size_t place = 0; place < samples.size(); ++place) {
            const Bytes payload = payloadOf(iostat.trace, samples, place);
            for (std::size_t at = 0; at < counts.size() && samples[place].range.duration() != 0; ++at) {
                if (valueOf(counts[at], payload) == 0)
                    continue;
                latencies[at].samples.push_back(samples[place]);
                for (const LatencyMeasure measure : {PeakLatency, AverageLatency}) {
                    if (const IostatCounter* milliseconds = measures.at(measure)[at])
                        latencies[at].values[measure].push_back(static_cast<double>(valueOf(milliseconds, payload)) *
                                                                1e6);
                }
            }
        }
    }

    Charted writes;
    Charted reads;
    std::vector<Charted> latencies;  // For each of chartedLatencies, over the samples in which it had bios.
    BigVector<LaneItem> amplificationSoFar;
    BigVector<LaneItem> amplification;
};
TRACELANE_STORED(DeviceCharts, writes, reads, latencies, amplificationSoFar, amplification)

struct ChartedDevices {
    [[nodiscard]] static ChartedDevices compute(Context& context)
    {
        const auto& iostat = context.get<Iostat>();
        ChartedDevices charted;
        const auto read = [&] {
            for (const auto& [dev, samples] : samplesByDevice(iostat, iostat.bytesType))
                charted.byDev[dev].addByteSamples(iostat, samples);
            context.job.checkStop();
            for (const auto& [dev, samples] : samplesByDevice(iostat, iostat.latencyType))
                charted.byDev[dev].addLatencySamples(iostat, samples);
        };
        cached(context, "iostat charts", read, charted.byDev);
        return charted;
    }

    std::map<std::uint64_t, DeviceCharts> byDev;
};

Lane rateChart(std::string id, std::string title, std::span<const ChartedCounter> charted, const Charted& chart)
{
    Lane lane{.id = std::move(id), .title = std::move(title), .unit = Unit::BytesPerSecond};
    lane.help = "Bytes per second, from f2fs's iostat counters. Idle time is blank, and the first sample has no rate";
    for (std::size_t at = 0; at < chart.values.size(); ++at) {
        if (!chart.values[at].empty())
            lane.series.push_back({std::string(charted[at].title), static_cast<std::uint16_t>(at), chart.items(at),
                                   charted[at].isHidden});
    }
    return lane;
}

Lane latencyChart(std::string id, std::string title, LatencyMeasure measure, const DeviceCharts& device)
{
    Lane lane{.id = std::move(id), .title = std::move(title), .unit = Unit::Duration};
    lane.help = "The latency of the bios in each interval. The kernel measures in jiffies, so fast I/O shows as 0 ms";
    for (std::size_t at = 0; at < device.latencies.size(); ++at) {
        if (const Charted& chart = device.latencies[at]; !chart.values[measure].empty())
            lane.series.push_back(
                {std::string(chartedLatencies.at(at).title), static_cast<std::uint16_t>(at), chart.items(measure)});
    }
    return lane;
}

Lane amplificationChart(const DeviceCharts& device)
{
    const auto listed = [](const BigVector<LaneItem>& items) {
        return LaneItems(items.size(), [&items](std::size_t at) { return items[at]; });
    };
    Lane lane{.id = "amplification", .title = "Write amplification", .unit = Unit::Ratio};
    lane.help = "Bytes that f2fs sent to the device, divided by bytes that apps wrote. Buffered writes reach the "
                "device later";
    if (!device.amplificationSoFar.empty()) {
        lane.series = {{"so far", 0, listed(device.amplificationSoFar)},
                       {"each interval", palette::other, listed(device.amplification), true}};
    }
    return lane;
}

}  // namespace

std::map<std::uint64_t, std::vector<Lane>> makeIostatCharts(Context& context)
{
    std::map<std::uint64_t, std::vector<Lane>> charts;
    for (const auto& [dev, device] : context.get<ChartedDevices>().byDev) {
        std::vector<Lane>& lanes = charts[dev];
        lanes = {rateChart("writes", "Writes by source", chartedWrites, device.writes),
                 rateChart("reads", "Reads by source", chartedReads, device.reads),
                 latencyChart("latency-peak", "Peak latency", PeakLatency, device),
                 latencyChart("latency-avg", "Average latency", AverageLatency, device), amplificationChart(device)};
        std::erase_if(lanes, [](const Lane& lane) { return lane.series.empty(); });
        for (Lane& lane : lanes) {
            lane.kind = LaneKind::Chart;
            lane.table = context.events();
        }
    }
    return charts;
}

}  // namespace tracelane
