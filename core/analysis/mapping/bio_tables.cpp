#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/mapping/bio_routes.h"
#include "core/analysis/mapping/devices.h"
#include "core/analysis/mapping/tables.h"
#include "core/view/display.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fmt/format.h>

namespace tracelane {
namespace {

// The stages of a bio, under btt's names. As there, a bio that was merged counts with its request's time.
enum class Stage : std::uint8_t { Q2G, G2I, I2D, D2C, Q2C, Held };

struct StageName {
    std::string_view name;
    std::string_view column;
    std::string_view help;
};

constexpr auto stageNames = std::to_array<StageName>({
    {"Q2G", "q2g_ns", "From when the bio was queued until it got a request of its own"},
    {"G2I", "g2i_ns", "From getting a request until that request entered the I/O scheduler"},
    {"I2D", "i2d_ns", "From entering the I/O scheduler until the request went to the driver"},
    {"D2C", "d2c_ns", "Its request's time in the driver and the device"},
    {"Q2C", "q2c_ns", "From when the bio was queued until it completed"},
    {"held", "held_ns",
     "Time inside the mapped device itself, such as checking hashes. Time in the devices below does not count"},
});

class BioStages {
public:
    [[nodiscard]] static BioStages compute(Context& context) { return BioStages(context); }

    [[nodiscard]] std::optional<TimeNs> of(Row row, Stage stage) const
    {
        const Bio& bio = bios.rows[row];
        if (bio.isPartition || bios.fromFileSystems)
            return std::nullopt;
        const Io* request = requestOf(routes.firstIoOf(row), bio);
        const Io* last = requestOf(routes.lastIoOf(row), bio);
        const EventIndex insert = request && bio.allocated != noEvent && request->queued != noEvent &&
                                          isOfType(trace, request->queued, inserts_)
                                      ? request->queued
                                      : noEvent;
        switch (stage) {
        case Stage::Q2G:
            return between(bio.start, bio.allocated);
        case Stage::G2I:
            return between(bio.allocated, insert);
        case Stage::I2D:
            return request ? between(insert, request->start) : std::nullopt;
        case Stage::D2C:
            return request ? between(request->start, request->end) : std::nullopt;
        case Stage::Q2C:
            return between(bio.start, last ? last->end : bio.hasChildren ? routes.completionOf(row) : noEvent);
        case Stage::Held:
            break;
        }
        const auto whole = bio.hasChildren ? between(bio.start, routes.completionOf(row)) : std::nullopt;
        return whole && below_[row] >= 0 ? std::optional(std::max<TimeNs>(0, *whole - below_[row])) : std::nullopt;
    }

    [[nodiscard]] TimeRange span(Row row) const
    {
        const EventIndex start = bios.rows[row].start;
        const EventIndex end = routes.completionOf(row);
        return {trace.time(start), trace.time(end == noEvent ? start : std::max(start, end))};
    }

    [[nodiscard]] bool isSuspect(Row row) const { return gaps_.during(span(row)); }

    const Trace& trace;
    const Bios& bios;
    const BioRoutes& routes;

private:
    explicit BioStages(Context& context)
        : trace(context.trace), bios(context.get<Bios>()), routes(context.get<BioRoutes>()), io_(context.get<TopIo>()),
          inserts_(recordedType(trace, "block:block_rq_insert")), gaps_(trace)
    {
        cached(context, "time below bios", [this] { sumChildren(); }, below_);
    }

    // Children come in order of start, so what they cover is summed in one pass.
    void sumChildren()
    {
        below_.assign(bios.rows.size(), 0);
        std::vector<EventIndex> reached(bios.rows.size());
        for (Row row = 0; row < bios.rows.size(); ++row) {
            const Row parent = bios.rows[row].parent;
            if (parent == noRow || below_[parent] < 0)
                continue;
            const EventIndex from = std::max(reached[parent], bios.rows[row].start);
            const EventIndex to = routes.completionOf(row);
            if (to == noEvent) {
                below_[parent] = -1;
            } else if (to > from) {
                below_[parent] += trace.time(to) - trace.time(from);
                reached[parent] = to;
            }
        }
    }

    [[nodiscard]] const Io* requestOf(Row row, const Bio& bio) const
    {
        return row != noRow && io_.devOfRow(row) == bio.dev ? &io_[row] : nullptr;
    }

    [[nodiscard]] std::optional<TimeNs> between(EventIndex from, EventIndex to) const
    {
        return from == noEvent || to == noEvent || to < from ? std::nullopt
                                                             : std::optional(trace.time(to) - trace.time(from));
    }

    const TopIo& io_;
    const EventType* inserts_;
    Gaps gaps_;
    BigVector<TimeNs> below_;  // How long any child was open, or -1 if that is unknown.
};

std::vector<Category> bioCategories()
{
    std::vector<Category> categories;
    for (const IoKind kind : {IoKind::Read, IoKind::Write, IoKind::Flush, IoKind::Discard, IoKind::Other})
        categories.push_back({std::string(nameOf(kind)), colorOf(kind)});
    return categories;
}

std::string missingForStages(const Trace& trace)
{
    return notRecorded(trace, {"block:block_getrq", "block:block_rq_insert", "block:block_rq_issue",
                               "block:block_rq_complete", Bios::completeEvent});
}

struct LayerTime {
    std::uint32_t dev = 0;
    std::size_t stage = 0;
    std::uint64_t suspect = 0;
    Distribution latency;
};

}  // namespace

Table makeBioTable(Context& context)
{
    const Trace& trace = context.trace;
    const auto& stages = context.get<BioStages>();
    const BigVector<Bio>& rows = stages.bios.rows;
    const BioRoutes& routes = stages.routes;
    const EventOfRow start = [&rows](Row row) { return rows[row].start; };
    const std::string forEnds = notRecorded(trace, {Bios::completeEvent, "block:block_rq_complete"});
    const std::string standIns =
        fmt::format("Only the bios that the file system traced are listed. Record {}.", Bios::queueEvent);
    std::vector<TextField> flags;
    for (const EventType& type : trace.types())
        flags.emplace_back(&type, "rwbs");

    Table table{.rowNoun = "bio", .rowCount = rows.size(), .sortedByStart = true, .categories = bioCategories()};
    table.span = [&stages](Row row) { return stages.span(row); };
    table.events = [&rows](Row row) {
        // A disk's last word on a bio is its request's event.
        const Bio& bio = rows[row];
        return presentEvents({bio.start, bio.allocated, bio.hasChildren ? bio.complete : noEvent});
    };
    table.operation = [&](Row row) {
        // Its bytes count once, where it was submitted.
        const bool addsBytes = rows[row].transfers() && rows[row].parent == noRow;
        return Operation{.latency = routes.completionOf(row) == noEvent ? std::nullopt
                                                                        : std::optional(stages.span(row).duration()),
                         .bytes = addsBytes ? std::optional(rows[row].bytes()) : std::nullopt,
                         .category = static_cast<std::uint16_t>(rows[row].kind)};
    };
    addDeviceColumn(table, [&rows](Row row) { return rows[row].dev; });
    addColumn(table, "rwbs", "RWBS", Unit::Text, [&, flags](Row row) {
        return flags[trace.typeId(rows[row].start)](trace.payload(rows[row].start));
    }).needs(trace, {Bios::queueEvent});
    addColumn(table, "offset_bytes", "Offset", Unit::Offset,
              [&rows](Row row) { return rows[row].sectors > 0 ? Value(rows[row].sector << bioSectorShift) : Value(); });
    addColumn(table, "size_bytes", "Size", Unit::Size,
              [&rows](Row row) { return rows[row].sectors > 0 ? Value(rows[row].bytes()) : Value(); });
    addColumn(table, "start_ns", "Start", Unit::Time, [&](Row row) {
        return trace.time(rows[row].start);
    }).estimateIf(stages.bios.fromFileSystems, standIns);
    addColumn(table, "complete_ns", "Completed", Unit::Time,
              [&](Row row) { return timeOf(trace, routes.completionOf(row)); })
        .partlyKnownUnless(forEnds.empty(), forEnds)
        .hidden();
    addColumn(table, "latency_ns", "Latency", Unit::Duration,
              [&](Row row) { return timeBetween(trace, rows[row].start, routes.completionOf(row)); })
        .help("From its arrival at this device to its completion, with any flushes that it needed")
        .partlyKnownUnless(forEnds.empty(), forEnds)
        .estimateIf(stages.bios.fromFileSystems, standIns);
    addThreadColumns(table, trace, start);
    addColumn(table, "name", "Operation", Unit::Text, [&rows](Row row) { return nameOf(rows[row].kind); });
    addColumn(table, "from_dev", "Came from", Unit::Device,
              [&rows](Row row) { return rows[row].parent == noRow ? Value() : statDevice(rows[rows[row].parent].dev); })
        .help("The device that passed it down. Empty where it was submitted, so sum those rows to count bytes once")
        .needs(trace, {Bios::remapEvent});
    const std::string forStages = missingForStages(trace);
    for (std::size_t stage = 0; stage < stageNames.size(); ++stage) {
        addColumn(table, std::string(stageNames[stage].column), std::string(stageNames[stage].name), Unit::Duration,
                  [&stages, stage](Row row) { return stages.of(row, static_cast<Stage>(stage)); })
            .help(std::string(stageNames[stage].help))
            .partlyKnownUnless(forStages.empty(), forStages);
    }
    ColumnOptions(table.columns.back()).needs(trace, {Bios::remapEvent});
    addColumn(table, "suspect", "Suspect", Unit::Number, [&stages](Row row) { return stages.isSuspect(row) ? 1 : 0; })
        .help("1 if records were lost between its start and its end, so its duration may be wrong")
        .hidden(trace.losses().empty());
    addProcessColumns(table, trace, start);
    return table;
}

Table summariseLayers(Context& context, const RowSet& picked)
{
    const auto& stages = context.get<BioStages>();
    struct Tally {
        BigVector<TimeNs> times;
        std::uint64_t suspect = 0;
    };
    std::map<std::uint32_t, std::array<Tally, stageNames.size()>> tallies;
    picked.forEach([&](Row row) {
        checkStopAt(context.job, row);
        if (stages.bios.rows[row].isPartition)
            return;
        auto& ofDevice = tallies[stages.bios.rows[row].dev];
        const bool isSuspect = stages.isSuspect(row);
        for (std::size_t stage = 0; stage < stageNames.size(); ++stage) {
            if (const auto time = stages.of(row, static_cast<Stage>(stage)); time && isSuspect)
                ++ofDevice[stage].suspect;
            else if (time)
                ofDevice[stage].times.push_back(*time);
        }
    });
    std::vector<LayerTime> layers;
    for (auto& [dev, ofDevice] : tallies) {
        for (std::size_t stage = 0; stage < stageNames.size(); ++stage) {
            if (Tally& tally = ofDevice[stage]; !tally.times.empty() || tally.suspect > 0)
                layers.push_back(
                    {.dev = dev, .stage = stage, .suspect = tally.suspect, .latency = distributionOf(tally.times)});
        }
    }

    RecordTable<LayerTime> rows(std::move(layers));
    rows.table.rowNoun = "stage";
    addDeviceColumn(rows.table, rows.perRow(&LayerTime::dev)).role(ColumnRole::DeviceKey);
    addColumn(rows, "stage", "Stage", Unit::Text, [](const LayerTime& of) { return stageNames[of.stage].name; })
        .help("Q queued, G got a request, I inserted, D sent to the driver, C completed; held: inside a mapped device")
        .key();
    addColumn(rows, "count", "Bios", Unit::Count, [](const LayerTime& of) { return of.latency.count; }).measure();
    addColumn(rows, "latency_mean_ns", "Mean", Unit::Duration, [](const LayerTime& of) {
        return of.latency.count > 0 ? Value(std::llround(of.latency.mean)) : Value();
    }).measure();
    addColumn(rows, "latency_min_ns", "Min", Unit::Duration, [](const LayerTime& of) {
        return of.latency.count > 0 ? Value(of.latency.min) : Value();
    }).measure();
    addLatencyColumns(rows.table, rows.perRow(&LayerTime::latency), false, "count");
    addColumn(rows, "suspect", "Suspect", Unit::Count, &LayerTime::suspect)
        .help("How many bios are left out, because records were lost while they ran")
        .hidden(context.trace.losses().empty());
    const std::string missing = notRecorded(context.trace, {Bios::remapEvent, "block:block_rq_issue"});
    for (Column& column : rows.table.columns) {
        if (column.role == ColumnRole::Measure)
            ColumnOptions(column).estimateIf(!missing.empty(), fmt::format("Bios are followed best with {}.", missing));
    }
    return std::move(rows.table);
}

// A disk's bios are its requests again, so only the devices above get a lane.
std::vector<Lane> makeMappedDeviceLanes(Context& context)
{
    constexpr std::size_t mostLanes = 32;
    const Bios& bios = context.get<Bios>();
    if (bios.rows.empty() || bios.fromFileSystems)
        return {};
    const auto& stages = context.get<BioStages>();
    const TopIo& io = context.get<TopIo>();
    struct Placed {
        Row row;
        std::uint16_t slot;
    };
    std::map<std::uint32_t, BigVector<Placed>> byDevice;
    const auto place = [&] {
        std::map<std::uint32_t, SlotPacker> packers;
        for (Row row = 0; row < bios.rows.size(); ++row) {
            checkStopAt(context.job, row);
            if (const Bio& bio = bios.rows[row]; !bio.isPartition && !io.unitOf(bio.dev))
                byDevice[bio.dev].push_back({row, packers[bio.dev].place(stages.span(row))});
        }
    };
    cached(context, "bio lanes", place, byDevice);

    std::vector<Lane> lanes;
    for (auto& [dev, ofDevice] : byDevice) {
        if (lanes.size() == mostLanes)
            break;
        const auto placed = std::make_shared<const BigVector<Placed>>(std::move(ofDevice));
        const auto get = [&stages, placed](std::size_t at) {
            const auto [row, slot] = (*placed)[at];
            return LaneItem{stages.span(row).start,
                            stages.span(row).end,
                            0,
                            row,
                            slot,
                            static_cast<std::uint16_t>(stages.bios.rows[row].kind)};
        };
        const auto label = [&bios](const LaneItem& item) {
            const Bio& bio = bios.rows[item.row];
            return (bio.sectors > 0 ? displaySize(static_cast<double>(bio.bytes())) + " " : "") +
                   std::string(nameOf(bio.kind));
        };
        lanes.push_back({.id = "bios/" + deviceText(dev),
                         .group = "Mapped devices",
                         .title = context.get<Devices>().describe(dev),
                         .help = "Each bio, from its arrival at this device to its completion",
                         .kind = LaneKind::Spans,
                         .collapsedByDefault = true,
                         .series = {{.items = {placed->size(), get}}},
                         .categories = bioCategories(),
                         .table = context.table(Bios::tableName),
                         .label = label});
    }
    return lanes;
}

}  // namespace tracelane
