#include "core/analysis/common/columns.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/files/file_names.h"
#include "core/analysis/follow/fsync_io.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace tracelane {
namespace {

// Why the split is less sure than it could be. Empty if the recording has all that it takes.
std::string whyInferred(Context& context)
{
    std::string missing = context.get<IoOrigins>().missingForSubmitters;
    const std::string requests =
        notRecorded(context.trace, {"block:block_rq_insert", "block:block_rq_issue", "block:block_rq_complete"});
    missing += (missing.empty() || requests.empty() ? "" : ", ") + requests;
    return missing.empty() ? missing : fmt::format("Inferred. Record {}.", missing);
}

void addFsyncCostColumns(Table& table, Context& context)
{
    const auto& fsyncs = context.get<Fsyncs>();
    const auto& io = context.get<FsyncIo>();
    const std::string why = whyInferred(context);
    const auto add = [&](const char* name, const char* title, Unit unit, auto get) {
        return addColumn(table, name, title, unit,
                         [&io, get](Row row) { return io.costOf(row) ? Value(get(*io.costOf(row), row)) : Value(); })
            .estimateIf(!why.empty(), why);
    };
    const auto part = [](TimeNs FsyncCost::* time) {
        return
            [time](const FsyncCost& cost, Row) { return cost.hasStarts && cost.hasEnds ? Value(cost.*time) : Value(); };
    };
    add("commands", "Commands", Unit::Count, [](const FsyncCost& cost, Row) { return cost.count; })
        .help("The I/O of this fsync: what its thread submitted, its flushes, and the checkpoint or commit that it "
              "needed");
    add("bytes", "Bytes", Unit::Size, [](const FsyncCost& cost, Row) {
        return cost.bytes;
    }).help("What those commands read and wrote");
    add("device_ns", "Device", Unit::Duration, part(&FsyncCost::device))
        .help("Time in which one of its reads or writes was at the device");
    add("flush_ns", "Flush", Unit::Duration, part(&FsyncCost::flush))
        .help("Time in which only its cache flush was at the device");
    add("queue_ns", "Queue", Unit::Duration, part(&FsyncCost::queue))
        .help("Time in which its requests were queued in the block layer, with none at the device")
        .nullUnless(io.seesQueue(), "block:block_rq_insert");
    add("other_ns", "Other", Unit::Duration, [&fsyncs](const FsyncCost& cost, Row row) {
        return cost.hasEnds ? Value(fsyncs.span(row).duration() - cost.device - cost.flush - cost.queue) : Value();
    }).help("The rest: the file system's own work, locks, scheduling, and I/O that others submitted");
}

struct FsyncGroup {
    std::optional<Bytes> process;
    std::optional<std::uint64_t> reason;
    std::uint64_t count = 0;
    std::uint64_t suspect = 0;
    std::optional<TimeNs> total;
    Distribution latency;
};

std::vector<FsyncGroup> groupFsyncs(const Fsyncs& fsyncs, const RowSet& picked, const Job& job)
{
    using Key = std::pair<std::optional<Bytes>, std::optional<std::uint64_t>>;
    std::map<Key, std::pair<FsyncGroup, std::vector<std::int64_t>>> tallies;
    const Gaps gaps(fsyncs.trace);
    picked.forEach([&](Row row) {
        checkStopAt(job, row);
        const auto& name = processNameOf(fsyncs.trace.thread(fsyncs.rows[row].first()));
        auto& [group, latencies] = tallies[{name ? std::optional<Bytes>(*name) : std::nullopt, fsyncs.reasonOf(row)}];
        ++group.count;
        if (fsyncs.rows[row].isPaired() && gaps.during(fsyncs.span(row))) {
            ++group.suspect;
        } else if (fsyncs.rows[row].isPaired()) {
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
    addColumn(table, "ino", "Inode", Unit::Number, [&fsyncs](Row row) { return fsyncs.fileOf(row).ino; });
    addSpanTimeColumns(table, fsyncs);
    addColumn(table, "cp_reason", "Checkpoint", Unit::Number, [&fsyncs](Row row) { return fsyncs.reasonOf(row); })
        .help("Why f2fs had to write a checkpoint for this fsync, in the kernel's words. 0 means that it did not")
        .symbols(fsyncs.reasonNames);
    addColumn(table, "is_dir", "Directory", Unit::Number, [enter, modeOf = FieldByType(trace, {"mode"})](Row row) {
        const auto mode = modeOf(enter(row));
        return mode ? Value((*mode & fileTypeMask) == directoryType ? 1 : 0) : Value();
    });
    addFsyncCostColumns(table, context);
    const auto pathOf = [&](Row row) { return names.find(fsyncs.fileOf(row), fsyncs.rows[row].first()); };
    addColumn(table, "file", "Same as path", Unit::Text, pathOf).hidden();
    addColumn(table, "datasync", "Data only", Unit::Number,
              [enter, exit, flag = FieldByType(trace, {"datasync"})](Row row) {
                  return flag(exit(row)) ? flag(exit(row)) : flag(enter(row));
              })
        .help("1 for fdatasync")
        .hidden();
    addColumn(table, "ret", "Result", Unit::Number, [exit, result = FieldByType(trace, {"ret"})](Row row) {
        return result(exit(row)) ? Value(static_cast<std::int32_t>(*result(exit(row)))) : Value();
    }).hidden();
    addSuspectColumn(table, fsyncs);
    addProcessColumns(table, trace, first);
    addColumn(table, "fs", "File system", Unit::Text, [&fsyncs](Row row) { return fsyncs.systemOf(row).name; });
    addColumn(table, "path", "File", Unit::Text, pathOf)
        .partlyKnownUnless(!names.empty(), FileNames::toRecord)
        .hidden(names.empty());
    const bool seesPauses = std::ranges::any_of(context.get<Pauses>().all, &Pause::dev);
    addColumn(table, "commit_ns", "In commit", Unit::Duration,
              [&fsyncs, &trace, &io = context.get<FsyncIo>()](Row row) {
                  const std::vector<std::string_view>& types = fsyncs.systemOf(row).pauseEvents;
                  const bool isKnown =
                      io.costOf(row) &&
                      (io.costOf(row)->pause > 0 || !fsyncs.waitsForPause(row) ||
                       std::ranges::all_of(types, [&](auto type) { return wasRecorded(trace, type); }));
                  return isKnown ? Value(io.costOf(row)->pause) : Value();
              })
        .help("Time spent on the checkpoint or journal commit that it needed. This time is also in the other parts")
        .hidden(!seesPauses);
    return table;
}

Table summariseFsyncs(Context& context, const RowSet& picked)
{
    const auto& fsyncs = context.get<Fsyncs>();
    RecordTable<FsyncGroup> groups(groupFsyncs(fsyncs, picked, context.job));
    addColumn(groups, "process_name", "Process", Unit::Text, &FsyncGroup::process).key();
    addColumn(groups, "cp_reason", "Checkpoint", Unit::Number, &FsyncGroup::reason)
        .help("Why f2fs had to write a checkpoint for these fsyncs, in the kernel's words. 0 means that it did not")
        .symbols(fsyncs.reasonNames)
        .key();
    addColumn(groups, "count", "Count", Unit::Count, &FsyncGroup::count).measure();
    addColumn(groups, "total_ns", "Total", Unit::Duration, &FsyncGroup::total)
        .help("The total time spent in these fsyncs")
        .measure();
    addLatencyColumns(groups.table, groups.perRow(&FsyncGroup::latency), false, "paired");
    addColumn(groups, "paired", "Paired", Unit::Count, [](const FsyncGroup& group) { return group.latency.count; })
        .help("How many have a recorded start and end. The latencies are computed from these")
        .hidden();
    addColumn(groups, "suspect", "Suspect", Unit::Count, &FsyncGroup::suspect)
        .help("How many are left out of the latencies, because records were lost while they ran")
        .hidden(context.trace.losses().empty());

    // An fsync whose end is missing has no reason, and so moves to another row.
    const bool lacksAnEnd = std::ranges::any_of(context.get<FileSystems>().all, [](const FileSystem* system) {
        return !system->fsync.begin != !system->fsync.end;
    });
    for (Column& column : groups.table.columns) {
        if (column.role != ColumnRole::Key)
            ColumnOptions(column).estimateIf(lacksAnEnd, "Record both the entry and the exit of fsyncs.");
    }
    return std::move(groups.table);
}

}  // namespace tracelane
