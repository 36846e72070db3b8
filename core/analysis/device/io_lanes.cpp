#include "core/analysis/device/io_lanes.h"

#include "core/analysis/common/event_scan.h"
#include "core/trace/cached.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

// What a device's lanes need beyond the log.
struct IoLaneIndex {
    BigVector<std::uint8_t> slots;  // By position in the device's rows.
    SortedRows paired;
    SortedRows located;
    bool transfersAnything = false;
};
TRACELANE_STORED(IoLaneIndex, slots, paired, located, transfersAnything)

std::shared_ptr<const IoLaneIndex> indexForLanes(const IoLog& log, std::size_t device, const Job& job)
{
    const SortedRows& rows = log.devices[device].rows;
    static_assert(SlotPacker::slotLimit <= 256);
    auto index = std::make_shared<IoLaneIndex>();
    const auto make = [&] {
        index->slots.resize(rows.size());
        SlotPacker packer;
        for (std::size_t at = 0; at < rows.size(); ++at) {
            checkStopAt(job, at);
            const Io& io = log.rows[rows[at]];
            index->slots[at] = static_cast<std::uint8_t>(packer.place(log.span(io)));
            if (log.isTimed(io))
                index->paired.add(rows[at]);
            if (io.offset != Io::noOffset)
                index->located.add(rows[at]);
            index->transfersAnything |= log.counts(io) && io.transferred() > 0;
        }
        index->paired.shrink();
        index->located.shrink();
    };
    cached(log.trace->cache(), fmt::format("{} lanes {}", log.name, device), job, make, *index);
    return index;
}

// All that were recorded, that is.
bool hasItsEnds(const IoLog& log, const Io& io)
{
    return io.isPaired() || io.endIsUntraced || !log.limits.recordEnds.empty();
}

LaneItem pointOf(const IoLog& log, Row row, double value)
{
    const Io& io = log.rows[row];
    const TimeNs time = log.trace->time(io.first());
    return {.start = time, .end = time, .value = value, .row = row, .category = io.category};
}

class IoLaneMaker {
public:
    IoLaneMaker(const IoLog& log, std::size_t device, TablePtr table, const IoLaneStyle& style, const Job& job)
        : log_(log), rows_(log.devices[device].rows), steps_(log.queue(job).steps[device]), table_(std::move(table)),
          style_(style), index_(indexForLanes(log, device, job))
    {
    }

    [[nodiscard]] Lane spans() const
    {
        const auto unpaired = static_cast<std::uint16_t>(log_.categories.size());
        const auto failed = static_cast<std::uint16_t>(unpaired + 1);
        const auto get = [&log = log_, &rows = rows_, index = index_, unpaired, failed](std::size_t at) {
            const Io& io = log.rows[rows[at]];
            const TimeRange span = log.span(io);
            const std::uint16_t category = io.failed() ? failed : hasItsEnds(log, io) ? io.category : unpaired;
            return LaneItem{span.start, span.end, 0, rows[at], index->slots[at], category};
        };
        Lane lane = make(log_.noun + "s", style_.spansTitle, LaneKind::Spans, Unit::Number, {rows_.size(), get});
        lane.help = fmt::format("Each {} from when it went to the device until it completed", log_.noun);
        lane.categories.push_back({"unpaired", palette::neutral});
        lane.categories.push_back({"failed", palette::alarm});
        lane.label = [&log = log_](const LaneItem& item) {
            const Io& io = log.rows[item.row];
            return log.describe(io) + (io.failed() ? " (failed)" : hasItsEnds(log, io) ? "" : " (unpaired)");
        };
        return lane;
    }

    [[nodiscard]] Lane depth() const
    {
        const auto get = [&log = log_, &steps = steps_, &depths = log_.queue().depths](std::size_t at) {
            const Row row = steps.rows[at];
            const TimeNs time = log.trace->time(log.eventOf(steps, at));
            const std::uint16_t inFlight = steps.isEnd(at) ? depths[row].atEnd : depths[row].atStart;
            return LaneItem{.start = time, .end = time, .value = static_cast<double>(inFlight), .row = row};
        };
        Lane lane = make("depth", "Queue depth", LaneKind::Counter, Unit::Count, {steps_.rows.size(), get});
        lane.help = fmt::format(
            "How many {}s are in flight. Those with no recorded start or completion are not counted", log_.noun);
        lane.categories.clear();
        return lane;
    }

    [[nodiscard]] Lane latency() const
    {
        const auto get = [&log = log_, index = index_](std::size_t at) {
            const Row row = index->paired[at];
            return pointOf(log, row, static_cast<double>(log.latency(log.rows[row])));
        };
        Lane lane = make("latency", "Latency", LaneKind::Scatter, Unit::Duration, {index_->paired.size(), get});
        lane.help = fmt::format("Each {}'s time at the device, drawn where it starts", log_.noun);
        lane.logAxis = true;
        return lane;
    }

    [[nodiscard]] Lane latencyDots() const { return extra(latency(), latency().help); }

    [[nodiscard]] Lane heatMap() const
    {
        Lane lane = latency();
        lane.id += "-map";
        lane.title = "Latency map";
        lane.help = fmt::format("How many {}s started at each time and took that long at the device", log_.noun);
        lane.kind = LaneKind::HeatMap;
        return lane;
    }

    [[nodiscard]] Lane throughput() const
    {
        const auto get = [&log = log_, &rows = rows_](std::size_t at) {
            const Io& io = log.rows[rows[at]];
            return pointOf(log, rows[at], log.counts(io) ? static_cast<double>(io.transferred()) : 0);
        };
        const std::size_t count = index_->transfersAnything ? rows_.size() : 0;
        return extra(make("throughput", "Throughput", LaneKind::Rate, Unit::BytesPerSecond, {count, get}),
                     "Bytes read and written, counted when sent");
    }

    [[nodiscard]] Lane iops() const
    {
        const auto get = [&log = log_, &rows = rows_](std::size_t at) {
            return pointOf(log, rows[at], log.counts(log.rows[rows[at]]) ? 1 : 0);
        };
        return extra(make("iops", "IOPS", LaneKind::Rate, Unit::PerSecond, {rows_.size(), get}),
                     style_.spansTitle + " sent a second");
    }

    [[nodiscard]] Lane address() const
    {
        const auto get = [&log = log_, index = index_](std::size_t at) {
            const Row row = index->located[at];
            return pointOf(log, row, static_cast<double>(log.rows[row].offset));
        };
        return extra(make("address", "Address", LaneKind::Scatter, Unit::Size, {index_->located.size(), get}),
                     fmt::format("The byte offset that each {} starts at", log_.noun));
    }

private:
    [[nodiscard]] Lane make(const std::string& id, std::string title, LaneKind kind, Unit unit, LaneItems items) const
    {
        return {.id = style_.id + "/" + id,
                .group = style_.group,
                .title = std::move(title),
                .kind = kind,
                .unit = unit,
                .collapsedByDefault = style_.collapsed,
                .series = {{.color = palette::other, .items = std::move(items)}},
                .categories = log_.categories,
                .table = table_};
    }

    [[nodiscard]] Lane extra(Lane lane, std::string help) const
    {
        lane.group = style_.extraGroup;
        lane.help = std::move(help);
        lane.collapsedByDefault = style_.extraCollapsed;
        return lane;
    }

    const IoLog& log_;
    const SortedRows& rows_;
    const IoSteps& steps_;
    TablePtr table_;
    const IoLaneStyle& style_;
    std::shared_ptr<const IoLaneIndex> index_;
};

}  // namespace

void addIoLanes(std::vector<Lane>& lanes, const IoLog& log, std::size_t device, const TablePtr& table,
                const IoLaneStyle& style, const Job& job)
{
    const IoLaneMaker maker(log, device, table, style, job);
    for (const Lane& lane : {maker.spans(), maker.depth(), maker.heatMap(), maker.latencyDots(), maker.throughput(),
                             maker.iops(), maker.address()}) {
        if (lane.series.front().items.size() > 0 && (lane.kind != LaneKind::Rate || !log.trace->info().countsTicks))
            lanes.push_back(lane);
    }
}

}  // namespace tracelane
