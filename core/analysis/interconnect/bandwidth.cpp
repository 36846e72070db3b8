#include "core/analysis/interconnect/bandwidth.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/common/event_scan.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <map>
#include <tuple>

namespace tracelane {
namespace {

// Text prints some fields under shorter names.
template <typename Handle>
Handle eitherField(const EventType* type, std::string_view name, std::string_view printed)
{
    return {type, type && type->format.field(name) ? name : printed};
}

// One kind of event. A field that it lacks reads as nothing.
struct VoteSource {
    const EventType* type;
    std::uint64_t unit;  // In bytes a second.
    TextField client;
    NumberField average;
    NumberField peak;
    TextField path = eitherField<TextField>(type, "path_name", "path");
    TextField node = eitherField<TextField>(type, "node_name", "node");
    NumberField from{type, "src"};
    NumberField to{type, "dest"};
    NumberField nodeId{type, "node_id"};
    NumberField nodeAverage = eitherField<NumberField>(type, "node_avg_bw", "agg_avg");
    NumberField nodePeak = eitherField<NumberField>(type, "node_peak_bw", "agg_peak");
    NumberField set = eitherField<NumberField>(type, "ctx_set", type && type->format.field("ctx") ? "ctx" : "rpm_ctx");
};

std::array<VoteSource, 4> voteSources(const Trace& trace)
{
    const EventType* icc = recordedType(trace, "interconnect:icc_set_bw");
    const EventType* update = recordedType(trace, "msm_bus:bus_update_request");
    const EventType* status = recordedType(trace, "msm_bus:bus_client_status");
    const EventType* sum = recordedType(trace, "msm_bus:bus_agg_bw");
    return {{{icc, 1000, {icc, "dev"}, {icc, "avg_bw"}, {icc, "peak_bw"}},
             {update, 1, {update, "name"}, {update, "ab"}, {update, "ib"}},
             {status, 1, {status, "name"}, {status, "ab"}, {status, "ib"}},
             {sum, 1, {}, {sum, "agg_ab"}, {}}}};
}

struct BandwidthVotes {
    [[nodiscard]] static BandwidthVotes compute(Context& context)
    {
        BandwidthVotes votes{context.trace, voteSources(context.trace)};
        std::vector<const EventType*> types;
        types.reserve(votes.sources.size());
        for (const VoteSource& source : votes.sources)
            types.push_back(source.type);
        votes.events = eventsOfTypes(context.trace, types, context.job);
        return votes;
    }

    [[nodiscard]] Bytes payloadOf(Row row) const { return trace.payload(events[row]); }
    [[nodiscard]] const VoteSource& sourceOf(Row row) const
    {
        return *std::ranges::find_if(
            sources, [&](const VoteSource& source) { return isOfType(trace, events[row], source.type); });
    }

    [[nodiscard]] std::optional<double> rate(Row row, NumberField VoteSource::* field) const
    {
        const VoteSource& source = sourceOf(row);
        const auto value = (source.*field)(payloadOf(row));
        return value ? std::optional(static_cast<double>(*value) * static_cast<double>(source.unit)) : std::nullopt;
    }

    [[nodiscard]] std::optional<Bytes> text(Row row, TextField VoteSource::* field) const
    {
        const Bytes value = (sourceOf(row).*field)(payloadOf(row));
        return value.empty() ? std::nullopt : std::optional(value);
    }

    // "cpu-ufs", "86 → 512", or for a node's sum "node 512, set 1".
    [[nodiscard]] std::string pathOf(Row row) const
    {
        const VoteSource& source = sourceOf(row);
        const Bytes payload = payloadOf(row);
        if (const auto node = source.nodeId(payload))
            return fmt::format("node {}, set {}", *node, source.set(payload).value_or(0));
        const auto from = source.from.withSign(payload);
        return from ? fmt::format("{} → {}", *from, source.to.withSign(payload).value_or(0))
                    : std::string(source.path(payload));
    }

    const Trace& trace;
    std::array<VoteSource, 4> sources;
    BigVector<EventIndex> events;
};

// Each client's path, with its rows. Those with the most changes come first.
std::vector<std::vector<Row>> votesByPath(const BandwidthVotes& votes, const Job& job)
{
    using Number = std::optional<std::uint64_t>;
    std::map<std::tuple<Bytes, Bytes, Number, Number, Number, Number>, std::vector<Row>> paths;
    for (Row row = 0; row < votes.events.size(); ++row) {
        checkStopAt(job, row);
        const VoteSource& source = votes.sourceOf(row);
        const Bytes payload = votes.payloadOf(row);
        std::vector<Row>& rows = paths[{source.client(payload), source.path(payload), source.from(payload),
                                        source.to(payload), source.nodeId(payload), source.set(payload)}];

        // icc_set_bw repeats a vote for each node on its path.
        const auto isSame = [&](auto field) { return votes.rate(row, field) == votes.rate(rows.back(), field); };
        if (rows.empty() || !isSame(&VoteSource::average) || !isSame(&VoteSource::peak))
            rows.push_back(row);
    }
    std::vector<std::vector<Row>> ranked;
    ranked.reserve(paths.size());
    for (auto& [path, rows] : paths)
        ranked.push_back(std::move(rows));
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& rows) { return rows.size(); });
    return ranked;
}

}  // namespace

Table makeBandwidthTable(Context& context)
{
    const auto& votes = context.get<BandwidthVotes>();
    Table table{.rowNoun = "vote"};
    describeEventRows(table, context.trace, votes.events);
    const auto addRate = [&](const char* name, const char* title, NumberField VoteSource::* field) {
        return addColumn(table, name, title, Unit::BytesPerSecond,
                         [&votes, field](Row row) { return votes.rate(row, field); });
    };
    addColumn(table, "client", "Client", Unit::Text,
              [&votes](Row row) { return votes.text(row, &VoteSource::client); });
    addColumn(table, "path", "Path", Unit::Text, [&votes](Row row) { return votes.pathOf(row); });
    addRate("average_bytes_per_s", "Average", &VoteSource::average)
        .help("The bandwidth that the client asks for, not what it uses");
    addRate("peak_bytes_per_s", "Peak", &VoteSource::peak);
    addColumn(table, "node", "Node", Unit::Text, [&votes](Row row) { return votes.text(row, &VoteSource::node); });
    addRate("node_average_bytes_per_s", "Node's average", &VoteSource::nodeAverage)
        .help("Over all clients of the node");
    addRate("node_peak_bytes_per_s", "Node's peak", &VoteSource::nodePeak);
    addColumn(table, "source", "Source", Unit::Text, [&votes](Row row) {
        return Bytes(votes.sourceOf(row).type->name);
    }).hidden();
    return table;
}

std::vector<Lane> makeBandwidthLanes(Context& context)
{
    constexpr std::size_t mostPaths = 24;
    const auto& votes = context.get<BandwidthVotes>();
    std::vector<std::vector<Row>> paths = votesByPath(votes, context.job);
    if (paths.size() > mostPaths) {
        context.addProblem({.kind = "interconnect_lanes_left_out",
                            .severity = Severity::Note,
                            .count = paths.size() - mostPaths,
                            .message = fmt::format(
                                "Only the {} interconnect paths that change most have lanes. The table {} has all {}.",
                                mostPaths, bandwidthTable, displayCount(paths.size()))});
        paths.resize(mostPaths);
    }

    std::vector<Lane> lanes;
    for (std::vector<Row>& ofPath : paths) {
        const auto rows = std::make_shared<const std::vector<Row>>(std::move(ofPath));
        const auto client = votes.text(rows->front(), &VoteSource::client);
        const std::string name =
            printable(fmt::format("{}{}{}", client.value_or(""), client ? " " : "", votes.pathOf(rows->front())));
        for (const auto& [measure, field] :
             {std::pair("average", &VoteSource::average), std::pair("peak", &VoteSource::peak)}) {
            const auto get = [&votes, rows, read = field](std::size_t at) {
                const Row row = (*rows)[at];
                const TimeNs time = votes.trace.time(votes.events[row]);
                return LaneItem{time, time, votes.rate(row, read).value_or(0), row};
            };
            if (!votes.rate(rows->front(), field))
                continue;
            lanes.push_back({.id = fmt::format("interconnect/{}/{}", name, measure),
                             .group = "Interconnect bandwidth",
                             .title = fmt::format("{}, {}", name, measure),
                             .help = fmt::format("The {} bandwidth that is asked for on this path", measure),
                             .kind = LaneKind::Counter,
                             .unit = Unit::BytesPerSecond,
                             .collapsedByDefault = paths.size() > 2,
                             .series = {{.color = palette::other, .items = {rows->size(), get}}},
                             .table = context.table(bandwidthTable)});
        }
    }
    return lanes;
}

}  // namespace tracelane
