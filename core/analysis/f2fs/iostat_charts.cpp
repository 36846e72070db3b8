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

using IostatSamples = std::shared_ptr<const std::vector<IostatSample>>;

IostatSamples shareSamples(const std::vector<IostatSample>& samples)
{
    return std::make_shared<const std::vector<IostatSample>>(samples);
}

// For loops that read a field of each sample in turn.
const IostatSample& fetch(const Trace& trace, const std::vector<IostatSample>& samples, std::size_t at)
{
    const Bytes later = trace.payload(samples[std::min(at + 8, samples.size() - 1)].event);
    for (std::size_t line = 0; line < std::min<std::size_t>(later.size(), 256); line += 64)
        __builtin_prefetch(later.data() + line);
    return samples[at];
}

// No timer emits a sample: the first I/O after the period does. So in an interval much longer than the period, all
// but that one I/O was done in the first period, and the rest was idle. No interval is shorter than the period.
void leaveOutIdleTime(std::vector<IostatSample>& samples)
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

std::map<std::uint64_t, std::vector<IostatSample>> samplesByDevice(const Iostat& iostat, const EventType* type)
{
    const Trace& trace = iostat.trace;
    const Gaps gaps(trace);
    std::map<std::uint64_t, std::vector<IostatSample>> byDevice;
    for (const EventIndex event : iostat.events) {
        if (!isOfType(trace, event, type))
            continue;
        std::vector<IostatSample>& samples = byDevice[iostat.devOf(event).value_or(0)];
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

class IostatCharter {
public:
    explicit IostatCharter(Context& context) : iostat_(context.get<Iostat>()), events_(context.events()) {}

    [[nodiscard]] Lane rates(std::string id, std::string title, std::span<const ChartedCounter> charted,
                             const IostatSamples& whole) const
    {
        Lane lane = chart(std::move(id), std::move(title), Unit::BytesPerSecond);
        lane.help =
            "Bytes per second, from f2fs's iostat counters. Idle time is blank, and the first sample has no rate";
        const std::vector<const IostatCounter*> counters = countersOf(charted, "");
        std::vector<bool> isUsed(charted.size());
        for (std::size_t place = 0; place < whole->size(); ++place) {
            const IostatSample& sample = fetch(iostat_.trace, *whole, place);
            for (std::size_t at = 0; at < charted.size(); ++at)
                isUsed[at] = isUsed[at] || read(counters[at], sample) > 0;
        }
        for (std::size_t at = 0; at < charted.size(); ++at) {
            const auto rate = [&trace = iostat_.trace, counter = counters[at]](const IostatSample& sample) {
                return *perSecond(counter->read(trace.payload(sample.event)).value_or(0), sample.range.duration());
            };
            if (isUsed[at])
                lane.series.push_back({std::string(charted[at].title), static_cast<std::uint16_t>(at),
                                       itemsOf(whole, rate), charted[at].isHidden});
        }
        return lane;
    }

    // For each of chartedLatencies, the samples in which it had bios.
    [[nodiscard]] std::vector<IostatSamples> busySamples(const std::vector<IostatSample>& samples) const
    {
        const std::vector<const IostatCounter*> counts = countersOf(chartedLatencies, "_cnt");
        std::vector<std::vector<IostatSample>> busy(counts.size());
        for (std::size_t place = 0; place < samples.size(); ++place) {
            const IostatSample& sample = fetch(iostat_.trace, samples, place);
            for (std::size_t at = 0; at < counts.size() && sample.range.duration() != 0; ++at) {
                if (read(counts[at], sample) > 0)
                    busy[at].push_back(sample);
            }
        }
        std::vector<IostatSamples> shared(busy.size());
        std::ranges::transform(busy, shared.begin(), shareSamples);
        return shared;
    }

    [[nodiscard]] Lane latencies(const std::string& measure, std::string title,
                                 const std::vector<IostatSamples>& busy) const
    {
        Lane lane = chart("latency-" + measure, std::move(title), Unit::Duration);
        lane.help =
            "The latency of the bios in each interval. The kernel measures in jiffies, so fast I/O shows as 0 ms";
        const std::vector<const IostatCounter*> values = countersOf(chartedLatencies, '_' + measure);
        for (std::size_t at = 0; at < values.size(); ++at) {
            const auto nanoseconds = [&trace = iostat_.trace, value = values[at]](const IostatSample& sample) {
                return static_cast<double>(value->read(trace.payload(sample.event)).value_or(0)) * 1e6;
            };
            if (values[at] && !busy[at]->empty())
                lane.series.push_back({std::string(chartedLatencies[at].title), static_cast<std::uint16_t>(at),
                                       itemsOf(busy[at], nanoseconds)});
        }
        return lane;
    }

    [[nodiscard]] Lane amplification(const std::vector<IostatSample>& samples) const
    {
        const auto byApps = countersNamed(appWrites);
        const auto toDevice = countersNamed(deviceWrites);
        std::vector<LaneItem> running;
        std::vector<LaneItem> each;
        double allByApps = 0;
        double allToDevice = 0;
        for (std::size_t at = 0; at < samples.size(); ++at) {
            const IostatSample& sample = fetch(iostat_.trace, samples, at);
            const double asked = total(byApps, sample);
            const double written = total(toDevice, sample);
            allByApps += asked;
            allToDevice += written;
            if (sample.range.duration() == 0)
                continue;
            if (allByApps > 0)
                running.push_back({sample.range.start, sample.range.end, allToDevice / allByApps, sample.event});
            if (asked > 0)
                each.push_back({sample.range.start, sample.range.end, written / asked, sample.event});
        }

        Lane lane = chart("amplification", "Write amplification", Unit::Ratio);
        lane.help = "Bytes that f2fs sent to the device, divided by bytes that apps wrote. Buffered writes reach the "
                    "device later";
        if (!running.empty()) {
            lane.series = {{"so far", 0, LaneItems(std::move(running))},
                           {"each interval", palette::other, LaneItems(std::move(each)), true}};
        }
        return lane;
    }

    // An interval of no length is left out too: it has no rate, and a chart would draw it as lasting.
private:
    [[nodiscard]] Lane chart(std::string id, std::string title, Unit unit) const
    {
        return {
            .id = std::move(id), .title = std::move(title), .kind = LaneKind::Chart, .unit = unit, .table = events_};
    }

    template <typename ValueOf>
    [[nodiscard]] LaneItems itemsOf(const IostatSamples& samples, ValueOf valueOf) const
    {
        return {samples->size(), [&trace = iostat_.trace, samples, valueOf](std::size_t at) {
                    const IostatSample& sample = fetch(trace, *samples, at);
                    return LaneItem{sample.range.start, sample.range.end, valueOf(sample), sample.event};
                }};
    }

    [[nodiscard]] std::uint64_t read(const IostatCounter* counter, const IostatSample& sample) const
    {
        return counter ? counter->read(iostat_.trace.payload(sample.event)).value_or(0) : 0;
    }

    // Null for one that the kernel lacks.
    [[nodiscard]] std::vector<const IostatCounter*> countersOf(std::span<const ChartedCounter> charted,
                                                               const std::string& suffix) const
    {
        std::vector<const IostatCounter*> counters;
        for (const ChartedCounter& one : charted)
            counters.push_back(iostat_.find(std::string(one.counter) + suffix));
        return counters;
    }

    [[nodiscard]] std::vector<const IostatCounter*> countersNamed(std::span<const std::string_view> names) const
    {
        std::vector<const IostatCounter*> counters;
        for (const std::string_view name : names)
            counters.push_back(iostat_.find(name));
        return counters;
    }

    [[nodiscard]] double total(const std::vector<const IostatCounter*>& counters, const IostatSample& sample) const
    {
        double sum = 0;
        for (const IostatCounter* counter : counters)
            sum += static_cast<double>(read(counter, sample));
        return sum;
    }

    const Iostat& iostat_;
    TablePtr events_;
};

}  // namespace

std::map<std::uint64_t, std::vector<Lane>> makeIostatCharts(Context& context)
{
    const auto& iostat = context.get<Iostat>();
    const IostatCharter charter(context);
    // An interval of no length is left out: it has no rate, and a chart would draw it as lasting.
    std::map<std::uint64_t, std::vector<Lane>> charts;
    for (const auto& [dev, samples] : samplesByDevice(iostat, iostat.bytesType)) {
        context.job.checkStop();
        std::vector<IostatSample> rated = samples;
        std::erase_if(rated, [](const IostatSample& of) { return !of.isWhole || of.range.duration() == 0; });
        const IostatSamples whole = shareSamples(rated);
        charts[dev] = {charter.rates("writes", "Writes by source", chartedWrites, whole),
                       charter.rates("reads", "Reads by source", chartedReads, whole), charter.amplification(samples)};
    }
    for (const auto& [dev, samples] : samplesByDevice(iostat, iostat.latencyType)) {
        context.job.checkStop();
        const std::vector<IostatSamples> busy = charter.busySamples(samples);
        std::vector<Lane>& lanes = charts[dev];
        lanes.insert(lanes.end() - (lanes.empty() ? 0 : 1), {charter.latencies("peak", "Peak latency", busy),
                                                             charter.latencies("avg", "Average latency", busy)});
    }
    for (auto& [dev, lanes] : charts)
        std::erase_if(lanes, [](const Lane& lane) { return lane.series.empty(); });
    return charts;
}

}  // namespace tracelane
