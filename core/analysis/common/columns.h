#pragma once

#include "core/analysis/common/fields.h"
#include "core/query/statistics.h"
#include "core/view/table.h"

// Short ways to declare the columns that many tables have.
namespace tracelane {

// Sets the rest of a column that was just added.
class ColumnOptions {
public:
    explicit ColumnOptions(Column& column) : column_(column) {}

    ColumnOptions& help(std::string text);
    ColumnOptions& role(ColumnRole value);
    ColumnOptions& measure() { return role(ColumnRole::Measure); }
    ColumnOptions& key() { return role(ColumnRole::Key); }
    ColumnOptions& symbols(SymbolTable table);
    ColumnOptions& hidden(bool isHidden = true);
    // The column is null, with a hint, unless all these event types were recorded.
    ColumnOptions& needs(const Trace& trace, std::initializer_list<std::string_view> types);
    // The same where the analysis has its own test. `record` is what would help: "ufs:ufshcd_upiu".
    ColumnOptions& nullUnless(bool isKnown, std::string_view record);
    // Some of its values may be null for want of these events.
    ColumnOptions& partlyKnownUnless(bool isKnown, std::string_view record);
    // Its values are bounds or estimates. `why` is whole sentences.
    ColumnOptions& estimateIf(bool isEstimate, std::string_view why);

private:
    Column& column_;
};

ColumnOptions addColumn(Table& table, std::string name, std::string title, Unit unit, ColumnReader get);

template <typename Record, typename Get>
ColumnOptions addColumn(RecordTable<Record>& records, std::string name, std::string title, Unit unit, Get get)
{
    return ColumnOptions(records.add(std::move(name), std::move(title), unit, get));
}

// On a clock that counts ticks, makes every duration and rate null, except in a column whose hint already names this.
inline constexpr std::string_view withNanosecondClock = "with a clock that counts nanoseconds, such as mono or boot";
void clearTickDurations(Table& table, const Trace& trace);

// The event whose thread a row is credited to, or noEvent.
using EventOfRow = std::function<EventIndex(Row)>;

void addThreadColumns(Table& table, const Trace& trace, const EventOfRow& eventOf);   // tid, comm
void addProcessColumns(Table& table, const Trace& trace, const EventOfRow& eventOf);  // pid, process_name

// The name of the thread's process, or its own where that is unknown.
[[nodiscard]] const std::optional<std::string>& processNameOf(const Thread& thread);

// A field of one of the row's events. Null where the row lacks the event, or the event the field.
[[nodiscard]] std::function<Value(Row)> fieldOfRow(const Trace& trace, const EventOfRow& eventOf, NumberField field);

// `dev`, from the kernel's encoding.
ColumnOptions addDeviceColumn(Table& table, std::function<Value(Row)> kernelDev);

// Makes a table's rows these events, and gives it `ts_ns`. The list must outlive the table.
void describeEventRows(Table& table, const Trace& trace, const BigVector<EventIndex>& events);

// latency_p50_ns, latency_p99_ns and latency_max_ns; with `all`, also p90, p999 and p9999.
void addLatencyColumns(Table& table, const std::function<const Distribution&(Row)>& latencyOf, bool all,
                       const std::string& samplesColumn);

[[nodiscard]] Value timeOf(const Trace& trace, EventIndex event);                     // Null for noEvent.
[[nodiscard]] Value timeBetween(const Trace& trace, EventIndex from, EventIndex to);  // Null without both.
[[nodiscard]] std::optional<double> perSecond(std::uint64_t amount, TimeNs duration);
[[nodiscard]] std::string deviceText(std::uint64_t kernelDev);  // "254:53"

// Those that are not noEvent, in time order.
[[nodiscard]] std::vector<EventIndex> presentEvents(std::initializer_list<EventIndex> events);

}  // namespace tracelane
