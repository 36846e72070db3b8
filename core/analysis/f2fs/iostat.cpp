#include "core/analysis/f2fs/iostat.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/common/event_scan.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace tracelane {
namespace {

struct CounterName {
    std::string_view field;
    std::string_view counter;
};

// Perfetto's names, then ours in their style for what later kernels added.
constexpr auto byteCounterNames = std::to_array<CounterName>({
    {"app_wio", "write_app_total"},
    {"app_dio", "write_app_direct"},
    {"app_bio", "write_app_buffered"},
    {"app_mio", "write_app_mapped"},
    {"fs_dio", "write_fs_data"},
    {"fs_nio", "write_fs_node"},
    {"fs_mio", "write_fs_meta"},
    {"fs_gc_dio", "write_gc_data"},
    {"fs_gc_nio", "write_gc_node"},
    {"fs_cp_dio", "write_cp_data"},
    {"fs_cp_nio", "write_cp_node"},
    {"fs_cp_mio", "write_cp_meta"},
    {"app_rio", "read_app_total"},
    {"app_drio", "read_app_direct"},
    {"app_brio", "read_app_buffered"},
    {"app_mrio", "read_app_mapped"},
    {"fs_drio", "read_fs_data"},
    {"fs_gdrio", "read_fs_gdata"},
    {"fs_cdrio", "read_fs_cdata"},
    {"fs_nrio", "read_fs_node"},
    {"fs_mrio", "read_fs_meta"},
    {"fs_discard", "other_fs_discard"},

    {"app_bcdio", "write_app_buffered_cdata"},
    {"app_mcdio", "write_app_mapped_cdata"},
    {"fs_cdio", "write_fs_cdata"},
    {"app_bcrio", "read_app_buffered_cdata"},
    {"app_mcrio", "read_app_mapped_cdata"},
    {"fs_reset_zone", "other_fs_reset_zone"},
});

// Each is followed by _peak, _avg or _cnt.
constexpr auto latencyCounterNames = std::to_array<CounterName>({
    {"d_rd", "read_data"},
    {"n_rd", "read_node"},
    {"m_rd", "read_meta"},
    {"d_wr_s", "write_sync_data"},
    {"n_wr_s", "write_sync_node"},
    {"m_wr_s", "write_sync_meta"},
    {"d_wr_as", "write_async_data"},
    {"n_wr_as", "write_async_node"},
    {"m_wr_as", "write_async_meta"},
});

// A field that no list knows keeps its own name.
std::string counterNameOf(const std::string& field)
{
    const auto bytes = std::ranges::find(byteCounterNames, field, &CounterName::field);
    if (bytes != byteCounterNames.end())
        return std::string(bytes->counter);
    const std::string stem = field.substr(0, field.rfind('_'));
    const auto latency = std::ranges::find(latencyCounterNames, stem, &CounterName::field);
    return latency == latencyCounterNames.end() ? field : std::string(latency->counter) + field.substr(stem.size());
}

void addCountersOf(const EventType& type, std::vector<IostatCounter>& counters)
{
    constexpr std::size_t mostElements = 64;
    for (const Field& field : type.format.fields) {
        if (field.isCommon() || field.name == "dev")
            continue;
        if (field.kind == Field::Kind::Integer) {
            counters.push_back({counterNameOf(field.name), &type, &field});
        } else if (field.kind == Field::Kind::Array && field.location == Field::Location::Inline) {
            for (std::size_t at = 0; at < std::min<std::size_t>(field.size / field.elementSize, mostElements); ++at)
                counters.push_back({fmt::format("{}_{}", field.name, at), &type, &field, at});
        }
    }
}

struct CounterStatistics {
    const IostatCounter* counter = nullptr;
    std::optional<std::uint64_t> dev;
    std::uint64_t sum = 0;
    std::uint64_t max = 0;
    std::uint64_t min = UINT64_MAX;
    std::uint64_t count = 0;
    TimeRange range;

    void add(std::uint64_t value, TimeNs time)
    {
        sum += value;
        max = std::max(max, value);
        min = std::min(min, value);
        range = {count++ == 0 ? time : range.start, time};
    }
};

std::vector<CounterStatistics> sumCounters(const Iostat& iostat, const RowSet& picked, const Job& job)
{
    const Trace& trace = iostat.trace;
    std::map<std::optional<std::uint64_t>, std::vector<CounterStatistics>> byDevice;
    picked.forEach([&](Row row) {
        job.checkStop();
        trace.prefetchAfter(iostat.events, row);
        const EventIndex event = iostat.events[row];
        std::vector<CounterStatistics>& ofDevice = byDevice[iostat.devOf(event)];
        ofDevice.resize(iostat.counters.size());
        for (std::size_t at = 0; at < ofDevice.size(); ++at) {
            if (!isOfType(trace, event, iostat.counters[at].type))
                continue;
            if (const auto value = iostat.counters[at].read(trace.payload(event)))
                ofDevice[at].add(*value, trace.time(event));
        }
    });

    std::vector<CounterStatistics> all;
    for (auto& [dev, ofDevice] : byDevice) {
        for (std::size_t at = 0; at < ofDevice.size(); ++at) {
            ofDevice[at].counter = &iostat.counters[at];
            ofDevice[at].dev = dev;
            if (ofDevice[at].count > 0)
                all.push_back(ofDevice[at]);
        }
    }
    std::ranges::stable_sort(all, std::greater(), &CounterStatistics::sum);
    return all;
}

}  // namespace

std::optional<std::uint64_t> IostatCounter::read(Bytes payload) const
{
    if (!field->isPresent(payload))
        return std::nullopt;
    const bool isArray = field->kind == Field::Kind::Array;
    return static_cast<std::uint64_t>(isArray ? field->element(*field->data(payload), element)
                                              : *field->integer(payload));
}

Iostat Iostat::compute(Context& context)
{
    Iostat iostat{context.trace};
    for (const EventType* type : {iostat.bytesType, iostat.latencyType}) {
        if (type)
            addCountersOf(*type, iostat.counters);
    }
    iostat.events = eventsOfTypes(context.trace, {iostat.bytesType, iostat.latencyType}, context.job);
    return iostat;
}

const IostatCounter* Iostat::find(std::string_view name) const
{
    const auto found = std::ranges::find(counters, name, &IostatCounter::name);
    return found == counters.end() ? nullptr : &*found;
}

std::optional<std::uint64_t> Iostat::devOf(EventIndex event) const
{
    return (isOfType(trace, event, bytesType) ? bytesDev : latencyDev)(trace.payload(event));
}

Table makeIostatEventTable(Context& context)
{
    const auto& iostat = context.get<Iostat>();
    Table table{.rowNoun = "sample"};
    describeEventRows(table, context.trace, iostat.events);
    addDeviceColumn(table, [&iostat](Row row) { return iostat.devOf(iostat.events[row]); });
    addColumn(table, "event", "Event", Unit::Text,
              [&iostat](Row row) { return Bytes(iostat.trace.type(iostat.events[row]).name); });
    return table;
}

Table summariseIostat(Context& context, const RowSet& picked)
{
    using Statistics = CounterStatistics;
    RecordTable<Statistics> rows(sumCounters(context.get<Iostat>(), picked, context.job));
    rows.table.rowNoun = "counter";
    addColumn(rows, "name", "Counter", Unit::Text, [](const Statistics& of) { return Bytes(of.counter->name); })
        .help("Counters are in bytes, except that _peak and _avg are in milliseconds and _cnt counts bios")
        .key();
    addColumn(rows, "sum", "Sum", Unit::Count, &Statistics::sum).measure();
    addColumn(rows, "max", "Max", Unit::Count, &Statistics::max).measure();
    addColumn(rows, "min", "Min", Unit::Count, &Statistics::min).measure();
    addColumn(rows, "dur", "Duration", Unit::Duration, [](const Statistics& of) { return of.range.duration(); })
        .help("From the first sample to the last")
        .measure();
    addColumn(rows, "count", "Samples", Unit::Count, &Statistics::count).measure();
    addColumn(rows, "avg", "Average", Unit::Count,
              [](const Statistics& of) { return static_cast<double>(of.sum) / static_cast<double>(of.count); })
        .help("The sum divided by the number of samples")
        .measure();
    addDeviceColumn(rows.table, rows.perRow(&Statistics::dev)).role(ColumnRole::DeviceKey);
    return std::move(rows.table);
}

}  // namespace tracelane
