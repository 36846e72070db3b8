#include "ui/timeline/painters/lane_strips.h"

#include <QPainter>
#include <ranges>

namespace tracelane::ui {
namespace {

void fitImage(QImage& image, QSize size, double pixelRatio)
{
    const QSize pixels(qCeil(size.width() * pixelRatio), qCeil(size.height() * pixelRatio));
    if (image.size() != pixels)
        image = QImage(pixels, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
}

}  // namespace

void LaneStrips::prepare(const std::vector<LaneRow>& rows, double pixelRatio)
{
    std::vector<const LaneNode*> nodes;
    std::ranges::transform(rows, std::back_inserter(nodes), &LaneRow::node);
    std::erase_if(strips_, [&](const auto& entry) { return std::ranges::find(nodes, entry.first) == nodes.end(); });
    if (rows.empty())
        return;
    for (const LaneRow& row : rows) {
        if (row.isCollapsed)
            std::ranges::copy(row.node->activityLanes(), std::back_inserter(nodes));
    }
    store_.request(nodes);
    prepareActivities(rows, pixelRatio);

    const TimeScale scale = context_.scale();
    const Trace& trace = context_.session().presentation()->document->trace();
    StripBackdrop backdrop{.fullDensity = fullDensityOf(trace, scale)};
    for (const TimeNs time : context_.ticks().times)
        backdrop.gridLines.push_back(static_cast<int>(std::floor(scale.toNearPixel(time))));
    const bool gridMoved = std::exchange(gridLines_, backdrop.gridLines) != backdrop.gridLines;

    std::vector<Stale> stale;
    for (const LaneRow& row : rows) {
        const LaneLayers layers = store_.layers(*row.node);
        if (!layers.bright) {
            strips_.erase(row.node);
            continue;
        }
        Strip& strip = strips_[row.node];
        std::vector<bool> shownSeries = model_.shownSeries(layers.bright->lane());
        const bool isSame = strip.frame && strip.frame->layers == layers && strip.frame->scale == scale &&
                            strip.frame->height == row.height && strip.shownSeries == shownSeries;
        if (isSame && !gridMoved && strip.image.devicePixelRatio() == pixelRatio)
            continue;
        fitImage(strip.image, {scale.width(), row.height}, pixelRatio);
        strip.shownSeries = std::move(shownSeries);
        if (std::ranges::count(stale, &strip, &Stale::strip) == 0)
            stale.push_back({&strip, layers, row.height});
    }
    if (!stale.empty())
        paint(stale, backdrop);
}

void LaneStrips::prepareActivities(const std::vector<LaneRow>& rows, double pixelRatio)
{
    std::map<const LaneNode*, Activity> earlier = std::exchange(activities_, {});
    std::vector<std::pair<Activity*, int>> stale;
    for (const LaneRow& row : rows) {
        std::vector<IndexedLanePtr> lanes;
        for (const LaneNode* node : row.isCollapsed ? row.node->activityLanes() : std::vector<const LaneNode*>())
            lanes.push_back(store_.layers(*node).bright);
        if (lanes.empty() || std::ranges::count(lanes, nullptr) > 0)
            continue;
        Activity& activity = activities_[row.node] = std::move(earlier[row.node]);
        if (activity.lanes == lanes && activity.scale == context_.scale() &&
            activity.image.devicePixelRatio() == pixelRatio)
            continue;
        activity.lanes = std::move(lanes);
        activity.scale = context_.scale();
        fitImage(activity.image, {activity.scale.width(), row.height}, pixelRatio);
        stale.emplace_back(&activity, row.height);
    }
    if (stale.empty())
        return;
    parallelFor(stale.size(), {.isOnScreen = true}, [&](std::size_t at) {
        const auto [activity, height] = stale[at];
        paintGroupActivity(activity->image, activity->lanes, activity->scale, height, context_.style());
    });
}

// Qt Charts and text are for the UI thread alone. All cores share the rest.
void LaneStrips::paint(std::vector<Stale>& stale, const StripBackdrop& backdrop)
{
    const TimeScale scale = context_.scale();
    const Trace& trace = context_.session().presentation()->document->trace();
    const TimelineStyle& style = context_.style();
    const auto isChart = [](const Stale& one) { return one.layers.bright->lane().kind == LaneKind::Chart; };
    const auto makeFrame = [&](const Stale& one) {
        one.strip->frame.emplace(one.layers, scale, one.height, trace, one.strip->shownSeries, style);
    };
    std::ranges::for_each(stale | std::views::filter(isChart), makeFrame);
    std::ranges::stable_sort(stale, std::greater(), &Stale::height);  // The slowest first.
    parallelFor(stale.size(), {.isOnScreen = true}, [&](std::size_t at) {
        Stale& one = stale[at];
        if (isChart(one))
            one.strip->frame->readChart();
        else
            makeFrame(one);
        one.wideSpans = paintStripShapes(one.strip->image, *one.strip->frame, backdrop, style);
    });
    for (const Stale& one : stale) {
        if (isChart(one) && !one.strip->frame->isCrowded)
            paintLines(*one.strip);
        paintStripWords(one.strip->image, *one.strip->frame, one.wideSpans, style);
    }
}

void LaneStrips::paintLines(Strip& strip)
{
    const LaneFrame& frame = *strip.frame;
    std::vector<LaneChart::Line> lines;
    for (std::size_t series = 0; series < frame.columns.size(); ++series) {
        if (!frame.columns[series].empty())
            lines.push_back({frame.legend[series].color.rgb(), frame.columns[series]});
    }
    if (!chart_)
        chart_ = std::make_unique<LaneChart>();
    QPainter painter(&strip.image);
    chart_->paint(painter, frame.plot, frame.axis, lines);
}

const LaneStrips::Strip* LaneStrips::find(const LaneNode* node) const
{
    const auto found = strips_.find(node);
    return found == strips_.end() ? nullptr : &found->second;
}

const QImage* LaneStrips::activityOf(const LaneNode* closedGroup) const
{
    const auto found = activities_.find(closedGroup);
    return found == activities_.end() ? nullptr : &found->second.image;
}

}  // namespace tracelane::ui
