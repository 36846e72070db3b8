#include "core/analysis/ufs/ufs_activity.h"

#include "core/analysis/common/columns.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {

std::uint16_t UfsActivities::hostOf(const UfsDeviceId& device)
{
    const auto found = std::ranges::find(hosts, device);
    const auto place = std::min(static_cast<std::size_t>(found - hosts.begin()), hostLimit - 1);
    if (place == hosts.size())
        hosts.push_back(device);
    return static_cast<std::uint16_t>(place);
}

std::uint16_t UfsActivities::trackOf(std::string_view kind, std::string_view title, std::uint16_t host)
{
    const auto found =
        std::ranges::find_if(tracks, [&](const Track& of) { return of.host == host && of.kind == kind; });
    const auto place = static_cast<std::uint16_t>(found - tracks.begin());
    if (found == tracks.end())
        tracks.push_back({std::string(kind), std::string(title), host});
    return place;
}

std::uint16_t UfsActivities::nameOf(std::string_view name, std::uint16_t color)
{
    if (const auto found = placeOfName.find(name); found != placeOfName.end())
        return found->second;
    const auto [entry, isNew] = placeOfName.emplace(names.size() < nameLimit ? name : "other", names.size());
    if (isNew)
        names.push_back({printable(entry->first), color});
    return entry->second;
}

void UfsActivities::finish()
{
    std::ranges::stable_sort(rows, {}, [](const UfsActivity& row) { return row.range.start; });
    for (const auto end : {&UfsActivity::begin, &UfsActivity::end}) {
        for (Row row = 0; row < rows.size(); ++row) {
            if (rows[row].*end != noEvent)
                rowsByEvent.emplace_back(rows[row].*end, row);
        }
    }
    std::ranges::stable_sort(rowsByEvent, {}, &std::pair<EventIndex, Row>::first);
}

Row UfsActivities::rowOf(EventIndex event) const
{
    const auto found = std::ranges::lower_bound(rowsByEvent, event, {}, &std::pair<EventIndex, Row>::first);
    return found != rowsByEvent.end() && found->first == event ? found->second : noRow;
}

Table UfsActivities::makeTable(std::string rowNoun) const
{
    const bool areRequests = rowNoun == "request";
    Table table{.rowNoun = std::move(rowNoun), .rowCount = rows.size(), .sortedByStart = true};
    table.span = [this](Row row) { return rows[row].range; };
    table.events = [this](Row row) { return presentEvents({rows[row].begin, rows[row].end}); };
    addColumn(table, "device", "Device", Unit::Text, [this](Row row) {
        const std::uint16_t host = tracks[rows[row].track].host;
        return hosts[host].name.empty() ? Value(fmt::format("host{}", host)) : Value(hosts[host].name);
    }).hidden(hosts.size() == 1);
    addColumn(table, "kind", "Kind", Unit::Text, [this](Row row) { return Bytes(tracks[rows[row].track].kind); });
    addColumn(table, "name", "Name", Unit::Text, [this](Row row) { return Bytes(names[rows[row].name].label); })
        .estimateIf(areRequests && std::ranges::count(rows, noEvent, &UfsActivity::begin) > 0,
                    "If a request's start was not recorded, only its kind is known.");
    addColumn(table, "start_ns", "Start", Unit::Time, [this](Row row) {
        return rows[row].isTimed || rows[row].begin != noEvent ? Value(rows[row].range.start) : Value();
    });
    addColumn(table, "end_ns", "End", Unit::Time, [this](Row row) {
        return rows[row].isTimed || rows[row].begin == noEvent ? Value(rows[row].range.end) : Value();
    }).hidden();
    addColumn(table, "duration_ns", "Duration", Unit::Duration, [this](Row row) {
        return rows[row].isTimed ? Value(rows[row].range.duration()) : Value();
    }).help("Empty if its start or its end was not recorded");
    addColumn(table, "failed", "Failed", Unit::Number, [this, areRequests](Row row) {
        const bool isUnanswered = areRequests && rows[row].end == noEvent;
        return isUnanswered ? std::nullopt : std::optional(rows[row].failed ? 1 : 0);
    });
    return table;
}

void UfsActivities::addLanes(std::vector<Lane>& lanes, const TablePtr& table, const std::string& group) const
{
    const auto failed = static_cast<std::uint16_t>(names.size());
    std::vector<std::vector<LaneItem>> items(tracks.size());
    std::vector<SlotPacker> packers(tracks.size());
    for (Row row = 0; row < rows.size(); ++row) {
        const UfsActivity& one = rows[row];
        items[one.track].push_back({one.range.start, one.range.end, 0, row, packers[one.track].place(one.range),
                                    one.failed ? failed : one.name});
    }
    for (std::size_t at = 0; at < tracks.size(); ++at) {
        const Track& track = tracks[at];
        const bool isShared = std::ranges::count(tracks, track.kind, &Track::kind) > 1;
        Lane lane{.id = fmt::format("ufs/{}{}", track.kind, isShared ? fmt::format("/{}", track.host) : ""),
                  .group = group,
                  .title =
                      isShared ? fmt::format("{}, {}", track.title, printable(hosts[track.host].name)) : track.title,
                  .kind = LaneKind::Spans,
                  .series = {{.items = LaneItems(std::move(items[at]))}},
                  .categories = names,
                  .table = table};
        lane.categories.push_back({"failed", palette::alarm});
        lane.label = [this](const LaneItem& item) {
            return names[rows[item.row].name].label + (rows[item.row].failed ? " (failed)" : "");
        };
        lanes.push_back(std::move(lane));
    }
}

}  // namespace tracelane
