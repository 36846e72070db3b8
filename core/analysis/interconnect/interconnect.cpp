#include "core/analysis/analysis.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/interconnect/bandwidth.h"

namespace tracelane {
namespace {

struct InterconnectEvents {
    struct Source {
        const EventType* type;
        TextField name{type, "event"};
        NumberField timestamp{type, "timestamp"};
    };

    [[nodiscard]] static InterconnectEvents compute(Context& context)
    {
        InterconnectEvents found{context.trace};
        found.events = eventsOfTypes(context.trace, {found.icc.type, found.irm.type}, context.job);
        return found;
    }

    [[nodiscard]] const Source& sourceOf(Row row) const { return isOfType(trace, events[row], icc.type) ? icc : irm; }
    [[nodiscard]] Bytes nameOf(Row row) const { return sourceOf(row).name(trace.payload(events[row])); }

    const Trace& trace;
    Source icc{recordedType(trace, "google_icc_trace:google_icc_event")};
    Source irm{recordedType(trace, "google_irm_trace:google_irm_event")};
    BigVector<EventIndex> events;
};

Table makeInterconnectTable(Context& context)
{
    const auto& found = context.get<InterconnectEvents>();
    Table table{.rowNoun = "event"};
    describeEventRows(table, context.trace, found.events);
    addColumn(table, "name", "Name", Unit::Text, [&found](Row row) { return found.nameOf(row); });
    addColumn(table, "source", "Source", Unit::Text,
              [&found](Row row) { return Bytes(found.sourceOf(row).type->name); });
    addColumn(table, "timestamp", "Timestamp", Unit::Number, [&found](Row row) {
        return found.sourceOf(row).timestamp(found.trace.payload(found.events[row]));
    }).help("The event's own field, on a clock that its format does not state");
    return table;
}

std::vector<Lane> makeInterconnectLanes(Context& context)
{
    const auto& found = context.get<InterconnectEvents>();
    if (found.events.empty())
        return {};
    const auto get = [&found](std::size_t at) {
        const auto row = static_cast<Row>(at);
        const TimeNs time = found.trace.time(found.events[row]);
        return LaneItem{time, time, 0, row, 0, static_cast<std::uint16_t>(&found.sourceOf(row) == &found.irm)};
    };
    return {{.id = "interconnect",
             .group = "Interconnect",
             .title = "Interconnect Events",
             .help = "google_icc_event and google_irm_event, named by their event field",
             .series = {{.items = {found.events.size(), get}}},
             .categories = {{"google_icc_event", 5}, {"google_irm_event", 6}},
             .table = context.table("interconnect"),
             .label = [&found](const LaneItem& item) { return std::string(found.nameOf(item.row)); }}};
}

}  // namespace

void interconnect(Offers& offered)
{
    offered.tables.push_back(
        {.name = "interconnect",
         .title = "Interconnect",
         .help = "A row for each icc or irm event",
         .whyEmpty = "Record google_icc_trace:google_icc_event or google_irm_trace:google_irm_event.",
         .make = makeInterconnectTable});
    offered.tables.push_back(
        {.name = std::string(bandwidthTable),
         .title = "Interconnect bandwidth",
         .help = "A row for each request for interconnect bandwidth",
         .whyEmpty = "Record interconnect:icc_set_bw, or msm_bus:bus_update_request on an older Qualcomm kernel.",
         .make = makeBandwidthTable});
    offered.lanes.insert(offered.lanes.end(), {makeInterconnectLanes, makeBandwidthLanes});
}

}  // namespace tracelane
