#include "core/analysis/common/columns.h"
#include "core/analysis/common/scan.h"
#include "core/analysis/f2fs/file_names.h"
#include "core/analysis/follow/fsync_io.h"

#include <algorithm>

namespace tracelane {
namespace {

void addFsyncCostColumns(Table& table, const Fsyncs& fsyncs, const FsyncIo& io)
{
    const auto add = [&](const char* name, const char* title, Unit unit, auto member) {
        return addColumn(table, name, title, unit,
                         [&io, member](Row row) { return io.costOf(row) ? Value(io.costOf(row)->*member) : Value(); });
    };
    add("commands", "Commands", Unit::Count, &FsyncCost::count)
        .help("Inferred: what its thread submitted meanwhile, flushes of its disk, and its checkpoint's writes");
    add("bytes", "Bytes", Unit::Size, &FsyncCost::bytes).help("What those commands read and wrote");
    add("device_ns", "Device", Unit::Duration, &FsyncCost::device).help("One of its reads or writes was at the device");
    add("flush_ns", "Flush", Unit::Duration, &FsyncCost::flush).help("Only a flush was at the device");
    add("queue_ns", "Queue", Unit::Duration, &FsyncCost::queue).help("Its requests only waited in the block layer");
    addColumn(table, "other_ns", "Other", Unit::Duration, [&](Row row) {
        const FsyncCost* cost = io.costOf(row);
        return cost ? Value(fsyncs.span(row).duration() - cost->device - cost->flush - cost->queue) : Value();
    }).help("The rest: the file system's own work, locks, scheduling, and I/O that others submitted");
}

struct FsyncGroup {
    std::optional<Bytes> process;
    std::optional<std::uint64_t> reason;
    std::uint64_t count = 0;
    std::optional<TimeNs> total;
    Distribution latency;
};

std::vector<FsyncGroup> groupFsyncs(const Fsyncs& fsyncs, const RowSet& picked, const Job& job)
{
    using Key = std::pair<std::optional<Bytes>, std::optional<std::uint64_t>>;
    std::map<Key, std::pair<FsyncGroup, std::vector<std::int64_t>>> tallies;
    picked.forEach([&](Row row) {
        checkStopAt(job, row);
        const auto& name = processNameOf(fsyncs.trace.thread(fsyncs.rows[row].first()));
        auto& [group, latencies] = tallies[{name ? std::optional<Bytes>(*name) : std::nullopt, fsyncs.reasonOf(row)}];
        ++group.count;
        if (fsyncs.rows[row].isPaired()) {
            latencies.push_back(fsyncs.span(row).duration());
            group.total = std::min(latestTime, group.total.value_or(0) + latencies.back());
        }
    });

    std::vector<FsyncGroup> groups;
    for (auto& [key, tally] : tallies) {
        FsyncGroup& group = groups.emplace_back(tally.first);
        std::tie(group.process, group.reason) = key;
        group.latency = distributionOf(tally.second);
    }
    std::ranges::stable_sort(groups, std::greater(), &FsyncGroup::total);
    return groups;
}

}  // namespace

Table makeFsyncTable(Context& context)
{
    constexpr std::uint64_t fileTypeMask = 0170000;
    constexpr std::uint64_t directoryType = 0040000;
    const Trace& trace = context.trace;
    const auto& fsyncs = context.get<Fsyncs>();
    const auto& names = context.get<FileNames>();
    const EventOfRow first = [&fsyncs](Row row) { return fsyncs.rows[row].first(); };
    const EventOfRow enter = [&fsyncs](Row row) { return fsyncs.rows[row].begin; };
    const EventOfRow exit = [&fsyncs](Row row) { return fsyncs.rows[row].end; };

    Table table{.rowNoun = "fsync"};
    describeSpans(table, fsyncs);
    addThreadColumns(table, trace, first);
    addDeviceColumn(table, [&fsyncs](Row row) { return fsyncs.rows[row].dev; });
    addColumn(table, "ino", "Inode", Unit::Number, [&fsyncs](Row row) { return fsyncs.inoOf(row); });
    addSpanTimeColumns(table, fsyncs);
    addColumn(table, "cp_reason", "Checkpoint", Unit::Number, [&fsyncs](Row row) { return fsyncs.reasonOf(row); })
        .help("Why it needed a checkpoint; 0 if it did not")
        .symbols(fsyncs.reasonNames());
    addColumn(table, "is_dir", "Directory", Unit::Number,
              [modeOf = fieldOfRow(trace, enter, {fsyncs.beginType, "mode"})](Row row) {
                  const Value mode = modeOf(row);
                  return mode.isNull() ? mode : Value((mode.integer() & fileTypeMask) == directoryType ? 1 : 0);
              });
    addFsyncCostColumns(table, fsyncs, context.get<FsyncIo>());
    addColumn(table, "file", "File", Unit::Text, [&](Row row) {
        return names.find(fsyncs.inoOf(row), fsyncs.rows[row].first());
    }).hidden(names.empty());
    addColumn(table, "datasync", "Data only", Unit::Number, fieldOfRow(trace, exit, {fsyncs.endType, "datasync"}))
        .help("1 for fdatasync")
        .hidden();
    addColumn(table, "ret", "Result", Unit::Number, fieldOfRow(trace, exit, {fsyncs.endType, "ret"})).hidden();
    addSuspectColumn(table, fsyncs);
    addProcessColumns(table, trace, first);
    return table;
}

Table summariseFsyncs(Context& context, const RowSet& picked)
{
    const auto& fsyncs = context.get<Fsyncs>();
    RecordTable<FsyncGroup> groups(groupFsyncs(fsyncs, picked, context.job));
    addColumn(groups, "process_name", "Process", Unit::Text, &FsyncGroup::process).key();
    addColumn(groups, "cp_reason", "Checkpoint", Unit::Number, &FsyncGroup::reason)
        .help("Why they needed a checkpoint; 0 if they did not")
        .symbols(fsyncs.reasonNames())
        .key();
    addColumn(groups, "count", "Count", Unit::Count, &FsyncGroup::count).measure();
    addColumn(groups, "total_ns", "Total", Unit::Duration, &FsyncGroup::total)
        .help("The sum of their latencies")
        .measure();
    addLatencyColumns(groups.table, groups.perRow(&FsyncGroup::latency), false, "paired");
    addColumn(groups, "paired", "Paired", Unit::Count, [](const FsyncGroup& group) { return group.latency.count; })
        .help("Those with both ends, which the latencies are over")
        .hidden();
    return std::move(groups.table);
}

}  // namespace tracelane
