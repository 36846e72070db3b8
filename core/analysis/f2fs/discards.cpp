#include "core/analysis/f2fs/discards.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/f2fs/f2fs_files.h"

namespace tracelane {
namespace {

struct Discards {
    [[nodiscard]] static Discards compute(Context& context)
    {
        constexpr int sectorShift = 9;
        const EventType* type = recordedType(context.trace, "f2fs:f2fs_issue_discard");
        return {context.trace, type, describeF2fs(context).blockShift + sectorShift,
                eventsOfTypes(context.trace, {type}, context.job)};
    }

    [[nodiscard]] std::optional<std::uint64_t> inBytes(const NumberField& blocks, Row row) const
    {
        const auto count = blocks(trace.payload(events[row]));
        return count ? std::optional(*count << byteShift) : std::nullopt;
    }

    const Trace& trace;
    const EventType* type;
    int byteShift;
    BigVector<EventIndex> events;
    NumberField dev{type, "dev"};
    NumberField start{type, "blkstart"};
    NumberField length{type, "blklen"};
};

}  // namespace

Table makeDiscardTable(Context& context)
{
    const auto& discards = context.get<Discards>();
    const EventOfRow event = [&discards](Row row) { return discards.events[row]; };
    Table table{.rowNoun = "discard"};
    describeEventRows(table, context.trace, discards.events);
    addDeviceColumn(table, fieldOfRow(context.trace, event, discards.dev));
    addColumn(table, "offset_bytes", "Offset", Unit::Offset,
              [&discards](Row row) { return discards.inBytes(discards.start, row); });
    addColumn(table, "size_bytes", "Size", Unit::Size,
              [&discards](Row row) { return discards.inBytes(discards.length, row); });
    addThreadColumns(table, context.trace, event);
    return table;
}

void addDiscardLanes(LanesByVolume& lanes, Context& context)
{
    const auto& discards = context.get<Discards>();
    std::map<std::uint64_t, std::vector<LaneItem>> byVolume;
    for (Row row = 0; row < discards.events.size(); ++row) {
        const TimeNs time = context.trace.time(discards.events[row]);
        const auto bytes = static_cast<double>(discards.inBytes(discards.length, row).value_or(0));
        byVolume[discards.dev(context.trace.payload(discards.events[row])).value_or(0)].push_back(
            {time, time, bytes, row});
    }
    for (auto& [dev, items] : byVolume) {
        lanes[dev].push_back({.id = "discards",
                              .title = "Discards",
                              .help = "The size of each range that f2fs told the device to discard",
                              .kind = LaneKind::Scatter,
                              .unit = Unit::Size,
                              .logAxis = true,
                              .series = {{.items = LaneItems(std::move(items))}},
                              .categories = {{"discard", palette::discard}},
                              .table = context.table(discardTable)});
    }
}

}  // namespace tracelane
