#include "core/export/chrome_trace.h"

#include "core/export/cells.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <iterator>
#include <map>
#include <ranges>
#include <set>

namespace tracelane {
namespace {

// The format has only processes and threads: a group of lanes is a process, and each slot of a lane a thread.
struct ChromeTrack {
    const LaneExport& source;
    std::size_t pid = 0;
    std::size_t firstTid = 0;
};

void appendMicroseconds(std::string& out, TimeNs time)
{
    fmt::format_to(std::back_inserter(out), "{}{}.{:03}", time < 0 ? "-" : "", std::abs(time) / 1000,
                   std::abs(time) % 1000);
}

void openChromeEvent(std::string& out, char phase, Bytes name, std::size_t pid)
{
    fmt::format_to(std::back_inserter(out), ",\n{{\"ph\":\"{}\",\"pid\":{},\"name\":", phase, pid);
    appendJsonString(out, name);
}

void appendTrackName(std::string& out, std::string_view kind, std::size_t pid, std::size_t tid, Bytes name)
{
    openChromeEvent(out, 'M', kind, pid);
    fmt::format_to(std::back_inserter(out), R"(,"tid":{},"args":{{"name":)", tid);
    appendJsonString(out, name);
    out += "}}";
}

void appendCounterValue(std::string& out, const ChromeTrack& track, const Series& series, TimeNs time, double value)
{
    if (!std::isfinite(value))
        return;
    const Lane& lane = *track.source.lane;
    openChromeEvent(out, 'C', lane.title, track.pid);
    out += ",\"ts\":";
    appendMicroseconds(out, time);
    out += ",\"args\":{";
    appendJsonString(out, series.name.empty() ? Bytes("value") : Bytes(series.name));
    fmt::format_to(std::back_inserter(out), ":{}}}}}", value);
}

void appendSlice(std::string& out, const ChromeTrack& track, const LaneItem& item)
{
    const Lane& lane = *track.source.lane;
    const bool isSpan = lane.kind == LaneKind::Spans;
    std::string name = lane.label ? lane.label(item) : std::string();
    if (name.empty())
        name = item.category < lane.categories.size() ? lane.categories[item.category].label : lane.title;
    openChromeEvent(out, isSpan ? 'X' : 'i', name, track.pid);
    fmt::format_to(std::back_inserter(out), R"(,"tid":{},"ts":)", track.firstTid + item.slot);
    appendMicroseconds(out, item.start);
    out += isSpan ? R"(,"dur":)" : R"(,"s":"t")";
    if (isSpan)
        appendMicroseconds(out, item.end - item.start);
    out += ",\"args\":{";
    if (lane.table && item.row != noRow) {
        for (const Column& column : lane.table->columns) {
            const Value value = column.get(item.row);
            if (value.isNull())
                continue;
            out += out.back() == '{' ? "" : ",";
            appendJsonString(out, column.name);
            out += ':';
            appendJsonValue(out, value);
        }
    }
    out += "}}";
}

// Some of a series' items, by index.
struct ItemStretch {
    const Series& series;
    std::size_t first = 0;
    std::size_t last = 0;

    template <typename Visit>
    void forEach(const LaneExport& source, Visit visit) const
    {
        for (std::size_t index = first; index < last; ++index) {
            const LaneItem item = series.items[index];
            if (!source.rows || source.rows->contains(item.row))
                visit(item);
        }
    }
};

ItemStretch itemsStartingIn(const Series& series, TimeRange range)
{
    const auto firstFrom = [&](TimeNs time) {
        const auto indexes = std::views::iota(std::size_t{0}, series.items.size());
        const auto isEarlier = [&](std::size_t index) { return series.items[index].start < time; };
        return static_cast<std::size_t>(std::ranges::partition_point(indexes, isEarlier) - indexes.begin());
    };
    const std::size_t first = firstFrom(range.start);
    return {series, first, std::max(first, firstFrom(range.end + 1))};
}

// A rate exists only over an interval, so it is written in at most 10,000 steps of a round length.
void writeRate(const ChromeTrack& track, const ItemStretch& items, Output& output)
{
    const TimeNs origin = items.series.items[items.first].start;
    const TimeNs length = items.series.items[items.last - 1].start - origin;
    TimeNs step = 1'000'000;
    while (length / step >= 10'000)
        step *= 10;
    std::vector<double> sums(static_cast<std::size_t>(length / step) + 2);
    items.forEach(track.source, [&](const LaneItem& item) {
        sums.at(static_cast<std::size_t>((item.start - origin) / step)) += item.value;
    });
    std::string out;
    for (std::size_t at = 0; at < sums.size(); ++at) {
        if (at == 0 || sums[at] != sums[at - 1]) {
            appendCounterValue(out, track, items.series, origin + static_cast<TimeNs>(at) * step,
                               sums[at] * 1e9 / static_cast<double>(step));
        }
    }
    output.write(out);
}

void writeItems(const ChromeTrack& track, const ItemStretch& items, Output& output, const Job& job)
{
    constexpr std::size_t chunkItems = 8192;
    const Lane& lane = *track.source.lane;
    const bool hasSlices = lane.kind == LaneKind::Spans || lane.kind == LaneKind::Instants;
    std::set<std::uint16_t> slots;
    parallelInOrder((items.last - items.first + chunkItems - 1) / chunkItems, job, [&](std::size_t chunk) {
        const std::size_t first = items.first + chunk * chunkItems;
        const ItemStretch part{items.series, first, std::min(first + chunkItems, items.last)};
        std::string out;
        std::set<std::uint16_t> used;
        part.forEach(track.source, [&](const LaneItem& item) {
            if (hasSlices) {
                appendSlice(out, track, item);
                used.insert(item.slot);
            } else {
                appendCounterValue(out, track, items.series, item.start, item.value);
            }
        });
        return [&, text = std::move(out), seen = std::move(used)] {
            output.write(text);
            slots.insert(seen.begin(), seen.end());
        };
    });

    std::string names;
    for (const std::uint16_t slot : slots) {
        appendTrackName(names, "thread_name", track.pid, track.firstTid + slot,
                        slots.size() == 1 ? lane.title : fmt::format("{} [{}]", lane.title, slot));
    }
    output.write(names);
}

}  // namespace

void exportChromeTrace(std::span<const LaneExport> lanes, TimeRange range, Output& output, const Job& job)
{
    // Every later event starts with a comma, so the list opens with one that is always there.
    output.write(R"({"displayTimeUnit":"ns","traceEvents":[)"
                 "\n"
                 R"({"ph":"M","pid":0,"name":"process_name","args":{"name":"Tracelane"}})");
    std::map<std::string_view, std::size_t> groups;
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        job.report("Exporting", static_cast<double>(at) / static_cast<double>(lanes.size()));
        const Lane& lane = *lanes[at].lane;
        const auto [group, isNew] = groups.emplace(lane.group, groups.size() + 1);
        const ChromeTrack track{lanes[at], group->second, lanes.size() + 1 + at * SlotPacker::slotLimit};
        if (isNew) {
            std::string name;
            appendTrackName(name, "process_name", track.pid, track.pid, lane.group);
            output.write(name);
        }
        for (const Series& series : lane.series) {
            const ItemStretch items = itemsStartingIn(series, range);
            if (items.first == items.last || lane.kind == LaneKind::HeatMap)  // The format has nothing like one.
                continue;
            if (lane.kind == LaneKind::Rate)
                writeRate(track, items, output);
            else
                writeItems(track, items, output, job);
        }
    }
    output.write("\n]}\n");
}

}  // namespace tracelane
