#include "core/query/arrange.h"

#include "core/query/sort_keys.h"
#include "core/query/statistics.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numeric>

namespace tracelane {
namespace {

struct RowGroup {
    Row first = 0;  // Its position among the sorted keys.
    Row count = 0;
    Row example = 0;
};

// Holds every 64-bit integer exactly, and so sums of them as far as they fit one. NaN stands for null.
using Measurement = long double;

struct GroupStatistic {
    std::string_view suffix;
    std::uint64_t perMillion = 0;
};

constexpr std::array<GroupStatistic, 6> groupStatistics{
    {{"sum"}, {"mean"}, {"p50", 500'000}, {"p90", 900'000}, {"p99", 990'000}, {"max", 1'000'000}}};

using GroupMeasurements = std::array<Measurement, groupStatistics.size()>;

std::vector<RowGroup> largestGroupsFirst(const BigVector<SortKey>& keys)
{
    std::vector<RowGroup> groups;
    for (std::size_t at = 0; at < keys.size(); ++at) {
        if (at == 0 || !keys[at].sameValue(keys[at - 1]))
            groups.push_back({.first = static_cast<Row>(at), .example = keys[at].row});
        ++groups.back().count;
    }
    std::ranges::stable_sort(groups, std::greater(), &RowGroup::count);
    return groups;
}

Measurement measurementOf(const ValueView& value)
{
    if (value.isUnsigned())
        return static_cast<Measurement>(static_cast<std::uint64_t>(value.integer()));
    return value.isSigned() ? static_cast<Measurement>(value.integer()) : value.isReal() ? value.real() : NAN;
}

Value valueOfMeasurement(Measurement number, bool isReal)
{
    if (std::isnan(number))
        return {};
    if (isReal || number < -0x1p63L || number >= 0x1p64L)
        return static_cast<double>(number);
    return number < 0 ? Value(static_cast<std::int64_t>(number)) : Value(static_cast<std::uint64_t>(number));
}

GroupMeasurements measureGroup(std::span<Measurement> values)
{
    GroupMeasurements result;
    result.fill(NAN);
    const auto known = std::ranges::remove_if(values, [](Measurement value) { return std::isnan(value); }).begin();
    values = {values.begin(), known};
    if (values.empty())
        return result;

    result[0] = std::accumulate(values.begin(), values.end(), Measurement{0});
    result[1] = result[0] / static_cast<Measurement>(values.size());
    auto from = values.begin();
    for (std::size_t index = 2; index < result.size(); ++index) {
        const std::size_t rank = nearestRank(values.size(), groupStatistics[index].perMillion);
        const auto at = values.begin() + static_cast<std::ptrdiff_t>(rank);
        std::nth_element(from, at, values.end());
        result[index] = *at;
        from = at;
    }
    return result;
}

void addMeasureColumns(Table& table, const Column& measure, const BigVector<SortKey>& keys,
                       const std::vector<RowGroup>& groups, const Job& job)
{
    BigVector<Measurement> values(keys.size());
    std::atomic<bool> hasReals = false;
    constexpr std::size_t rowsEach = 65'536;
    parallelFor((keys.size() + rowsEach - 1) / rowsEach, job, [&](std::size_t task) {
        const std::size_t first = task * rowsEach;
        std::vector<Row> rows(std::min(rowsEach, keys.size() - first));
        std::ranges::transform(std::span(keys).subspan(first, rows.size()), rows.begin(), &SortKey::row);
        measure.get.forEach(rows, [&](std::size_t at, const ValueView& value) {
            values[first + at] = measurementOf(value);
            if (value.isReal() && !hasReals)
                hasReals = true;
        });
    });
    const auto results = std::make_shared<std::vector<GroupMeasurements>>(groups.size());
    parallelFor(groups.size(), job, [&](std::size_t group) {
        (*results)[group] = measureGroup(std::span(values).subspan(groups[group].first, groups[group].count));
    });

    for (std::size_t index = 0; index < groupStatistics.size(); ++index) {
        const auto [suffix, perMillion] = groupStatistics[index];
        const bool isReal = hasReals || suffix == "mean";
        Column& column = table.columns.emplace_back(Column{
            .name = measure.name + "_" + std::string(suffix),
            .title = measure.title + " " + std::string(suffix),
            .unit = measure.unit,
            .get = [results, index, isReal](Row row) { return valueOfMeasurement((*results)[row][index], isReal); },
            .role = ColumnRole::Measure});
        if (suffix.starts_with('p')) {
            column.percentile = static_cast<double>(perMillion) / 1e6;
            column.samplesColumn = "count";
        }
    }
}

}  // namespace

BigVector<Row> sortRows(const Column& column, const RowSet& rows, bool descending, const Job& job)
{
    const BigVector<SortKey> keys = sortedKeys(column, rows, descending, job);
    BigVector<Row> order(keys.size());
    std::ranges::transform(keys, order.begin(), &SortKey::row);
    return order;
}

Table groupRows(const Table& table, const RowSet& rows, const Column& key, std::span<const Column> measures,
                const Job& job)
{
    const BigVector<SortKey> keys = sortedKeys(key, rows, false, job);
    const auto groups = std::make_shared<const std::vector<RowGroup>>(largestGroupsFirst(keys));

    Table grouped{.name = table.name + "-by-" + key.name,
                  .title = table.title + " by " + key.title,
                  .rowNoun = "group",
                  .rowCount = groups->size()};
    grouped.columns = {
        {.name = key.name,
         .title = key.title,
         .unit = key.unit,
         .get = [groups, get = key.get](Row row) { return get((*groups)[row].example); },
         .help = key.help,
         .role = ColumnRole::Key,
         .symbols = key.symbols},
        {.name = "count",
         .title = "Count",
         .unit = Unit::Count,
         .get = [groups](Row row) { return Value((*groups)[row].count); },
         .role = ColumnRole::Measure},
    };
    for (const Column& measure : measures)
        addMeasureColumns(grouped, measure, keys, *groups, job);
    return grouped;
}

}  // namespace tracelane
