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

// For loops that read a field of each sample in turn.
const IostatSample& fetch(const Trace& trace, const IostatSamples& samples, std::size_t at)
{
    const Bytes later = trace.payload(samples[std::min(at + 8, samples.size() - 1)].event);
    for (std::size_t line = 0; line < std::min<std::size_t>(later.size(), 256); line += 64)
        __builtin_prefetch(later.data() + line);
    return samples[at];
}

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

// Sets bit i if counter i is above 0.
void markUsed(std::uint32_t& used, const std::vector<const IostatCounter*>& counters, Bytes payload)
{
    for (std::size_t at = 0; at < counters.size(); ++at) {
        if ((used >> at & 1) == 0 && valueOf(counters[at], payload) > 0)
            used |= 1U << at;
    }
}

// What one device's charts show. An interval of no length is left out: it has no rate, and a chart would draw it as
// lasting.
struct ChartedSamples {
    void addByteSamples(const Iostat& iostat, const IostatSamples& samples)
    {
        const auto writes = countersOf(iostat, chartedWrites);
        const auto reads = countersOf(iostat, chartedReads);
        const auto byApps = countersNamed(iostat, appWrites);
        const auto toDevice = countersNamed(iostat, deviceWrites);
        double allByApps = 0;
        double allToDevice = 0;
        for (std::size_t at = 0; at < samples.size(); ++at) {
            const IostatSample& sample = fetch(iostat.trace, samples, at);
            const Bytes payload = iostat.trace.payload(sample.event);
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
                whole.push_back(sample);
                markUsed(usedWrites, writes, payload);
                markUsed(usedReads, reads, payload);
            }
        }
    }

    void addLatencySamples(const Iostat& iostat, const IostatSamples& samples)
    {
        const auto counts = countersOf(iostat, chartedLatencies, "_cnt");
        for (std::size_t place = 0; place < samples.size(); ++place) {
            const IostatSample& sample = fetch(iostat.trace, samples, place);
            for (std::size_t at = 0; at < counts.size() && sample.range.duration() != 0; ++at) {
                if (valueOf(counts[at], iostat.trace.payload(sample.event)) > 0)
                    busy.at(at).push_back(sample);
            }
        }
    }

    IostatSamples whole;
    std::uint32_t usedWrites = 0;
    std::uint32_t usedReads = 0;
    BigVector<LaneItem> amplificationSoFar;
    BigVector<LaneItem> amplification;
    std::array<IostatSamples, chartedLatencies.size()> busy;  // Those in which it had bios.
};
TRACELANE_STORED(ChartedSamples, whole, usedWrites, usedReads, amplificationSoFar, amplification, busy)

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

    std::map<std::uint64_t, ChartedSamples> byDev;
};

class IostatCharter {
public:
    IostatCharter(Context& context, const ChartedSamples& samples)
        : iostat_(context.get<Iostat>()), events_(context.events()), samples_(samples)
    {
    }

    [[nodiscard]] Lane rates(std::string id, std::string title, std::span<const ChartedCounter> charted,
                             std::uint32_t used) const
    {
        Lane lane = chart(std::move(id), std::move(title), Unit::BytesPerSecond);
        lane.help =
            "Bytes per second, from f2fs's iostat counters. Idle time is blank, and the first sample has no rate";
        const std::vector<const IostatCounter*> counters = countersOf(iostat_, charted);
        for (std::size_t at = 0; at < charted.size(); ++at) {
            const auto rate = [&trace = iostat_.trace, counter = counters[at]](const IostatSample& sample) {
                return *perSecond(valueOf(counter, trace.payload(sample.event)), sample.range.duration());
            };
            if ((used >> at & 1) != 0)
                lane.series.push_back({std::string(charted[at].title), static_cast<std::uint16_t>(at),
                                       itemsOf(samples_.whole, rate), charted[at].isHidden});
        }
        return lane;
    }

    [[nodiscard]] Lane latencies(const std::string& measure, std::string title) const
    {
        Lane lane = chart("latency-" + measure, std::move(title), Unit::Duration);
        lane.help =
            "The latency of the bios in each interval. The kernel measures in jiffies, so fast I/O shows as 0 ms";
        const std::vector<const IostatCounter*> values = countersOf(iostat_, chartedLatencies, '_' + measure);
        for (std::size_t at = 0; at < values.size(); ++at) {
            const auto nanoseconds = [&trace = iostat_.trace, value = values[at]](const IostatSample& sample) {
                return static_cast<double>(valueOf(value, trace.payload(sample.event))) * 1e6;
            };
            if (values[at] && !samples_.busy.at(at).empty())
                lane.series.push_back({std::string(chartedLatencies[at].title), static_cast<std::uint16_t>(at),
                                       itemsOf(samples_.busy.at(at), nanoseconds)});
        }
        return lane;
    }

    [[nodiscard]] Lane amplification() const
    {
        const auto listed = [](const BigVector<LaneItem>& items) {
            return LaneItems(items.size(), [&items](std::size_t at) { return items[at]; });
        };
        Lane lane = chart("amplification", "Write amplification", Unit::Ratio);
        lane.help = "Bytes that f2fs sent to the device, divided by bytes that apps wrote. Buffered writes reach the "
                    "device later";
        if (!samples_.amplificationSoFar.empty()) {
            lane.series = {{"so far", 0, listed(samples_.amplificationSoFar)},
                           {"each interval", palette::other, listed(samples_.amplification), true}};
        }
        return lane;
    }

private:
    [[nodiscard]] Lane chart(std::string id, std::string title, Unit unit) const
    {
        return {
            .id = std::move(id), .title = std::move(title), .kind = LaneKind::Chart, .unit = unit, .table = events_};
    }

    template <typename Measure>
    [[nodiscard]] LaneItems itemsOf(const IostatSamples& samples, Measure measure) const
    {
        return {samples.size(), [&trace = iostat_.trace, &samples, measure](std::size_t at) {
                    const IostatSample& sample = fetch(trace, samples, at);
                    return LaneItem{sample.range.start, sample.range.end, measure(sample), sample.event};
                }};
    }

    const Iostat& iostat_;
    TablePtr events_;
    const ChartedSamples& samples_;
};

}  // namespace

std::map<std::uint64_t, std::vector<Lane>> makeIostatCharts(Context& context)
{
    std::map<std::uint64_t, std::vector<Lane>> charts;
    for (const auto& [dev, samples] : context.get<ChartedDevices>().byDev) {
        const IostatCharter charter(context, samples);
        charts[dev] = {charter.rates("writes", "Writes by source", chartedWrites, samples.usedWrites),
                       charter.rates("reads", "Reads by source", chartedReads, samples.usedReads),
                       charter.latencies("peak", "Peak latency"), charter.latencies("avg", "Average latency"),
                       charter.amplification()};
        std::erase_if(charts[dev], [](const Lane& lane) { return lane.series.empty(); });
    }
    return charts;
}

}  // namespace tracelane
