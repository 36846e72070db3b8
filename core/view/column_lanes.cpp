#include "core/view/column_lanes.h"

#include "core/view/display.h"
#include "core/view/indexed_lane.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tracelane {
namespace {

// Judged from an even sample of each type of row, so that a field of a rare type is not missed.
std::map<Value, std::uint64_t> estimateValueCounts(const Table& table, const Column& column, const Job& job)
{
    constexpr std::uint64_t samplesPerType = 20'000;
    std::vector<std::uint64_t> toSkip(table.rowTypes.size() + 1);
    std::map<Value, std::uint64_t> counts;
    for (Row row = 0; row < table.rowCount; ++row) {
        const std::size_t type = table.typeOfRow.empty() ? 0 : table.typeOfRow[row];
        if (toSkip[type] > 0) {
            --toSkip[type];
            continue;
        }
        job.checkStop();
        const std::size_t alike = table.typeOfRow.empty() ? table.rowCount : table.rowTypes[type].rowCount;
        const std::uint64_t stride = (alike / samplesPerType) | 1U;
        toSkip[type] = stride - 1;
        if (Value value = column.get(row); !value.isNull())
            counts[std::move(value)] += stride;
    }
    return counts;
}

bool namesThings(const Column& column)
{
    return column.symbols || column.unit == Unit::Text || column.unit == Unit::Hex || column.unit == Unit::Time ||
           column.unit == Unit::Device || column.unit == Unit::KernelDevice;
}

struct ValuedRows {
    BigVector<Row> rows;  // By start.
    BigVector<std::uint8_t> slots;
    bool areNumbers = true;
    bool takeTime = false;
};

ValuedRows rowsWithValues(const Table& table, const Column& column, const Job& job)
{
    ValuedRows found;
    for (Row row = 0; row < table.rowCount; ++row) {
        checkStopAt(job, row);
        const Value value = column.get(row);
        if (value.isNull() || !std::isfinite(value.real()))
            continue;
        found.rows.push_back(row);
        found.areNumbers &= value.isNumber();
    }
    if (!table.sortedByStart)
        std::ranges::stable_sort(found.rows, {}, [&](Row row) { return table.span(row).start; });
    SlotPacker packer;
    found.slots.reserve(found.rows.size());
    for (const Row row : found.rows) {
        checkStopAt(job, found.slots.size());
        const TimeRange span = table.span(row);
        found.slots.push_back(static_cast<std::uint8_t>(packer.place(span)));
        found.takeTime |= span.duration() > 0;
    }
    return found;
}

}  // namespace

ValueColors::ValueColors(const Table& table, Column column, const Job& job) : column_(std::move(column))
{
    const std::map<Value, std::uint64_t> counts = estimateValueCounts(table, column_, job);
    std::vector<std::pair<Value, std::uint64_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, [](const auto& left, const auto& right) { return left.second > right.second; });
    ranked.resize(std::min<std::size_t>(ranked.size(), plainInkCount));
    std::map<Value, std::uint16_t> colors;
    for (const auto& entry : ranked)
        colors.emplace(entry.first, static_cast<std::uint16_t>(colors.size()));
    for (const auto& [value, color] : colors) {
        values_.push_back(value);
        categories_.push_back({display(value, column_.unit, column_.symbols.get()), color});
    }
    categories_.push_back({"other", palette::neutral});
}

Lane ValueColors::recolor(Lane lane, const Job& job) const
{
    const LaneItems all = lane.series.front().items;
    auto chosen = std::make_shared<BigVector<std::uint8_t>>();
    chosen->reserve(all.size());
    forEachItem(all, 0, all.size(), job, [&](const LaneItem& item) {
        const Value value = column_.get(item.row);
        const auto found = std::lower_bound(values_.begin(), values_.end(), value);
        const bool isListed = found != values_.end() && *found == value;
        chosen->push_back(static_cast<std::uint8_t>((isListed ? found : values_.end()) - values_.begin()));
    });
    lane.series.front().items = LaneItems(all.size(), [all, chosen](std::size_t at) {
        LaneItem item = all[at];
        item.category = (*chosen)[at];
        return item;
    });
    lane.categories = categories_;
    return lane;
}

Lane makeColumnLane(const TablePtr& table, const Column& column, const Job& job)
{
    const auto found = std::make_shared<const ValuedRows>(rowsWithValues(*table, column, job));
    const bool asDots = found->areNumbers && !namesThings(column);
    const auto get = [table, found, value = column.get, asDots](std::size_t at) {
        const Row row = found->rows[at];
        const TimeRange span = table->span(row);
        if (!asDots)
            return LaneItem{.start = span.start, .end = span.end, .row = row, .slot = found->slots[at]};
        const std::uint16_t category = table->operation ? table->operation(row).category : std::uint16_t{0};
        return LaneItem{span.start, span.start, value(row).real(), row, 0, category};
    };
    Lane lane{.title = column.title.empty() ? column.name : column.title,
              .help = column.name + " of each " + table->rowNoun + " in " + table->title,
              .kind = asDots            ? LaneKind::Scatter
                      : found->takeTime ? LaneKind::Spans
                                        : LaneKind::Instants,
              .unit = column.unit,
              .logAxis = column.unit == Unit::Duration,
              .series = {{.items = LaneItems(found->rows.size(), get)}},
              .categories = table->categories,
              .table = table,
              .label = [column](const LaneItem& item) {
                  return display(column.get(item.row), column.unit, column.symbols.get());
              }};
    return asDots ? lane : ValueColors(*table, column, job).recolor(std::move(lane), job);
}

}  // namespace tracelane
