#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/f2fs/spans.h"

#include <algorithm>

namespace tracelane {
namespace {

constexpr std::uint64_t discardReason = 0x10;

enum class CheckpointPhase : std::uint8_t { Start, Blocked, Finish, Unknown };

struct CheckpointStep {
    EventIndex event = noEvent;
    std::uint32_t dev = 0;
    CheckpointPhase phase = CheckpointPhase::Unknown;
    std::uint64_t pointer = 0;  // To the phase's name, where the recording lacks the string.
};

CheckpointPhase checkpointPhaseNamed(Bytes text)
{
    if (text.starts_with("start block_ops"))
        return CheckpointPhase::Start;
    if (text.starts_with("finish block_ops"))
        return CheckpointPhase::Blocked;
    return text.starts_with("finish checkpoint") ? CheckpointPhase::Finish : CheckpointPhase::Unknown;
}

std::vector<CheckpointStep> readCheckpointSteps(const Trace& trace, const EventType* type, const Job& job)
{
    const NumberField dev(type, "dev");
    const NumberField number(type, "phase");
    const NumberField pointer(type, "msg");
    const TextField message(type, "msg");
    const TextField newerMessage(type, "dest_msg");
    const std::map<std::uint64_t, std::string>& strings = trace.symbols().strings;
    std::vector<CheckpointStep> steps;
    trace.forEach({type}, job, [&](EventIndex event) {
        const Bytes payload = trace.payload(event);
        CheckpointStep step{event, static_cast<std::uint32_t>(dev(payload).value_or(0))};
        step.pointer = pointer(payload).value_or(0);
        if (const auto phase = number(payload))
            step.phase = static_cast<CheckpointPhase>(std::min<std::uint64_t>(*phase, 3));
        else if (const auto known = strings.find(step.pointer); known != strings.end())
            step.phase = checkpointPhaseNamed(known->second);
        else
            step.phase = checkpointPhaseNamed(message(payload).empty() ? newerMessage(payload) : message(payload));
        steps.push_back(step);
    });
    return steps;
}

// Each phase has its own pointer. One thread does a whole checkpoint, so the pointer of the start is the one that a
// new thread comes in with, or failing that the one that ends the longest silences. The next phase follows it most.
void inferPhasesFromPointers(const Trace& trace, std::vector<CheckpointStep>& steps)
{
    std::map<std::uint64_t, std::pair<std::uint64_t, double>> startEvidence;
    std::map<std::uint64_t, std::map<std::uint64_t, std::uint64_t>> followers;
    std::map<std::uint32_t, const CheckpointStep*> latest;
    for (const CheckpointStep& step : steps) {
        const CheckpointStep* before = std::exchange(latest[step.dev], &step);
        auto& [newThreads, silence] = startEvidence[step.pointer];
        silence += static_cast<double>(trace.time(step.event) - trace.time(before ? before->event : 0));
        if (before && trace.thread(before->event).tid != trace.thread(step.event).tid)
            ++newThreads;
        else if (before)
            ++followers[before->pointer][step.pointer];
    }
    const auto keyOfMost = [](const auto& map) {
        return map.empty() ? 0
                           : std::ranges::max_element(map, {}, [](const auto& entry) { return entry.second; })->first;
    };
    const std::uint64_t start = keyOfMost(startEvidence);
    const std::uint64_t blocked = keyOfMost(followers[start]);
    for (CheckpointStep& step : steps) {
        step.phase = step.pointer == start     ? CheckpointPhase::Start
                     : step.pointer == blocked ? CheckpointPhase::Blocked
                                               : CheckpointPhase::Finish;
    }
}

void pairCheckpoints(Checkpoints& checkpoints, const std::vector<CheckpointStep>& steps)
{
    const Trace& trace = checkpoints.trace;
    const auto reasonAt = [&](EventIndex event) { return checkpoints.reason(trace.payload(event)).value_or(0); };
    BigVector<EventSpan>& rows = checkpoints.rows;
    std::map<std::uint32_t, std::size_t> latest;
    for (const CheckpointStep& step : steps) {
        const auto found = latest.find(step.dev);
        const EventSpan* open = found == latest.end() ? nullptr : &rows[found->second];
        if (open && (open->end != noEvent || trace.thread(open->last()).tid != trace.thread(step.event).tid ||
                     reasonAt(open->last()) != reasonAt(step.event)))
            open = nullptr;

        const CheckpointPhase expected = !open                     ? CheckpointPhase::Start
                                         : open->middle == noEvent ? CheckpointPhase::Blocked
                                                                   : CheckpointPhase::Finish;
        const CheckpointPhase phase = step.phase == CheckpointPhase::Unknown ? expected : step.phase;
        if (!open || phase < expected) {
            latest[step.dev] = rows.size();
            rows.push_back({.dev = step.dev});
        }
        EventSpan& row = rows[latest[step.dev]];
        (phase == CheckpointPhase::Start     ? row.begin
         : phase == CheckpointPhase::Blocked ? row.middle
                                             : row.end) = step.event;
    }

    // One for fstrim that finds nothing to discard stops at its second event.
    for (EventSpan& row : rows) {
        if (row.end == noEvent && row.middle != noEvent && (reasonAt(row.middle) & discardReason) != 0)
            row.end = row.middle;
    }
}

}  // namespace

Checkpoints Checkpoints::compute(Context& context)
{
    Checkpoints checkpoints{EventSpans(context.trace)};
    if (!checkpoints.type)
        return checkpoints;

    const auto pair = [&] {
        std::vector<CheckpointStep> steps = readCheckpointSteps(context.trace, checkpoints.type, context.job);
        if (std::ranges::all_of(steps,
                                [](const CheckpointStep& step) { return step.phase == CheckpointPhase::Unknown; })) {
            if (std::ranges::all_of(steps, &CheckpointStep::pointer))
                inferPhasesFromPointers(context.trace, steps);
            context.addProblem({.kind = "f2fs_checkpoint_phases",
                                .severity = Severity::Note,
                                .message = "The recording does not name the phases of f2fs checkpoints, so they are "
                                           "inferred from their order."});
        }
        pairCheckpoints(checkpoints, steps);
        checkpoints.finish();
    };
    cached(context, tableName, pair, checkpoints);
    return checkpoints;
}

SymbolTable Checkpoints::reasonNames() const
{
    if (reason.field() && !reason.field()->symbols.empty())
        return reason.field()->symbols;
    return {.entries = {{0x01, "Umount"},
                        {0x02, "Fastboot"},
                        {0x04, "Sync"},
                        {0x08, "Recovery"},
                        {discardReason, "Discard"},
                        {0x20, "Trimmed"},
                        {0x40, "Pause"},
                        {0x80, "Resize"}},
            .isFlags = true};
}

Table makeCheckpointTable(Context& context)
{
    const auto& checkpoints = context.get<Checkpoints>();
    const Trace& trace = context.trace;
    const EventOfRow first = [&checkpoints](Row row) { return checkpoints.rows[row].first(); };
    Table table{.rowNoun = "checkpoint"};
    describeSpans(table, checkpoints);
    addDeviceColumn(table, [&checkpoints](Row row) { return checkpoints.rows[row].dev; });
    addColumn(table, "reason", "Reason", Unit::Hex, fieldOfRow(trace, first, checkpoints.reason))
        .symbols(checkpoints.reasonNames());
    addSpanTimeColumns(table, checkpoints);
    addColumn(table, "block_ops_ns", "Blocking", Unit::Duration, [&](Row row) {
        return timeBetween(trace, checkpoints.rows[row].begin, checkpoints.rows[row].middle);
    }).help("The time that it took to stop file operations and write out dirty nodes");
    addThreadColumns(table, trace, first);
    addSuspectColumn(table, checkpoints);
    return table;
}

}  // namespace tracelane
