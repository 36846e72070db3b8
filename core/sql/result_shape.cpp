#include "core/sql/result_shape.h"

#include "core/view/column_lanes.h"

#include <algorithm>
#include <map>
#include <utility>

namespace tracelane {
namespace {

using ColumnTest = std::function<bool(const Column&)>;

// Among the columns that pass and have a value: the first of the preferred names, else the first. Else nulls alone.
Column pickColumn(const Table& table, std::initializer_list<std::string_view> preferred, const ColumnTest& passes)
{
    const auto suits = [&](const Column& column) {
        for (Row row = 0; passes(column) && row < table.rowCount; ++row) {
            if (!column.get(row).isNull())
                return true;
        }
        return false;
    };
    for (const std::string_view name : preferred) {
        if (const Column* column = table.declaredColumn(name); column && suits(*column))
            return *column;
    }
    const auto found = std::ranges::find_if(table.columns, suits);
    return found == table.columns.end() ? Column() : *found;
}

ColumnTest hasUnit(Unit unit)
{
    return [unit](const Column& column) { return column.unit == unit; };
}

Column namingColumn(const Table& table)
{
    return pickColumn(table, {"name", "label", "cause", "state", "event", "comm"}, hasUnit(Unit::Text));
}

// A query can compute any number.
std::optional<std::int64_t> plausibleAmount(const Value& cell)
{
    if (!cell.isNumber() || !(cell.real() >= 0 && cell.real() < static_cast<double>(latestTime)))
        return std::nullopt;
    return cell.isReal() ? static_cast<std::int64_t>(cell.real()) : cell.integer();
}

void placeRows(Table& table, const Job& job)
{
    const Column start = pickColumn(table, {"start_ns", "ts", "ts_ns", "send_ns", "issue_ns"}, hasUnit(Unit::Time));
    const auto isNamed = [&](std::initializer_list<std::string_view> names) {
        return pickColumn(table, names, [&](const Column& column) {
            return column.name != start.name && std::ranges::count(names, column.name) > 0;
        });
    };
    const auto placeOf = [start = start.get, end = isNamed({"end_ns", "complete_ns"}).get,
                          length =
                              isNamed({"dur", "duration_ns", "latency_ns"}).get](Row row) -> std::optional<TimeRange> {
        const auto to = plausibleAmount(end(row));
        const auto from = plausibleAmount(start(row));
        if (!from)
            return to ? std::optional(TimeRange{*to, *to}) : std::nullopt;
        return TimeRange{*from,
                         std::clamp(to.value_or(*from + plausibleAmount(length(row)).value_or(0)), *from, latestTime)};
    };
    bool isSorted = true;
    TimeNs previous = 0;
    for (Row row = 0; row < table.rowCount; ++row) {
        checkStopAt(job, row);
        const std::optional<TimeRange> place = placeOf(row);
        if (!place)
            return;
        isSorted &= std::exchange(previous, place->start) <= place->start;
    }
    if (table.rowCount > 0) {
        table.span = [placeOf](Row row) { return placeOf(row).value_or(TimeRange{}); };
        table.sortedByStart = isSorted;
    }
}

void describeAsOperations(Table& table, const Job& job)
{
    const Column latency = pickColumn(table, {"latency_ns", "duration_ns", "dur"}, hasUnit(Unit::Duration));
    const Column size = pickColumn(table, {"size_bytes"}, hasUnit(Unit::Size));
    if (latency.name.empty() && size.name.empty())
        return;

    // The first few names get a series each.
    constexpr std::size_t mostNames = 6;
    const ColumnReader name = namingColumn(table).get;
    std::map<Value, std::uint16_t> categories;
    for (Row row = 0; row < table.rowCount && categories.size() < mostNames; ++row) {
        checkStopAt(job, row);
        const auto next = static_cast<std::uint16_t>(categories.size());
        if (const Value cell = name(row); cell.isText() && categories.emplace(cell, next).second)
            table.categories.push_back({std::string(cell.text()), next});
    }
    table.categories.push_back(categories.empty() ? Category{"rows", palette::other}
                                                  : Category{"other", palette::neutral});
    table.operation = [latency = latency.get, size = size.get, name, categories](Row row) {
        const auto found = categories.find(name(row));
        return Operation{.latency = plausibleAmount(latency(row)),
                         .bytes = plausibleAmount(size(row)),
                         .category =
                             found == categories.end() ? static_cast<std::uint16_t>(categories.size()) : found->second};
    };
}

}  // namespace

Table withPlacesAndOperations(Table result, const Job& job)
{
    placeRows(result, job);
    describeAsOperations(result, job);
    return result;
}

Lane makeResultLane(const TablePtr& result, const std::string& title, const Job& job)
{
    bool takesTime = false;
    for (Row row = 0; row < result->rowCount && !takesTime; ++row)
        takesTime = result->span(row).duration() > 0;

    // Beside a time, a lone number is what is to be shown, whatever its unit.
    const bool isPair = result->columns.size() == 2;
    Column shown = pickColumn(*result, {"value"}, [&](const Column& column) {
        return !takesTime && column.unit != Unit::Text && column.unit != Unit::Time &&
               (isPair || column.name == "value");
    });
    if (shown.name.empty()) {
        shown = {.name = "row", .unit = Unit::Text, .get = [name = namingColumn(*result).get, title](Row row) {
                     Value cell = name(row);
                     return cell.isNull() ? Value(std::string_view(title)) : cell;
                 }};
    }
    Lane lane = makeColumnLane(result, shown, job);
    if (result->operation) {
        // A row has one colour in the lane, the table and the plots.
        const LaneItems items = lane.series.front().items;
        lane.categories = result->categories;
        lane.series.front().items = LaneItems(items.size(), [items, result](std::size_t at) {
            LaneItem item = items[at];
            item.category = result->operation(item.row).category;
            return item;
        });
    }
    lane.title = title;
    lane.help = "The rows of a query";
    return lane;
}

}  // namespace tracelane
