#include "core/view/indexed_lane.h"

#include "core/trace/cached.h"

namespace tracelane {
namespace {

// They are stored and filled where they are, since each already has its items.
struct Summaries {
    void serialize(auto& archive)
    {
        for (SeriesIndex& index : series)
            archive(index);
        if (heat)
            archive(*heat);
    }

    std::vector<SeriesIndex>& series;
    std::optional<HeatIndex>& heat;
};

}  // namespace

IndexedLane::IndexedLane(Lane described, ResultCache* cache, std::string cacheName)
    : lane_(std::move(described)), cache_(cache), cacheName_(std::move(cacheName))
{
    constexpr std::size_t samples = 512;
    if (lane_.series.empty())
        lane_.series.emplace_back();
    for (std::size_t at = 0; lane_.kind == LaneKind::Spans && at < items().size(); at += items().size() / samples + 1)
        usualSlotCount_ = std::max(usualSlotCount_, items()[at].slot + 1);
}

void IndexedLane::summarise(const Job& job) const
{
    summarising_.run(job, [&] {
        series_.clear();
        for (const Series& each : lane_.series)
            series_.emplace_back(lane_, each.items);
        if (lane_.kind == LaneKind::HeatMap)
            heat_.emplace(items());
        const auto make = [&] {
            for (SeriesIndex& index : series_)
                index.summarise(lane_.kind, job);
            if (heat_)
                heat_->summarise(series_.front(), job);
        };
        Summaries summaries{series_, heat_};
        cached(cache_, cacheName_, job, make, summaries);
        // Some lanes list their items when first read, which a paint must not wait for.
        if (items().size() > 0)
            static_cast<void>(items()[0]);
        isSummarised_ = true;
    });
}

const SeriesIndex& IndexedLane::series(std::size_t which) const
{
    summarise();
    return series_[which];
}

const HeatIndex& IndexedLane::heat() const
{
    summarise();
    return heat_.value();
}

bool IndexedLane::isFilterable() const
{
    return lane_.table && lane_.kind != LaneKind::Counter && lane_.kind != LaneKind::Chart;
}

bool IndexedLane::showsEvents() const
{
    return lane_.kind == LaneKind::Instants && lane_.table && lane_.table->eventsOf;
}

std::string IndexedLane::label(const LaneItem& item) const
{
    if (lane_.label)
        return lane_.label(item);
    return item.category < lane_.categories.size() ? lane_.categories[item.category].label : std::string();
}

std::optional<LaneItem> IndexedLane::find(Row row) const
{
    const std::optional<std::size_t> at = positionOf(row);
    return at ? std::optional(items()[*at]) : std::nullopt;
}

std::optional<std::size_t> IndexedLane::positionOf(Row row) const
{
    constexpr std::size_t mostTies = 4096;  // A coarse clock can give any number of items one time.
    if (!lane_.table || !lane_.table->span || row >= lane_.table->rowCount)
        return std::nullopt;
    const TimeRange span = lane_.table->span(row);
    for (const TimeNs time : {span.start, span.end}) {
        const std::size_t first = items().firstAtOrAfter(time, 0, items().size());
        for (std::size_t at = first; at < std::min(items().size(), first + mostTies); ++at) {
            const LaneItem item = items()[at];
            if (item.start != time)
                break;
            if (item.row == row)
                return at;
        }
    }
    return std::nullopt;
}

std::optional<LaneItem> IndexedLane::heldAt(TimeNs time, std::size_t which) const
{
    const std::size_t after = series(which).firstAtOrAfter(time + 1);
    if (after == 0)
        return std::nullopt;
    const LaneItem item = series(which).items()[after - 1];
    const bool hasEnded = lane_.kind == LaneKind::Chart && item.end > item.start && item.end < time;
    return hasEnded ? std::nullopt : std::optional(item);
}

Lane keepRows(Lane lane, const RowSet& rows, const Job& job)
{
    for (Series& series : lane.series) {
        auto kept = std::make_shared<BigVector<std::uint32_t>>();
        kept->reserve(series.items.size());
        std::uint32_t position = 0;
        forEachItem(series.items, 0, series.items.size(), job, [&](const LaneItem& item) {
            if (item.row != noRow && rows.contains(item.row))
                kept->push_back(position);
            ++position;
        });
        series.items = LaneItems(kept->size(), [kept, all = series.items](std::size_t at) { return all[(*kept)[at]]; });
    }
    return lane;
}

}  // namespace tracelane
