#include "core/analysis/syscalls/syscalls.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/coverage.h"

#include <algorithm>

namespace tracelane {
namespace {

// How many calls would be common ones under each set of numbers.
struct AbiVotes {
    // The set that clearly fits best, if one does.
    [[nodiscard]] std::optional<SyscallAbi> winner(std::span<const SyscallAbi> candidates) const
    {
        for (const SyscallAbi abi : candidates) {
            const auto isBehind = [&](SyscallAbi other) { return other == abi || of(abi) > 2 * of(other); };
            if (of(abi) * 2 > calls && std::ranges::all_of(candidates, isBehind))
                return abi;
        }
        return std::nullopt;
    }

    void add(std::uint64_t number)
    {
        ++calls;
        for (const SyscallAbi abi : syscallAbis)
            common.at(static_cast<std::size_t>(abi)) += isCommonSyscall(abi, number) ? 1 : 0;
    }

    [[nodiscard]] std::uint32_t of(SyscallAbi abi) const { return common.at(static_cast<std::size_t>(abi)); }

    std::uint32_t calls = 0;
    std::array<std::uint32_t, syscallAbis.size()> common{};
};

Table makeSyscallTable(Context& context)
{
    const auto& calls = context.get<Syscalls>();
    const Trace& trace = context.trace;
    Table table{.rowNoun = "system call", .rowCount = calls.rows.size(), .sortedByStart = true};
    const auto span = [&](Row row) {
        const auto [enter, exit] = calls.rows[row];
        return TimeRange{trace.time(enter), trace.time(exit == noEvent ? enter : exit)};
    };
    table.span = span;
    table.events = [&](Row row) { return presentEvents({calls.rows[row].enter, calls.rows[row].exit}); };
    const EventOfRow entryOf = [&](Row row) { return calls.rows[row].enter; };

    addThreadColumns(table, trace, entryOf);
    addColumn(table, "name", "Call", Unit::Text, [&](Row row) {
        const std::string_view name = calls.nameOf(row);
        return name.empty() ? std::nullopt : std::optional(name);
    }).help("The system call's name. Known on arm64, arm and x86-64");
    addColumn(table, "start_ns", "Start", Unit::Time, [&](Row row) { return trace.time(calls.rows[row].enter); });
    addColumn(table, "end_ns", "End", Unit::Time, [&](Row row) {
        return timeOf(trace, calls.rows[row].exit);
    }).hidden();
    addColumn(table, "duration_ns", "Duration", Unit::Duration,
              [&](Row row) { return timeBetween(trace, calls.rows[row].enter, calls.rows[row].exit); });
    addColumn(table, "result", "Result", Unit::Number, [&](Row row) { return calls.resultOf(row); });
    addColumn(table, "number", "Number", Unit::Number, [&](Row row) {
        return calls.numberAt(calls.rows[row].enter);
    }).hidden();
    addProcessColumns(table, trace, entryOf);
    addColumn(table, "suspect", "Suspect", Unit::Number,
              [span, gaps = Gaps(trace)](Row row) { return gaps.during(span(row)) ? 1 : 0; })
        .help("1 if records were lost between its start and its end, so its duration may be wrong")
        .hidden();
    return table;
}

}  // namespace

Syscalls Syscalls::compute(Context& context)
{
    const Trace& trace = context.trace;
    Syscalls calls(trace);
    const std::vector<const EventType*> types = calls.bindTypes();
    if (types.empty())
        return calls;

    const auto pair = [&] {
        std::size_t entries = 0;
        for (const EventType* type : types)
            entries += calls.types_[type->id].isEntry ? type->count : 0;
        calls.rows.reserve(entries);
        std::vector<Row> open(trace.threads().size(), noRow);  // By LifeId.
        trace.forEach(types, context.job, [&](EventIndex event) {
            Row& row = open[trace.thread(event).life];
            if (calls.types_[trace.typeId(event)].isEntry) {
                row = static_cast<Row>(calls.rows.size());
                calls.rows.push_back({event, noEvent});
            } else if (const Row last = std::exchange(row, noRow);
                       last != noRow && calls.belongTogether(calls.rows[last].enter, event)) {
                calls.rows[last].exit = event;
            }
        });
        calls.chooseAbis(context.job);
    };
    cached(context, tableName, pair, calls.rows, calls.abis_);
    return calls;
}

// With both kinds of event recorded, each call would count twice, so the raw ones win.
std::vector<const EventType*> Syscalls::bindTypes()
{
    const EventType* rawEntry = recordedType(trace, "raw_syscalls:sys_enter");
    const EventType* rawExit = recordedType(trace, "raw_syscalls:sys_exit");
    std::vector<const EventType*> bound;
    for (const EventType& type : trace.types()) {
        std::string_view name = std::string_view(type.name).substr(type.name.find(':') + 1);
        const bool isEntry = name.starts_with("sys_enter");
        const bool isRaw = &type == rawEntry || &type == rawExit;
        const bool isNamed = name.starts_with("sys_enter_") || name.starts_with("sys_exit_");
        if (type.count == 0 || !(rawEntry ? isRaw : isNamed))
            continue;
        name = isRaw ? std::string_view() : name.substr(name.find('_', 4) + 1);
        types_[type.id] = {isEntry, name, {&type, isRaw ? "id" : "__syscall_nr"}, {&type, "ret"}};
        bound.push_back(&type);
    }
    return bound;
}

bool Syscalls::belongTogether(EventIndex enter, EventIndex exit) const
{
    const std::string_view name = types_[trace.typeId(enter)].name;
    return name.empty() ? numberAt(enter) == numberAt(exit) : name == types_[trace.typeId(exit)].name;
}

// No event says which numbers a process uses, and text does not even name the machine. The calls themselves do.
void Syscalls::chooseAbis(const Job& job)
{
    constexpr std::uint32_t enoughCalls = 256;
    constexpr std::uint32_t fewestToDiffer = 16;
    std::vector<SyscallAbi> candidates = possibleAbis(trace.info());
    abis_.assign(trace.threads().size(), candidates.size() == 1 ? std::optional(candidates.front()) : std::nullopt);
    if (candidates.size() < 2)
        return;

    AbiVotes ofAll;
    std::vector<AbiVotes> byProcess(abis_.size());
    for (Row row = 0; row < rows.size(); ++row) {
        checkStopAt(job, row);
        trace.prefetch(rows[std::min(row + Trace::fetchAhead, rows.size() - 1)].enter);
        AbiVotes& votes = byProcess[trace.thread(rows[row].enter).process];
        if (const auto number = votes.calls < enoughCalls ? numberAt(rows[row].enter) : std::nullopt) {
            votes.add(static_cast<std::uint64_t>(*number));
            ofAll.add(static_cast<std::uint64_t>(*number));
        }
    }
    const bool isMachineKnown = candidates.size() < syscallAbis.size();
    const std::optional<SyscallAbi> usual = isMachineKnown ? candidates.front() : ofAll.winner(candidates);
    if (usual == SyscallAbi::Amd64)
        candidates = {SyscallAbi::Amd64};
    else if (usual)
        std::erase(candidates, SyscallAbi::Amd64);
    for (std::size_t process = 0; process < abis_.size(); ++process) {
        const AbiVotes& votes = byProcess[process];
        const std::optional<SyscallAbi> own = votes.calls >= fewestToDiffer ? votes.winner(candidates) : std::nullopt;
        abis_[process] = own ? own : usual;
    }
}

std::optional<std::int64_t> Syscalls::numberAt(EventIndex event) const
{
    return types_[trace.typeId(event)].number.withSign(trace.payload(event));
}

std::string_view Syscalls::nameOf(Row row) const
{
    const EventIndex enter = rows[row].enter;
    if (const std::string_view own = types_[trace.typeId(enter)].name; !own.empty())
        return own;
    const std::optional<SyscallAbi> abi = abis_[trace.thread(enter).process];
    const std::optional<std::int64_t> number = numberAt(enter);
    return abi && number ? syscallName(*abi, static_cast<std::uint64_t>(*number)) : std::string_view();
}

std::optional<std::int64_t> Syscalls::resultOf(Row row) const
{
    const EventIndex exit = rows[row].exit;
    return exit == noEvent ? std::nullopt : types_[trace.typeId(exit)].result.withSign(trace.payload(exit));
}

void syscalls(Offers& offered)
{
    offered.tables.push_back({.name = std::string(Syscalls::tableName),
                              .title = "System calls",
                              .help = "A row for each system call",
                              .whyEmpty = "Record raw_syscalls:sys_enter and raw_syscalls:sys_exit.",
                              .make = makeSyscallTable});
}

}  // namespace tracelane
