#include "core/analysis/device/bursts.h"

#include "core/analysis/common/columns.h"
#include "core/view/display.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <map>

namespace tracelane {
namespace {

struct Burst {
    const IoRun* run = nullptr;
    std::string label;
    std::uint64_t count = 0;
    std::uint64_t readBytes = 0;
    std::uint64_t writeBytes = 0;
    std::uint16_t peakDepth = 0;
    Distribution latency;
    std::optional<Bytes> topProcess;
};

struct Share {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::uint64_t located = 0;
    std::uint64_t continuous = 0;

    void add(const Io& io)
    {
        ++count;
        bytes += io.transferred();
        located += io.offset != Io::noOffset ? 1 : 0;
        continuous += io.continuous ? 1 : 0;
    }

    // Commands and bytes weigh the same, so that neither a little metadata nor one large write names the burst.
    [[nodiscard]] double weightIn(const Share& whole) const
    {
        const double ofCount = static_cast<double>(count) / static_cast<double>(whole.count);
        return whole.bytes == 0 ? ofCount
                                : (ofCount + static_cast<double>(bytes) / static_cast<double>(whole.bytes)) / 2;
    }
};

// Shares by key, quick when a key repeats.
template <typename Key>
class Shares {
public:
    Share& operator[](const Key& key)
    {
        if (!latest_ || latest_->first != key)
            latest_ = &*shares_.try_emplace(key).first;
        return latest_->second;
    }

    [[nodiscard]] const std::pair<const Key, Share>* largest(const Share& whole) const
    {
        const auto weight = [&](const auto& entry) { return entry.second.weightIn(whole); };
        return shares_.empty() ? nullptr : &*std::ranges::max_element(shares_, {}, weight);
    }

private:
    std::map<Key, Share> shares_;
    std::pair<const Key, Share>* latest_ = nullptr;
};

// The reads, writes and discards of one burst.
class Workload {
public:
    void add(const Io& io, const Thread& thread)
    {
        all_.add(io);
        byKind_[io.kind].add(io);
        if (io.transfers())
            bySize_[io.kind == IoKind::Read ? 0 : 1][io.size].add(io);
        if (const auto& name = processNameOf(thread))
            byProcess_[*name].add(io);
    }

    [[nodiscard]] std::string label()
    {
        constexpr double mixedFrom = 0.25;
        constexpr double typicalFrom = 1.0 / 3;
        const IoKind kind = byKind_.largest(all_)->first;
        if (kind == IoKind::Discard)
            return "discard";

        // Where no size is typical, none is named.
        const auto& [size, ofSize] = *bySize_[kind == IoKind::Read ? 0 : 1].largest(byKind_[kind]);
        const bool isTypical = size != Io::noSize && ofSize.weightIn(byKind_[kind]) >= typicalFrom;
        const Share& share = isTypical ? ofSize : byKind_[kind];
        std::string text = isTypical ? displaySize(size) + " " : "";
        if (share.located > 0)
            text += share.continuous * 2 >= share.located ? "sequential " : "random ";
        const IoKind opposite = kind == IoKind::Read ? IoKind::Write : IoKind::Read;
        return text + std::string(byKind_[opposite].weightIn(all_) >= mixedFrom ? "read and write" : nameOf(kind));
    }

    [[nodiscard]] std::optional<Bytes> topProcess() const
    {
        const auto* top = byProcess_.largest(all_);
        return top ? std::optional(top->first) : std::nullopt;
    }

private:
    Share all_;
    Shares<IoKind> byKind_;
    std::array<Shares<std::uint32_t>, 2> bySize_;  // Of reads, of writes.
    Shares<Bytes> byProcess_;
};

void measureBurst(Burst& burst, const IoRuns& runs)
{
    const IoLog& log = runs.log();
    const IoQueue& queue = log.queue();
    Workload workload;
    std::vector<std::int64_t> latencies;
    latencies.reserve(burst.run->last - burst.run->first);
    runs.forEachSent(*burst.run, [&](Row row, const Io& io) {
        ++burst.count;
        (io.kind == IoKind::Read ? burst.readBytes : burst.writeBytes) += io.transferred();
        burst.peakDepth = std::max(burst.peakDepth, queue.depths[row].atStart);
        if (io.isPaired())
            latencies.push_back(log.latency(io));
        if (io.isData())
            workload.add(io, log.trace->thread(io.submitted()));
    });
    burst.latency = distributionOf(latencies);
    burst.label = workload.label();
    burst.topProcess = workload.topProcess();
}

std::vector<Burst> findBursts(const IoRuns& runs, const Job& job)
{
    std::vector<Burst> bursts;
    for (const std::vector<IoRun>& ofDevice : runs.byDevice()) {
        for (const IoRun& run : ofDevice) {
            if (run.isBurst())
                bursts.push_back({.run = &run});
        }
    }
    std::ranges::stable_sort(bursts, {}, [](const Burst& burst) { return burst.run->range.start; });
    static_cast<void>(runs.log().queue(job));
    parallelFor(bursts.size(), job, [&](std::size_t at) { measureBurst(bursts[at], runs); });
    return bursts;
}

}  // namespace

Table makeBurstTable(const IoRuns& runs, const Job& job)
{
    const IoLog& log = runs.log();
    RecordTable<Burst> bursts(findBursts(runs, job));
    const auto range = [](const Burst& burst) { return burst.run->range; };

    addColumn(bursts, "device", "Device", Unit::Text,
              [&log](const Burst& burst) { return Bytes(log.devices[burst.run->device].name); })
        .role(ColumnRole::DeviceKey)
        .hidden(log.devices.size() == 1);
    addColumn(bursts, "start_ns", "Start", Unit::Time, [=](const Burst& burst) { return range(burst).start; });
    addColumn(bursts, "end_ns", "End", Unit::Time, [=](const Burst& burst) { return range(burst).end; }).hidden();
    addColumn(bursts, "label", "Workload", Unit::Text, [](const Burst& burst) { return Bytes(burst.label); })
        .help("The size, pattern and direction that weigh most, by count and bytes together")
        .key();
    addColumn(bursts, "commands", "Commands", Unit::Count, &Burst::count).help("All that were sent in it").measure();
    addColumn(bursts, "read_bytes", "Read", Unit::Size, &Burst::readBytes).measure();
    addColumn(bursts, "write_bytes", "Written", Unit::Size, &Burst::writeBytes).measure();
    addColumn(bursts, "iops", "IOPS", Unit::PerSecond,
              [=](const Burst& burst) { return perSecond(burst.count, range(burst).duration()); })
        .help("Commands over the burst's duration")
        .measure();
    addColumn(
        bursts, "bytes_per_s", "Throughput", Unit::BytesPerSecond,
        [=](const Burst& burst) { return perSecond(burst.readBytes + burst.writeBytes, range(burst).duration()); })
        .help("Bytes read and written over the burst's duration")
        .measure();
    addColumn(bursts, "peak_depth", "Peak depth", Unit::Count, &Burst::peakDepth).measure();
    addLatencyColumns(bursts.table, bursts.perRow(&Burst::latency), false, "paired");
    addColumn(bursts, "top_process", "Top process", Unit::Text, &Burst::topProcess)
        .help("Who submitted most, by count and bytes together");
    addColumn(bursts, "duration_ns", "Duration", Unit::Duration, [=](const Burst& burst) {
        return range(burst).duration();
    }).measure();
    addColumn(bursts, "paired", "Paired", Unit::Count, [](const Burst& burst) { return burst.latency.count; })
        .help("Those with both ends, which the latencies are over")
        .hidden();

    bursts.table.rowNoun = "burst";
    bursts.table.span = bursts.perRow(range);
    bursts.table.sortedByStart = true;
    bursts.table.events = bursts.perRow([&runs](const Burst& burst) {
        std::vector<EventIndex> events;
        runs.forEachSent(*burst.run, [&](Row, const Io& io) {
            events.push_back(io.start);
            if (io.isPaired())
                events.push_back(io.end);
        });
        std::ranges::sort(events);
        return events;
    });
    return std::move(bursts.table);
}

MarkSet makeBurstMarks(const Table& bursts)
{
    MarkSet set{.noun = "burst", .isPrimary = true, .color = palette::read};
    const Column label = *bursts.findColumn("label");
    for (Row row = 0; row < bursts.rowCount; ++row)
        set.marks.push_back({bursts.span(row), std::string(label.get(row).text()), {&bursts, row}});
    return set;
}

}  // namespace tracelane
