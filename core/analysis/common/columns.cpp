#include "core/analysis/common/columns.h"

#include "core/analysis/common/recorded.h"
#include "core/view/display.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace tracelane {

ColumnOptions& ColumnOptions::help(std::string text)
{
    column_.help = std::move(text);
    return *this;
}

ColumnOptions& ColumnOptions::role(ColumnRole value)
{
    column_.role = value;
    return *this;
}

ColumnOptions& ColumnOptions::symbols(SymbolTable table)
{
    column_.symbols = std::make_shared<const SymbolTable>(std::move(table));
    return *this;
}

ColumnOptions& ColumnOptions::hidden(bool isHidden)
{
    column_.hiddenByDefault = isHidden;
    return *this;
}

ColumnOptions& ColumnOptions::needs(const Trace& trace, std::initializer_list<std::string_view> types)
{
    const std::string missing = notRecorded(trace, types);
    return nullUnless(missing.empty(), missing);
}

ColumnOptions& ColumnOptions::nullUnless(bool isKnown, std::string_view record)
{
    if (!isKnown) {
        column_.get = ColumnReader(column_.get.type());
        column_.isEstimate = false;
    }
    return partlyKnownUnless(isKnown, record);
}

ColumnOptions& ColumnOptions::partlyKnownUnless(bool isKnown, std::string_view record)
{
    if (!isKnown)
        column_.hint = fmt::format("Record {}.", record);
    return *this;
}

ColumnOptions& ColumnOptions::estimateIf(bool isEstimate, std::string_view why)
{
    if (isEstimate) {
        column_.isEstimate = true;
        column_.hint += fmt::format("{}{}", column_.hint.empty() ? "" : " ", why);
    }
    return *this;
}

ColumnOptions addColumn(Table& table, std::string name, std::string title, Unit unit, ColumnReader get)
{
    return ColumnOptions(table.columns.emplace_back(
        Column{.name = std::move(name), .title = std::move(title), .unit = unit, .get = std::move(get)}));
}

namespace {

template <typename Get>
std::function<Value(Row)> ofThread(const Trace& trace, const EventOfRow& eventOf, Get get)
{
    return [&trace, eventOf, get](Row row) {
        const EventIndex event = eventOf(row);
        return event == noEvent ? Value() : Value(get(trace.thread(event)));
    };
}

}  // namespace

void clearTickDurations(Table& table, const Trace& trace)
{
    if (!trace.info().countsTicks)
        return;
    for (Column& column : table.columns) {
        const bool needsTime =
            column.unit == Unit::Duration || column.unit == Unit::PerSecond || column.unit == Unit::BytesPerSecond;
        if (needsTime && column.hint.find(withNanosecondClock) == std::string::npos)
            ColumnOptions(column).nullUnless(false, withNanosecondClock);
    }
    if (table.operation) {
        table.activeTime = [](const RowSet&, const PickedTime&) { return TimeNs{0}; };
        table.operation = [timed = std::move(table.operation)](Row row) {
            Operation operation = timed(row);
            operation.latency.reset();
            return operation;
        };
    }
}

void addThreadColumns(Table& table, const Trace& trace, const EventOfRow& eventOf)
{
    addColumn(table, "tid", "TID", Unit::Number, ofThread(trace, eventOf, [](const Thread& of) { return of.tid; }));
    addColumn(table, "comm", "Thread", Unit::Text,
              ofThread(trace, eventOf, [](const Thread& of) { return Value::view(of.name); }));
}

void addProcessColumns(Table& table, const Trace& trace, const EventOfRow& eventOf)
{
    addColumn(table, "pid", "PID", Unit::Number, ofThread(trace, eventOf, [](const Thread& of) { return of.pid; }))
        .hidden();
    addColumn(table, "process_name", "Process", Unit::Text,
              ofThread(trace, eventOf, [](const Thread& of) { return Value::view(processNameOf(of)); }))
        .help("The name of the process. If that is unknown, the name of the thread")
        .hidden();
}

const std::optional<std::string>& processNameOf(const Thread& thread)
{
    return thread.processName ? thread.processName : thread.name;
}

std::function<Value(Row)> fieldOfRow(const Trace& trace, const EventOfRow& eventOf, NumberField field)
{
    return [&trace, eventOf, field](Row row) {
        const EventIndex event = eventOf(row);
        if (event == noEvent || !field.field())
            return Value();
        const Bytes payload = trace.payload(event);
        return field.field()->isSigned ? Value(field.withSign(payload)) : Value(field(payload));
    };
}

ColumnOptions addDeviceColumn(Table& table, std::function<Value(Row)> kernelDev)
{
    return addColumn(table, "dev", "Device", Unit::Device, [get = std::move(kernelDev)](Row row) {
        const Value dev = get(row);
        return dev.isNull() ? dev : Value(statDevice(static_cast<std::uint64_t>(dev.integer())));
    });
}

void describeEventRows(Table& table, const Trace& trace, const BigVector<EventIndex>& events)
{
    table.rowCount = events.size();
    table.sortedByStart = true;
    table.span = [&](Row row) { return TimeRange{trace.time(events[row]), trace.time(events[row])}; };
    table.events = [&](Row row) { return std::vector{events[row]}; };
    addColumn(table, "ts_ns", "Time", Unit::Time, [&](Row row) { return trace.time(events[row]); });
}

void addLatencyColumns(Table& table, const std::function<const Distribution&(Row)>& latencyOf, bool all,
                       const std::string& samplesColumn)
{
    struct Rank {
        std::string_view name;
        std::string_view title;
        std::int64_t Distribution::* value;
        double fraction;
        bool always;
    };
    static constexpr std::array ranks{
        Rank{"p50", "Median", &Distribution::p50, 0.5, true},
        Rank{"p90", "p90", &Distribution::p90, 0.9, false},
        Rank{"p99", "p99", &Distribution::p99, 0.99, true},
        Rank{"p999", "p99.9", &Distribution::p999, 0.999, false},
        Rank{"p9999", "p99.99", &Distribution::p9999, 0.9999, false},
        Rank{"max", "Max", &Distribution::max, 0, true},
    };
    for (const Rank& rank : ranks) {
        if (!all && !rank.always)
            continue;
        const auto get = [latencyOf, value = rank.value](Row row) {
            const Distribution& latency = latencyOf(row);
            return latency.count > 0 ? Value(latency.*value) : Value();
        };
        addColumn(table, fmt::format("latency_{}_ns", rank.name), std::string(rank.title), Unit::Duration, get)
            .help(rank.fraction > 0 ? "The latency at this percentile. For p99, 99 in 100 took this long or less"
                                    : "The longest latency")
            .measure();
        table.columns.back().percentile = rank.fraction;
        if (rank.fraction > 0)
            table.columns.back().samplesColumn = samplesColumn;
    }
}

Value timeOf(const Trace& trace, EventIndex event)
{
    return event == noEvent ? Value() : Value(trace.time(event));
}

Value timeBetween(const Trace& trace, EventIndex from, EventIndex to)
{
    return from == noEvent || to == noEvent ? Value() : Value(trace.time(to) - trace.time(from));
}

std::optional<double> perSecond(std::uint64_t amount, TimeNs duration)
{
    if (duration <= 0)
        return std::nullopt;
    return static_cast<double>(amount) * 1e9 / static_cast<double>(duration);
}

std::string deviceText(std::uint64_t kernelDev)
{
    return display(kernelDev, Unit::KernelDevice);
}

std::vector<EventIndex> presentEvents(std::initializer_list<EventIndex> events)
{
    std::vector<EventIndex> present(events);
    std::erase(present, noEvent);
    std::ranges::sort(present);
    present.erase(std::unique(present.begin(), present.end()), present.end());
    return present;
}

}  // namespace tracelane
