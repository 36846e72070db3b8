#include "core/analysis/common/columns.h"
#include "core/analysis/stalls/stall_wording.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane {
namespace {

std::optional<Bytes> nameOfThread(const Thread* thread)
{
    return thread && thread->name ? std::optional<Bytes>(*thread->name) : std::nullopt;
}

// Fewer events give shallower causes, and sleeps in place of calls.
void hintAtMissingEvents(Table& table, Context& context)
{
    if (const std::vector<std::string> missing = missingForStalls(context); !missing.empty()) {
        std::ranges::find(table.columns, "cause", &Column::name)->hint =
            fmt::format("To explain more, add {}.", fmt::join(missing, ", "));
    }
}

}  // namespace

Table makeStallTable(Context& context)
{
    const std::vector<Stall>& stalls = context.get<Stalls>().rows;
    // Wording needs the whole I/O stack, which a recording without stalls need not pay for.
    const StallWording* words = stalls.empty() ? nullptr : &context.get<StallWording>();
    Table table{.rowNoun = "stall", .rowCount = stalls.size(), .sortedByStart = true};
    table.span = [&stalls](Row row) { return stalls[row].range; };
    table.events = [&stalls](Row row) { return std::vector{stalls[row].begin, stalls[row].end}; };
    const auto add = [&](std::string name, std::string title, Unit unit, auto get) {
        return addColumn(table, std::move(name), std::move(title), unit,
                         [&stalls, get](Row row) { return get(stalls[row]); });
    };

    add("tid", "TID", Unit::Number, [](const Stall& stall) { return stall.thread->tid; }).hidden();
    add("comm", "Thread", Unit::Text, [](const Stall& stall) { return nameOfThread(stall.thread); });
    add("operation", "Operation", Unit::Text, [words](const Stall& stall) {
        return words->operation(stall);
    }).help("The system call, or page_fault. io_wait or blocked if the recording does not show the operation");
    add("path", "File", Unit::Text, [words](const Stall& stall) {
        return words->path(stall);
    }).partlyKnownUnless(!words || !context.get<FileNames>().empty(), FileNames::toRecord);
    add("start_ns", "Start", Unit::Time, [](const Stall& stall) { return stall.range.start; });
    add("end_ns", "End", Unit::Time, [](const Stall& stall) { return stall.range.end; }).hidden();
    add("duration_ns", "Duration", Unit::Duration, [](const Stall& stall) { return stall.range.duration(); });
    add("cause", "Cause", Unit::Text, [](const Stall& stall) {
        return infoOf(stall.blame.cause).name;
    }).help("The cause that took the largest part of the stall");
    add("cause_ns", "Due to it", Unit::Duration, [](const Stall& stall) { return stall.timeOf(stall.blame.cause); });
    add("culprit_tid", "Culprit TID", Unit::Number, [](const Stall& stall) {
        return stall.blame.culprit ? std::optional(stall.blame.culprit->tid) : std::nullopt;
    }).hidden();
    add("culprit_comm", "Culprit", Unit::Text, [](const Stall& stall) {
        return nameOfThread(stall.blame.culprit);
    }).help("The thread to blame: its requests, data or lock were in the way, or it had the CPU");
    add("message", "Explanation", Unit::Text, [words](const Stall& stall) { return words->sentence(stall); });
    addProcessColumns(table, context.trace, [&stalls](Row row) { return stalls[row].begin; });
    add("ino", "Inode", Unit::Number, [words](const Stall& stall) {
        const FileId file = words->file(stall);
        return file ? std::optional(file.ino) : std::nullopt;
    }).hidden();
    add("marker", "Marker", Unit::Text, [words](const Stall& stall) { return words->marker(stall); })
        .help("The app's innermost trace section around the stall")
        .hidden();
    for (const CauseInfo& info : stallCauses()) {
        add(fmt::format("{}_ns", info.name), std::string(info.title), Unit::Duration,
            [cause = info.cause](const Stall& stall) { return stall.timeOf(cause); })
            .help("The part of the stall that had this cause. The twelve causes add up to the duration")
            .hidden();
    }
    add("suspect", "Suspect", Unit::Number, [](const Stall& stall) { return stall.isSuspect ? 1 : 0; })
        .help("1 if records were lost between its start and its end, so its duration may be wrong")
        .hidden();
    hintAtMissingEvents(table, context);
    return table;
}

std::vector<StallGroup> groupStalls(const Stalls& stalls, const RowSet& picked)
{
    std::map<std::pair<std::optional<Bytes>, StallCause>, StallGroup> byKey;
    picked.forEach([&](Row row) {
        const Stall& stall = stalls.rows[row];
        const std::optional<Bytes> name(processNameOf(*stall.thread));
        StallGroup& group =
            byKey.try_emplace({name, stall.blame.cause}, StallGroup{name, stall.blame.cause}).first->second;
        if (stall.isSuspect) {
            ++group.suspect;
            return;
        }
        ++group.count;
        group.total += stall.range.duration();
        if (group.worst == noRow || stall.range.duration() > stalls.rows[group.worst].range.duration())
            group.worst = row;
    });
    std::vector<StallGroup> groups;
    groups.reserve(byKey.size());
    for (const auto& [key, group] : byKey)
        groups.push_back(group);
    std::ranges::stable_sort(groups, std::greater(), &StallGroup::total);
    return groups;
}

Table summariseStalls(Context& context, const RowSet& picked)
{
    const auto& stalls = context.get<Stalls>();
    RecordTable<StallGroup> groups(groupStalls(stalls, picked));
    addColumn(groups, "process_name", "Process", Unit::Text, &StallGroup::processName).key();
    addColumn(groups, "cause", "Cause", Unit::Text, [](const StallGroup& of) { return infoOf(of.cause).name; }).key();
    addColumn(groups, "count", "Stalls", Unit::Count, &StallGroup::count).measure();
    addColumn(groups, "total_ns", "Total", Unit::Duration, &StallGroup::total)
        .help("The total duration of the stalls that have this main cause")
        .measure();
    addColumn(groups, "max_ns", "Longest", Unit::Duration, [&stalls](const StallGroup& of) {
        return of.worst == noRow ? std::nullopt : std::optional(stalls.rows[of.worst].range.duration());
    }).measure();
    addColumn(groups, "suspect", "Suspect", Unit::Count, &StallGroup::suspect)
        .help("How many stalls are left out, because records were lost during them")
        .hidden();
    hintAtMissingEvents(groups.table, context);
    return std::move(groups.table);
}

}  // namespace tracelane
