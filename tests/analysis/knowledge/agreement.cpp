#include "tests/analysis/knowledge/agreement.h"

#include "core/trace/trace_builder.h"
#include "core/view/display.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace tracelane::test {
namespace {

Thinned copyTrace(const Trace& trace, const std::vector<TypeId>& types, CpuId cpu, std::optional<TimeRange> stretch)
{
    TraceBuilder builder("thinned");
    builder.info = trace.info();
    builder.symbols = trace.symbols();
    std::vector<std::optional<TypeId>> ids;
    for (EventType type : trace.types()) {
        type.textReference.reset();
        ids.push_back(std::ranges::count(types, type.id) ? std::nullopt : std::optional(builder.addType(type)));
    }
    std::vector<ThreadId> threads;
    for (const Thread& thread : trace.threads()) {
        threads.push_back(builder.threads().intern(thread.pid, thread.tid, thread.name));
        if (thread.pid && thread.processName)
            builder.threads().setProcessName(*thread.pid, *thread.processName);
    }

    Thinned thinned;
    std::string payloads;
    std::vector<EventRecord> records;
    std::uint64_t lost = 0;
    for (EventIndex event = 0; event < trace.size(); ++event) {
        if (stretch && trace.cpu(event) == cpu && stretch->contains(trace.time(event))) {
            ++lost;
            continue;
        }
        if (!ids[trace.typeId(event)])
            continue;
        if (lost > 0 && trace.cpu(event) == cpu)
            builder.addLoss(cpu, trace.time(event), std::exchange(lost, 0));
        records.push_back({.time = trace.time(event),
                           .payloadOffset = payloads.size(),
                           .payloadSize = static_cast<std::uint16_t>(trace.payload(event).size()),
                           .type = *ids[trace.typeId(event)],
                           .cpu = trace.cpu(event),
                           .thread = threads[trace.threadId(event)]});
        payloads += trace.payload(event);
        thinned.originals.push_back(event);
    }
    if (lost > 0)
        builder.addLoss(cpu, trace.range().end, lost);
    builder.addEvents(0, records);
    thinned.document = std::make_shared<Document>(builder.finish(storageOf(std::move(payloads)), {}));
    return thinned;
}

class TableCheck {
public:
    TableCheck(const Table& whole, const Table& part, const std::vector<EventIndex>& originals, TimeNs slack)
        : whole_(whole), part_(part), originals_(originals), slack_(slack)
    {
        for (Row row = 0; row < whole.rowCount && whole.events; ++row) {
            for (const EventIndex event : whole.events(row))
                rowsOfEvent_.emplace(event, row);
        }
    }

    // By column, with the first case of each.
    [[nodiscard]] std::map<std::string, std::string> run() const
    {
        std::map<std::string, std::string> faults;
        const auto suspect = part_.events ? part_.findColumn("suspect") : std::nullopt;
        for (Row row = 0; row < part_.rowCount; ++row) {
            if (suspect && suspect->get(row).integer() != 0)
                continue;
            std::optional<std::map<std::string, std::string>> fewest;
            for (const Row original : candidatesFor(row)) {
                auto found = differences(original, row);
                if (!fewest || found.size() < fewest->size())
                    fewest = std::move(found);
            }
            if (fewest)
                faults.merge(*fewest);
            else if (claimsAnything(row) && !isAboutAnotherDevice(row))
                faults.emplace("(row)", fmt::format("row {} is not in the whole recording", row));
        }
        return faults;
    }

private:
    static bool isKey(const Column& column)
    {
        return column.role == ColumnRole::Key || column.role == ColumnRole::DeviceKey;
    }

    // A row about another device, such as a host in place of its disks, is no rival of any.
    [[nodiscard]] bool isAboutAnotherDevice(Row row) const
    {
        const auto key = std::ranges::find(part_.columns, ColumnRole::DeviceKey, &Column::role);
        const auto hasIt = [&](Row original) { return whole_.findColumn(key->name)->get(original) == key->get(row); };
        return part_.events && key != part_.columns.end() &&
               std::ranges::none_of(std::views::iota(Row{0}, static_cast<Row>(whole_.rowCount)), hasIt);
    }

    [[nodiscard]] bool claimsAnything(Row row) const
    {
        return std::ranges::any_of(part_.columns, [&](const Column& column) {
            return (part_.events ? column.unit == Unit::Duration : column.role == ColumnRole::Measure) &&
                   !column.isEstimate && column.get(row).real() != 0;
        });
    }

    // The rows that share an event with it, or in a summary its keys.
    [[nodiscard]] std::set<Row> candidatesFor(Row row) const
    {
        std::set<Row> rows;
        if (part_.events && !part_.events(row).empty()) {
            for (const EventIndex event : part_.events(row)) {
                for (auto [at, end] = rowsOfEvent_.equal_range(originals_[event]); at != end; ++at)
                    rows.insert(at->second);
            }
            return rows;
        }
        for (Row original = 0; original < whole_.rowCount; ++original) {
            bool isSame = true;
            for (std::size_t at = 0; at < part_.columns.size() && isSame; ++at)
                isSame = !isKey(part_.columns[at]) || agrees(at, original, row);
            if (isSame)
                rows.insert(original);
        }
        return rows;
    }

    [[nodiscard]] bool agrees(std::size_t at, Row original, Row row) const
    {
        const Column& column = part_.columns[at];
        const Value value = column.get(row);
        const Value right = whole_.columns[at].get(original);
        if (value.isNull() || value == right || column.isEstimate || whole_.columns[at].isEstimate)
            return true;
        if (slack_ == 0 || !value.isNumber() || !right.isNumber())
            return slack_ > 0 && right.isNull();  // Each of two recorders knows things that the other does not.
        const double apart = std::abs(value.real() - right.real());
        if (column.unit == Unit::Time || column.unit == Unit::Duration)
            return apart <= std::max(static_cast<double>(slack_), column.unit == Unit::Time ? 0 : right.real() / 100);
        return value.isReal() && apart <= right.real() / 100;
    }

    [[nodiscard]] std::map<std::string, std::string> differences(Row original, Row row) const
    {
        std::map<std::string, std::string> found;
        for (std::size_t at = 0; at < part_.columns.size(); ++at) {
            const Column& column = part_.columns[at];
            // These two count what the recording has and lacks, not what happened.
            if (column.name != "suspect" && column.name != "paired" && !agrees(at, original, row)) {
                found[column.name] =
                    fmt::format("row {} has \"{}\" for \"{}\"", row, display(column.get(row), column.unit),
                                display(whole_.columns[at].get(original), column.unit));
            }
        }
        return found;
    }

    const Table& whole_;
    const Table& part_;
    const std::vector<EventIndex>& originals_;
    TimeNs slack_;
    std::multimap<EventIndex, Row> rowsOfEvent_;
};

}  // namespace

Thinned withoutTypes(const Trace& trace, const std::vector<TypeId>& types)
{
    return copyTrace(trace, types, noCpu, std::nullopt);
}

Thinned withoutStretch(const Trace& trace, CpuId cpu, TimeRange stretch)
{
    return copyTrace(trace, {}, cpu, stretch);
}

std::vector<std::string> findDisagreements(const Document& whole, const Document& part,
                                           const std::vector<EventIndex>& originals, TimeNs slack)
{
    std::vector<std::string> faults;
    for (const TableSpec& spec : offers().tables) {
        // Findings tell of what is missing too. A stall's cause may become a shallower one, which has its own tests.
        if (!spec.listed || spec.name == "findings" || spec.name.starts_with("stall"))
            continue;
        for (const auto& [column, fault] :
             TableCheck(*whole.table(spec.name), *part.table(spec.name), originals, slack).run())
            faults.push_back(fmt::format("{}.{}: {}", spec.name, column, fault));
    }
    return faults;
}

}  // namespace tracelane::test
