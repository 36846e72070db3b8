#include "core/query/plots.h"

#include "core/query/row_chunks.h"

#include "core/query/load_stretches.h"
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace tracelane {
namespace {

using PlotPoints = std::vector<std::pair<double, double>>;

// x is what rowsInPlotRange compares. Only the plots of latency by something have a y.
struct PlotSample {
    double x = 0;
    double y = 0;

    bool operator<(const PlotSample& other) const { return x < other.x; }
};

std::optional<PlotSample> plotSample(const Operation& operation, PlotKind kind)
{
    if (kind == PlotKind::Sizes) {
        const std::uint64_t bytes = operation.bytes.value_or(0);
        return bytes == 0 ? std::nullopt : std::optional(PlotSample{static_cast<double>(std::bit_floor(bytes))});
    }
    if (!operation.latency)
        return std::nullopt;
    const auto latency = static_cast<double>(std::max<TimeNs>(*operation.latency, 1));  // A log axis has no 0.
    if (kind == PlotKind::LatencyBySize) {
        const auto bytes = static_cast<double>(operation.bytes.value_or(0));
        return bytes == 0 ? std::nullopt : std::optional(PlotSample{bytes, latency});
    }
    if (kind != PlotKind::LatencyByDepth)
        return PlotSample{latency};
    return operation.depth ? std::optional(PlotSample{static_cast<double>(*operation.depth), latency}) : std::nullopt;
}

// Bins at the same edges in every series and recording, so that histograms can be laid over each other.
std::vector<double> plotBinEdges(PlotKind kind)
{
    std::vector<double> edges;
    for (int step = 0; edges.empty() || edges.back() < 0x1p64; ++step)
        edges.push_back(kind == PlotKind::Sizes ? std::ldexp(1.0, step) : std::round(std::pow(10.0, step / 10.0)));
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

PlotPoints histogramPoints(const std::vector<PlotSample>& samples, PlotKind kind)
{
    const std::vector<double> edges = plotBinEdges(kind);
    std::vector<double> counts(edges.size());
    for (const PlotSample& sample : samples)
        ++counts[static_cast<std::size_t>(std::ranges::upper_bound(edges, sample.x) - edges.begin()) - 1];

    const double largest = std::max_element(samples.begin(), samples.end())->x;
    PlotPoints points;
    for (std::size_t bin = 0; edges[bin] <= largest; ++bin) {
        if (counts[bin] > 0 || !points.empty())
            points.emplace_back(edges[bin], counts[bin]);
    }
    if (kind == PlotKind::LatencyHistogram)
        points.emplace_back(*std::ranges::upper_bound(edges, largest), 0);
    return points;
}

// Steps of at most a hundredth of all, and ever finer toward the slowest.
PlotPoints tailPoints(std::vector<PlotSample>& samples)
{
    std::sort(samples.begin(), samples.end());
    PlotPoints points;
    for (std::size_t left = samples.size(); left > 0; left -= std::min(left / 16, samples.size() / 100) + 1) {
        const PlotSample& sample = samples[samples.size() - left];
        const auto asSlow = samples.end() - std::lower_bound(samples.begin(), samples.end(), sample);
        if (points.empty() || points.back().first != sample.x)
            points.emplace_back(sample.x, static_cast<double>(asSlow) / static_cast<double>(samples.size()));
    }
    return points;
}

// Evenly spaced ranks of each x's latencies, the first and last among them. Neighbours share past 256 depths, and
// sizes within a quarter of a doubling.
PlotPoints thinnedPoints(const std::vector<PlotSample>& samples, PlotKind kind)
{
    constexpr std::size_t budget = 512;
    const double bandWidth = std::max(1.0, std::ceil(std::max_element(samples.begin(), samples.end())->x * 2 / budget));
    std::map<double, std::vector<PlotSample>> bands;
    for (const PlotSample& sample : samples)
        bands[std::floor(kind == PlotKind::LatencyBySize ? 4 * std::log2(sample.x) : sample.x / bandWidth)].push_back(
            sample);

    PlotPoints points;
    for (auto& [band, members] : bands) {
        std::ranges::sort(members, {}, &PlotSample::y);
        const std::size_t kept = std::min(members.size(), std::max<std::size_t>(2, budget / bands.size()));
        for (std::size_t index = 0; index < kept; ++index) {
            const PlotSample& sample = members[index * (members.size() - 1) / std::max<std::size_t>(kept - 1, 1)];
            points.emplace_back(sample.x, sample.y);
        }
    }
    return points;
}

std::vector<PlotSeries> loadSeries(const Table& table, const RowSet& rows, const Job& job)
{
    constexpr std::size_t mostPoints = 1000;  // A recording of many short bursts has a stretch for each.
    const std::vector<LoadStretch> stretches = loadStretches(table, rows, job);
    std::vector<PlotSeries> series(table.categories.size());
    for (std::size_t at = 0; at < stretches.size(); at += stretches.size() / mostPoints + 1) {
        const LoadStretch& stretch = stretches[at];
        PlotSeries& own = series[stretch.category];
        own.category = table.categories[stretch.category];
        own.samples += stretch.count;
        own.points.emplace_back(stretch.meanDepth, stretch.perSecond());
    }
    std::erase_if(series, [](const PlotSeries& one) { return one.samples == 0; });
    return series;
}

// The operations of the stretches whose mean depth lies in [from, to].
std::function<bool(Row)> ranAtDepth(const Table& table, const RowSet& rows, double from, double to, const Job& job)
{
    return [&table, from, to, stretches = loadStretches(table, rows, job)](Row row) {
        const std::optional<TimeRange> flight = flightOf(table, row);
        if (!flight)
            return false;
        const auto own = std::ranges::partition_point(
            stretches, [&](const LoadStretch& stretch) { return stretch.range.end <= flight->start; });
        return own != stretches.end() && own->range.start <= flight->start && from <= own->meanDepth &&
               own->meanDepth <= to;
    };
}

}  // namespace

std::vector<PlotSeries> plotOperations(const Table& table, const RowSet& rows, PlotKind kind, const Job& job)
{
    if (!table.operation)
        return {};
    if (kind == PlotKind::IopsByDepth)
        return loadSeries(table, rows, job);

    std::vector<std::vector<PlotSample>> samples(table.categories.size());
    const RowChunks chunks(rows);
    parallelInOrder(chunks.size(), job, [&](std::size_t chunk) {
        std::vector<std::vector<PlotSample>> some(samples.size());
        chunks.forEach(chunk, [&](Row row) {
            const Operation operation = table.operation(row);
            if (const auto sample = plotSample(operation, kind); sample && operation.category < some.size())
                some[operation.category].push_back(*sample);
        });
        return [&samples, found = std::move(some)] {
            for (std::size_t category = 0; category < found.size(); ++category)
                samples[category].insert(samples[category].end(), found[category].begin(), found[category].end());
        };
    });

    std::vector<PlotSeries> series(samples.size());
    parallelFor(series.size(), job, [&](std::size_t category) {
        std::vector<PlotSample>& own = samples[category];
        if (own.empty())
            return;
        series[category] = {table.categories[category], own.size(),
                            kind == PlotKind::LatencyTail ? tailPoints(own)
                            : kind == PlotKind::LatencyByDepth || kind == PlotKind::LatencyBySize
                                ? thinnedPoints(own, kind)
                                : histogramPoints(own, kind)};
    });
    std::erase_if(series, [](const PlotSeries& one) { return one.samples == 0; });
    return series;
}

RowSet rowsInPlotRange(const Table& table, const RowSet& rows, PlotKind kind, double from, double to, const Job& job)
{
    if (!table.operation)
        return {};

    std::function<bool(Row)> isInRange = [&](Row row) {
        const auto sample = plotSample(table.operation(row), kind);
        return sample && from <= sample->x && sample->x <= to;
    };
    if (kind == PlotKind::IopsByDepth)
        isInRange = ranAtDepth(table, rows, from, to, job);
    const RowChunks chunks(rows);
    MatchCollector found(rows);
    parallelFor(chunks.size(), job,
                [&](std::size_t chunk) { chunks.forEach(chunk, [&](Row row) { found.addIf(row, isInRange(row)); }); });
    return found.finish();
}

}  // namespace tracelane
