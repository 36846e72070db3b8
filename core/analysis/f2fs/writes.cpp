#include "core/analysis/f2fs/writes.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/files/file_names.h"

#include <algorithm>

namespace tracelane {
namespace {

struct FileWriter {
    std::int32_t tid = 0;
    std::optional<std::int32_t> pid;
    std::optional<std::uint64_t> ino;
    std::optional<std::uint64_t> dev;

    auto operator<=>(const FileWriter&) const = default;
};

struct WriteGroup : FileWriter {
    std::uint64_t bytes = 0;
    std::uint64_t count = 0;
    EventIndex latest = noEvent;  // A thread that is renamed goes by the name of its last write.
};

std::vector<WriteGroup> groupPickedWrites(Context& context, const RowSet& picked)
{
    const Trace& trace = context.trace;
    const auto& writes = context.get<F2fsWrites>();
    std::map<FileWriter, std::size_t> places;
    std::vector<WriteGroup> groups;
    std::size_t place = 0;
    picked.forEach([&](Row row) {
        checkStopAt(context.job, row);
        trace.prefetchAfter(writes.events, row);
        const EventIndex event = writes.events[row];
        const Bytes payload = trace.payload(event);
        const FileWriter writer{trace.thread(event).tid, trace.thread(event).pid, writes.ino(payload),
                                writes.dev(payload)};
        if (groups.empty() || writer != groups[place]) {
            place = places.try_emplace(writer, groups.size()).first->second;
            if (place == groups.size())
                groups.push_back({writer});
        }
        groups[place].bytes += writes.copied(payload).value_or(0);
        ++groups[place].count;
        groups[place].latest = event;
    });
    std::ranges::stable_sort(groups, std::greater(), &WriteGroup::bytes);
    return groups;
}

// Two tables show them.
struct AllWriteGroups {
    [[nodiscard]] static AllWriteGroups compute(Context& context)
    {
        return {groupPickedWrites(context, RowSet::all(context.get<F2fsWrites>().events.size()))};
    }

    std::vector<WriteGroup> groups;
};

std::vector<WriteGroup> groupWrites(Context& context, const RowSet& picked)
{
    const bool isAll = picked.size() == context.get<F2fsWrites>().events.size();
    return isAll ? context.get<AllWriteGroups>().groups : groupPickedWrites(context, picked);
}

void addWriterColumns(Table& table, const Trace& trace, const EventOfRow& eventOf)
{
    const auto threadOf = [&trace, eventOf](Row row) -> const Thread& { return trace.thread(eventOf(row)); };
    addColumn(table, "tid", "TID", Unit::Number, [=](Row row) { return threadOf(row).tid; }).key();
    addColumn(table, "thread_name", "Thread", Unit::Text, [=](Row row) { return Value::view(threadOf(row).name); });
    addColumn(table, "pid", "PID", Unit::Number, [=](Row row) { return threadOf(row).pid; });
    addColumn(table, "process_name", "Process", Unit::Text,
              [=](Row row) { return Value::view(threadOf(row).processName); });
}

// Null if any is unknown.
template <typename Member>
Value distinctCount(const std::vector<WriteGroup>& groups, Member member)
{
    std::vector<Value> values;
    values.reserve(groups.size());
    for (const WriteGroup& group : groups)
        values.emplace_back(group.*member);
    std::sort(values.begin(), values.end());
    if (!values.empty() && values.front().isNull())
        return {};
    return std::unique(values.begin(), values.end()) - values.begin();
}

}  // namespace

F2fsWrites F2fsWrites::compute(Context& context)
{
    F2fsWrites writes{recordedType(context.trace, "f2fs:f2fs_write_end")};
    if (writes.type && !writes.copied.field())
        return {};
    writes.events = eventsOfTypes(context.trace, {writes.type}, context.job);
    return writes;
}

Table makeWriteEventTable(Context& context)
{
    const Trace& trace = context.trace;
    const auto& writes = context.get<F2fsWrites>();
    const EventOfRow event = [&writes](Row row) { return writes.events[row]; };
    Table table{.rowNoun = "write"};
    describeEventRows(table, trace, writes.events);
    addWriterColumns(table, trace, event);
    addColumn(table, "comm", "Thread", Unit::Text, table.findColumn("thread_name")->get).hidden();
    addColumn(table, "ino", "Inode", Unit::Number, fieldOfRow(trace, event, writes.ino));
    addDeviceColumn(table, fieldOfRow(trace, event, writes.dev));
    addColumn(table, "copied", "Copied", Unit::Size, fieldOfRow(trace, event, writes.copied));
    return table;
}

Table summariseWrites(Context& context, const RowSet& picked)
{
    const auto& names = context.get<FileNames>();
    RecordTable<WriteGroup> groups(groupWrites(context, picked));
    addWriterColumns(groups.table, context.trace, groups.perRow(&WriteGroup::latest));
    addColumn(groups, "ino", "Inode", Unit::Number, &WriteGroup::ino).key();
    addDeviceColumn(groups.table, groups.perRow(&WriteGroup::dev)).role(ColumnRole::DeviceKey);
    addColumn(groups, "bytes", "Buffered bytes", Unit::Size, &WriteGroup::bytes)
        .help("What write() put in the page cache. Direct and mapped I/O are not in it")
        .measure();
    addColumn(groups, "write_count", "Writes", Unit::Count, &WriteGroup::count)
        .help("The number of pages written to, not of write() calls")
        .measure();
    addColumn(groups, "file", "File", Unit::Text,
              [&names](const WriteGroup& group) {
                  return names.find({static_cast<std::uint32_t>(group.dev.value_or(0)), group.ino.value_or(0)},
                                    group.latest);
              })
        .hidden(names.empty())
        .partlyKnownUnless(!names.empty(), FileNames::toRecord);
    return std::move(groups.table);
}

Table totalWrites(Context& context, const RowSet& picked)
{
    const std::vector<WriteGroup> groups = groupWrites(context, picked);
    std::uint64_t bytes = 0;
    for (const WriteGroup& group : groups)
        bytes += group.bytes;

    Table table{.rowCount = 1};
    const auto add = [&](const char* name, const char* title, Unit unit, const Value& value) {
        addColumn(table, name, title, unit, [value](Row) { return value; })
            .measure()
            .needs(context.trace, {"f2fs:f2fs_write_end"});
    };
    add("total_write_count", "Writes", Unit::Count, groups.empty() ? Value() : Value(picked.size()));
    add("distinct_processes", "Processes", Unit::Count, distinctCount(groups, &WriteGroup::pid));
    add("total_bytes_written", "Buffered bytes", Unit::Size, groups.empty() ? Value() : Value(bytes));
    add("distinct_device_count", "Devices", Unit::Count, distinctCount(groups, &WriteGroup::dev));
    add("distinct_inode_count", "Inodes", Unit::Count, distinctCount(groups, &WriteGroup::ino));
    add("distinct_thread_count", "Threads", Unit::Count, distinctCount(groups, &WriteGroup::tid));
    return table;
}

}  // namespace tracelane
