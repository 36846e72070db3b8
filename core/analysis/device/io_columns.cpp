#include "core/analysis/device/io_columns.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

template <typename T>
std::optional<T> onlyIf(bool isKnown, T value)
{
    return isKnown ? std::optional(value) : std::nullopt;
}

// For a start into an empty queue, the completion that emptied it.
EventIndex emptiedBefore(const IoLog& log, Row row)
{
    if (log.queue().depths[row].atStart != 1)
        return noEvent;
    const IoSteps& steps = log.queue().steps[log.deviceOf(log.rows[row])];
    const std::size_t at = log.firstStepFrom(steps, log.rows[row].start);
    return at == 0 ? noEvent : log.eventOf(steps, at - 1);
}

}  // namespace

std::optional<TimeNs> elapsed(const Trace& trace, EventIndex from, EventIndex to)
{
    return from == noEvent || to == noEvent ? std::nullopt : std::optional(trace.time(to) - trace.time(from));
}

void markEstimates(Table& table, std::size_t first, std::string_view why)
{
    for (std::size_t at = first; at < table.columns.size(); ++at)
        ColumnOptions(table.columns[at]).estimateIf(!why.empty(), why);
}

void addLogHints(Table& table, std::size_t first, const IoLog& log)
{
    const IoLimits& limits = log.limits;
    for (Column& column : table.columns) {
        ColumnOptions options(column);
        if (column.name == "device") {
            options.estimateIf(!limits.whyNamesInvented.empty(), limits.whyNamesInvented);
        } else if (column.unit == Unit::Size || column.unit == Unit::BytesPerSecond || column.name == "label") {
            options.partlyKnownUnless(limits.recordRanges.empty(), limits.recordRanges)
                .estimateIf(!limits.whyRangesInferred.empty(), limits.whyRangesInferred);
        } else if (column.name == "top_process") {
            options.estimateIf(!limits.whyThreadsInferred.empty(), limits.whyThreadsInferred);
        }
    }
    markEstimates(table, first, limits.whyPartial);
}

IoTable::IoTable(const IoRuns& runs) : table{.rowNoun = runs.log().noun}, log_(runs.log())
{
    table.rowCount = log_.rows.size();
    table.sortedByStart = true;
    table.categories = log_.categories;
    table.span = [&log = log_](Row row) { return log.span(log.rows[row]); };
    table.events = [&rows = log_.rows](Row row) {
        return presentEvents({rows[row].queued, rows[row].start, rows[row].end});
    };
    table.activeTime = [&runs](const RowSet& rows, const PickedTime& picked) { return runs.activeTime(rows, picked); };
    table.operation = [&log = log_, &runs](Row row) {
        const Io& io = log.rows[row];
        Operation operation{.category = io.category,
                            .hasStart = log.counts(io) && (io.isPaired() || runs.holding(row, nullptr))};
        if (log.isTimed(io)) {
            operation.latency = log.latency(io);
            operation.depth = log.queue().depths[row].atStart;
        }
        if (log.counts(io) && io.transfers()) {
            operation.bytes = io.sizeValue();
            operation.lacksBytes = !operation.bytes;
        }
        return operation;
    };
}

void IoTable::dependOnAllRows(ColumnOptions column) const
{
    const IoLimits& limits = log_.limits;
    column.estimateIf(!limits.whyPartial.empty(), limits.whyPartial)
        .nullUnless(limits.recordEnds.empty(), limits.recordEnds);
}

void IoTable::addDevice(std::string help)
{
    const std::string& why = log_.limits.whyNamesInvented;
    add("device", "Device", Unit::Text,
        [&log = log_](const Io& io) { return Bytes(log.devices[log.deviceOf(io)].name); })
        .help(std::move(help))
        .estimateIf(!why.empty(), why)
        .hidden(log_.devices.size() == 1);
}

void IoTable::addName(std::string title)
{
    add("name", std::move(title), Unit::Text,
        [&log = log_](const Io& io) { return Bytes(log.categories[io.category].label); });
}

void IoTable::addRange(std::string offsetHelp)
{
    const IoLimits& limits = log_.limits;
    const std::size_t first = table.columns.size();
    add("offset_bytes", "Offset", Unit::Offset, [](const Io& io) { return io.offsetValue(); })
        .help(std::move(offsetHelp))
        .partlyKnownUnless(limits.recordRanges.empty(), limits.recordRanges);
    add("size_bytes", "Size", Unit::Size, [](const Io& io) {
        return io.sizeValue();
    }).partlyKnownUnless(limits.recordRanges.empty(), limits.recordRanges);
    markEstimates(table, first, limits.whyRangesInferred);
}

void IoTable::addTimes()
{
    const Trace& trace = *log_.trace;
    const IoLimits& limits = log_.limits;
    add("send_ns", "Sent", Unit::Time, [&trace](const Io& io) {
        return timeOf(trace, io.start);
    }).nullUnless(limits.hasStarts, limits.recordEnds);
    add("complete_ns", "Completed", Unit::Time, [&trace](const Io& io) { return timeOf(trace, io.end); })
        .nullUnless(limits.hasEnds, limits.recordEnds)
        .hidden();
    add("latency_ns", "Latency", Unit::Duration, [&trace](const Io& io) { return elapsed(trace, io.start, io.end); })
        .help("From send to completion (DtoC). Empty if either was not recorded")
        .nullUnless(limits.recordEnds.empty(), limits.recordEnds);
}

void IoTable::addIntervals()
{
    dependOnAllRows(addColumn(table, "ctoc_ns", "CtoC", Unit::Duration, [&log = log_](Row row) {
                        return elapsed(*log.trace, log.order().ctocFrom[row], log.rows[row].end);
                    }).help("Time since the previous completion. After an idle period, since the first send"));
    dependOnAllRows(addColumn(table, "ctod_ns", "CtoD", Unit::Duration, [&log = log_](Row row) {
                        return elapsed(*log.trace, emptiedBefore(log, row), log.rows[row].start);
                    }).help("How long the device had been idle when this was sent. Empty if it was busy"));
}

void IoTable::addDepth()
{
    const auto get = [&log = log_](Row row) {
        return onlyIf(log.rows[row].isPaired(), log.queue().depths[row].atStart);
    };
    dependOnAllRows(
        addColumn(table, "depth", "Depth", Unit::Count, get)
            .help(fmt::format("Queue depth: the {}s in flight just after this one was sent, including this one",
                              log_.noun)));
}

void IoTable::addContinuous(std::string_view whyEstimate)
{
    const IoLimits& limits = log_.limits;
    const bool lacksRanges = !limits.recordRanges.empty();
    add("continuous", "Continuous", Unit::Number,
        [](const Io& io) { return onlyIf(io.isSent() && (io.hasRange() || !io.isData()), io.continuous ? 1 : 0); })
        .help("1 if it is sequential: it has the opcode of the previous one to its logical unit, and starts where that "
              "one ended")
        .partlyKnownUnless(!lacksRanges, limits.recordRanges)
        .estimateIf(!limits.whyPartial.empty(), limits.whyPartial)
        .estimateIf(!whyEstimate.empty(), whyEstimate)
        .hidden();
}

void IoTable::addOvertakers()
{
    const auto get = [&log = log_](Row row) { return onlyIf(log.rows[row].isPaired(), log.order().overtakenBy[row]); };
    dependOnAllRows(addColumn(table, "overtaken_by", "Overtaken by", Unit::Count, get)
                        .help("How many commands were sent after this one and completed before it"));
}

void IoTable::addOutcome()
{
    const IoLimits& limits = log_.limits;
    add("outcome", "Outcome", Unit::Text,
        [](const Io& io) { return onlyIf(io.outcome != IoOutcome::Unknown, nameOf(io.outcome)); })
        .help("ok, error, timed_out, aborted or reset. Empty where the recording does not tell")
        .partlyKnownUnless(limits.recordOutcomes.empty(), limits.recordOutcomes)
        .estimateIf(!limits.whyOutcomesInferred.empty(), limits.whyOutcomesInferred);
}

void IoTable::addSuspect()
{
    // One that never completes may have been sent again among the lost records.
    add("suspect", "Suspect", Unit::Number,
        [&trace = *log_.trace, gaps = std::make_shared<const Gaps>(*log_.trace)](const Io& io) {
            const bool isOpen = io.isSent() && io.end == noEvent;
            return io.suspect || (isOpen && gaps->during({trace.time(io.start), latestTime})) ? 1 : 0;
        })
        .help(fmt::format("1 if records were lost while the {} was in flight, so its latency may be wrong", log_.noun))
        .hidden(log_.trace->losses().empty());
}

void IoTable::addThread()
{
    const std::size_t first = table.columns.size();
    addThreadColumns(table, *log_.trace, [&rows = log_.rows](Row row) { return rows[row].submitted(); });
    markEstimates(table, first, log_.limits.whyThreadsInferred);
}

void IoTable::addProcess()
{
    const std::size_t first = table.columns.size();
    addProcessColumns(table, *log_.trace, [&rows = log_.rows](Row row) { return rows[row].submitted(); });
    markEstimates(table, first, log_.limits.whyThreadsInferred);
}

void IoTable::addCommandColumns(std::string deviceHelp, std::string offsetHelp)
{
    addDevice(std::move(deviceHelp));
    addName("Command");
    if (!log_.limits.whyPartial.empty())
        markEstimates(table, table.columns.size() - 1, "A command whose start is missing may lack its exact name.");
    addRange(std::move(offsetHelp));
    addTimes();
    addDepth();
    addOutcome();
    addThread();
    addIntervals();
    addContinuous();
    addOvertakers();
    addSuspect();
    addProcess();
}

}  // namespace tracelane
