#include "core/document/report/figures.h"

#include "core/view/display.h"
#include "core/view/indexed_lane.h"
#include "core/view/time_scale.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr int figureBins = 250;
constexpr std::size_t curvesPerRun = 8;

using FigurePoints = std::vector<std::pair<double, double>>;

void fitAxis(FigureAxis& axis, const Totals& values)
{
    if (values.count == 0) {
        axis.min = axis.isLog ? 1 : 0;
        axis.max = 10;
    } else if (axis.isLog) {
        axis.min = std::pow(10, std::floor(std::log10(values.min) + 1e-9));
        axis.max = std::max(axis.min * 10, std::pow(10, std::ceil(std::log10(values.max) - 1e-9)));
    } else {
        axis.min = std::min(values.min, 0.0);
        axis.max = values.max > axis.min ? std::max(values.max, 0.0) * 1.05 : axis.min + 1;
    }
}

// On a logarithmic axis, a zero is drawn at the edge.
void fitAxes(Figure& figure)
{
    Totals xs;
    Totals ys;
    for (const Curve& curve : figure.curves) {
        for (const auto& [x, y] : curve.points) {
            if (x > 0 || !figure.x.isLog)
                xs.add(x);
            if (y > 0 || !figure.y.isLog)
                ys.add(y);
        }
    }
    fitAxis(figure.x, xs);
    fitAxis(figure.y, ys);
}

// Equal stretches of a run. The last takes the remainder too, as a rate over a sliver would be noise.
class TimeBins {
public:
    explicit TimeBins(TimeRange runExtent)
        : extent(runExtent), width(roundStep(std::max<TimeNs>(runExtent.duration() / figureBins, 1))),
          count(static_cast<std::size_t>(std::max<TimeNs>(runExtent.duration() / width, 1)))
    {
    }

    [[nodiscard]] std::size_t of(TimeNs time) const
    {
        return std::min(static_cast<std::size_t>((time - extent.start) / width), count - 1);
    }
    [[nodiscard]] TimeNs start(std::size_t bin) const
    {
        return bin == count ? extent.end + 1 : extent.start + static_cast<TimeNs>(bin) * width;
    }
    [[nodiscard]] double x(std::size_t bin) const
    {
        return static_cast<double>(std::min(start(bin), extent.end) - extent.start);
    }
    [[nodiscard]] std::string text() const { return displayDuration(static_cast<double>(width)); }

    [[nodiscard]] FigurePoints rate(const std::vector<double>& sums) const
    {
        FigurePoints points;
        for (std::size_t bin = 0; bin < count; ++bin) {
            const double perSecond = sums[bin] * 1e9 / static_cast<double>(start(bin + 1) - start(bin));
            points.insert(points.end(), {{x(bin), perSecond}, {x(bin + 1), perSecond}});
        }
        return points;
    }

    TimeRange extent;
    TimeNs width;
    std::size_t count;
};

FigurePoints ratePoints(const LaneItems& items, const TimeBins& bins, const Job& job)
{
    std::vector<double> sums(bins.count);
    forEachItem(items, 0, items.size(), job, [&](const LaneItem& item) {
        if (bins.extent.contains(item.start))
            sums[bins.of(item.start)] += item.value;
    });
    return bins.rate(sums);
}

// The highest value that holds at any time in each bin.
FigurePoints heldPoints(const LaneItems& items, const TimeBins& bins, const Job& job)
{
    std::vector<Totals> held(bins.count);
    const auto hold = [&](const LaneItem& item, TimeNs untilNext) {
        const TimeNs last = std::max(item.start, (item.end > item.start ? item.end : untilNext) - 1);
        if (!bins.extent.overlaps({item.start, last}))
            return;
        const std::size_t lastBin = bins.of(std::min(last, bins.extent.end));
        for (std::size_t bin = bins.of(std::max(item.start, bins.extent.start)); bin <= lastBin; ++bin)
            held[bin].add(item.value);
    };
    std::optional<LaneItem> previous;
    forEachItem(items, 0, items.size(), job, [&](const LaneItem& item) {
        if (previous)
            hold(*previous, item.start);
        previous = item;
    });
    if (previous)
        hold(*previous, bins.extent.end + 1);

    FigurePoints points;
    for (std::size_t bin = 0; bin < bins.count; ++bin) {
        if (held[bin].count > 0)
            points.insert(points.end(), {{bins.x(bin), held[bin].max}, {bins.x(bin + 1), held[bin].max}});
    }
    return points;
}

// For each category, the lowest and the highest value in each bin.
std::vector<Curve> scatterCurves(const Lane& lane, const TimeBins& bins, const Job& job)
{
    std::map<std::uint16_t, std::vector<Totals>> byCategory;
    const LaneItems& items = lane.series.front().items;
    forEachItem(items, 0, items.size(), job, [&](const LaneItem& item) {
        if (bins.extent.contains(item.start))
            byCategory.try_emplace(item.category, bins.count).first->second[bins.of(item.start)].add(item.value);
    });
    std::vector<Curve> curves;
    for (const auto& [index, totals] : byCategory) {
        const Category category = index < lane.categories.size() ? lane.categories[index] : Category{};
        Curve& curve = curves.emplace_back(Curve{category.label, category.color});
        for (std::size_t bin = 0; bin < bins.count; ++bin) {
            if (totals[bin].count > 0)
                curve.points.insert(curve.points.end(),
                                    {{bins.x(bin), totals[bin].min}, {bins.x(bin), totals[bin].max}});
        }
    }
    return curves;
}

Figure laneFigure(const Lane& lane, const TimeBins& bins, const Job& job)
{
    Figure figure{.id = lane.id,
                  .title = fmt::format("{}: {}", lane.group, lane.title),
                  .y = {lane.unit, lane.logAxis},
                  .isDots = lane.kind == LaneKind::Scatter || lane.kind == LaneKind::HeatMap};
    if (figure.isDots) {
        figure.note = fmt::format("lowest and highest in each {}", bins.text());
        figure.curves = scatterCurves(lane, bins, job);
        return figure;
    }
    const bool isRate = lane.kind == LaneKind::Rate;
    figure.note = fmt::format("{} in each {}", isRate ? "mean" : "highest", bins.text());
    for (const Series& series : lane.series) {
        if (series.hiddenByDefault)
            continue;
        FigurePoints points = isRate ? ratePoints(series.items, bins, job) : heldPoints(series.items, bins, job);
        if (!points.empty())
            figure.curves.push_back({.label = series.name, .color = series.color, .points = std::move(points)});
    }
    return figure;
}

Figure eventRateFigure(const Trace& trace, const TimeBins& bins)
{
    std::vector<double> counts(bins.count);
    for (std::size_t bin = 0; bin < bins.count; ++bin)
        counts[bin] = trace.firstAtOrAfter(bins.start(bin + 1)) - trace.firstAtOrAfter(bins.start(bin));
    return {.id = "events",
            .title = "Events",
            .note = fmt::format("mean in each {}", bins.text()),
            .y = {Unit::PerSecond},
            .curves = {{.points = bins.rate(counts)}}};
}

// Steps, in percent of the series' samples.
FigurePoints latencyPoints(const PlotSeries& series, PlotKind kind)
{
    const bool isTail = kind == PlotKind::LatencyTail;
    FigurePoints points;
    double previous = isTail ? 100 : 0;
    for (const auto& [x, y] : series.points) {
        const double share = isTail ? y * 100 : y * 100 / static_cast<double>(series.samples);
        if (!isTail)
            points.emplace_back(x, previous);
        points.emplace_back(x, share);
        previous = share;
    }
    if (!isTail && !points.empty())
        points.back().second = 0;
    return points;
}

}  // namespace

std::vector<double> FigureAxis::ticks() const
{
    std::vector<double> values;
    if (isLog) {
        const auto lowest = static_cast<int>(std::lround(std::log10(min)));
        const auto highest = static_cast<int>(std::lround(std::log10(max)));
        for (int power = lowest; power <= highest; power += (highest - lowest) / 7 + 1)
            values.push_back(std::pow(10, power));
        return values;
    }
    const double least = (max - min) / 6;
    const bool isBinary = unit == Unit::Size || unit == Unit::BytesPerSecond;
    const double base = isBinary ? std::pow(1024, std::floor(std::log2(least) / 10)) : 1;
    double step = base * std::pow(10, std::floor(std::log10(least / base)));
    step *= step >= least ? 1 : 2 * step >= least ? 2 : 5 * step >= least ? 5 : 10;
    if (unit == Unit::Count || unit == Unit::Duration)
        step = std::max(step, 1.0);
    for (int at = static_cast<int>(std::ceil(min / step)); at * step <= max; ++at)
        values.push_back(at * step);
    return values;
}

double FigureAxis::fraction(double value) const
{
    value = std::clamp(value, min, max);
    return isLog ? std::log(value / min) / std::log(max / min) : (value - min) / (max - min);
}

std::vector<Figure> timeFigures(const Run& run, const Job& job)
{
    const TimeBins bins(run.extent());
    std::vector<Figure> figures{eventRateFigure(run.document->trace(), bins)};
    for (const Lane& lane : run.document->lanes(job)) {
        const bool hasValues = lane.kind != LaneKind::Instants && lane.kind != LaneKind::Spans;
        if (hasValues && !lane.collapsedByDefault && !lane.series.empty())
            figures.push_back(laneFigure(lane, bins, job));
    }
    std::erase_if(figures, [](const Figure& figure) { return figure.curves.empty(); });
    for (Figure& figure : figures) {
        fitAxes(figure);
        figure.x = {Unit::Duration, false, 0, static_cast<double>(std::max<TimeNs>(bins.extent.duration(), 1))};
    }
    return figures;
}

std::vector<Figure> latencyFigures(std::span<const Run> runs, std::string_view table, const Job& job)
{
    std::vector<Figure> figures;
    for (const PlotKind kind : {PlotKind::LatencyTail, PlotKind::LatencyHistogram}) {
        const bool isTail = kind == PlotKind::LatencyTail;
        Figure figure{.id = fmt::format("{}/{}", table, isTail ? "tail" : "histogram"),
                      .note = isTail ? "share that took at least this long" : "share in each bin",
                      .x = {Unit::Duration, true},
                      .y = {Unit::Percent, isTail}};
        std::map<std::string, std::uint16_t> colors;  // A category has one colour in both runs.
        for (const Run& run : runs) {
            const Rows picked = run.rows(table, job);
            if (!picked.table->operation)
                return {};
            figure.title = fmt::format("{}: latency {}", picked.table->title, isTail ? "tail" : "histogram");
            std::vector<PlotSeries> all = plotOperations(*picked.table, picked.rows, kind, job);
            while (all.size() > curvesPerRun)
                all.erase(std::ranges::min_element(all, {}, &PlotSeries::samples));
            for (const PlotSeries& series : all) {
                const std::uint16_t color =
                    colors.try_emplace(series.category.label, series.category.color).first->second;
                const bool isBefore = runs.size() > 1 && &run == runs.data();
                figure.curves.push_back({series.category.label, color, isBefore, latencyPoints(series, kind)});
            }
        }
        fitAxes(figure);
        if (!figure.curves.empty())
            figures.push_back(std::move(figure));
    }
    return figures;
}

}  // namespace tracelane
