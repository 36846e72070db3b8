#include "ui/timeline/painters/lane_overlay.h"

#include "ui/session/plain_text.h"

#include <QPainter>
#include <QPainterPath>
#include <ranges>

namespace tracelane::ui {
namespace {

constexpr std::size_t mostArrows = 100;
constexpr std::size_t mostOutlines = 200;

// With a halo, so that it shows on any colour.
void outlineItem(QPainter& painter, const LaneFrame& frame, const LaneItem& item, const QColor& color, double weight,
                 const TimelineStyle& style)
{
    const QRectF rect =
        frame.itemRect(item).adjusted(-1, -1, 1, 1) & QRectF(-4, 0, frame.scale.width() + 8, frame.height);
    if (rect.isEmpty())
        return;
    for (const QPen& pen : {QPen(style.base, weight + 2), QPen(color, weight)}) {
        painter.setPen(pen);
        if (frame.hasValueAxis())
            painter.drawEllipse(rect.center(), 5, 5);
        else
            painter.drawRect(rect);
    }
}

// From a dot, with a halo so that it shows on any colour.
void drawArrow(QPainter& painter, QLineF line, bool isDashed, const QColor& color, const TimelineStyle& style)
{
    constexpr double head = 7;
    const double direction = line.dy() < 0 ? -1 : 1;
    const QPointF neck = line.p2() - QPointF(0, direction * head);
    const QPointF bend(0, direction * std::max(4.0, std::abs(line.dy()) / 2 - head));
    QPainterPath path(line.p1());
    path.cubicTo(line.p1() + bend, neck - bend, neck);
    painter.strokePath(path, QPen(translucent(style.base, 0.7F), 3));
    painter.setPen(style.base);
    painter.setBrush(color);
    painter.drawEllipse(line.p1(), 3, 3);
    painter.drawConvexPolygon(QPolygonF({line.p2(), neck - QPointF(4.5, 0), neck + QPointF(4.5, 0)}));
    painter.strokePath(path, QPen(color, 1.2, isDashed ? Qt::DashLine : Qt::SolidLine));
}

// Upright, in the middle of what is in view of the time that both share. Else between their nearest ends.
QLineF lineBetween(const QRectF& from, const QRectF& to, double width)
{
    const double first = std::max(from.left(), to.left());
    const double last = std::min(from.right(), to.right());
    const double x = (std::clamp(first, 0.0, width) + std::clamp(last, 0.0, width)) / 2;
    return {std::clamp(x, from.left(), from.right()), from.center().y(), std::clamp(x, to.left(), to.right()),
            to.center().y()};
}

}  // namespace

std::optional<ItemHome> findHome(const LaneModel& model, Item item)
{
    std::optional<ItemHome> home;
    for (const LaneNode* node : model.laneNodes()) {
        const std::optional<LaneItem> found = node->find(item);
        if (found && node->lane->lane().kind == LaneKind::Spans && !node->isCpuDetail())
            return ItemHome{node, *found};
        if (found && !home)
            home = {node, *found};
    }
    return home;
}

void LaneOverlay::findArrows()
{
    const std::vector<Link>& links = context_.session().links();
    arrows_.clear();
    for (const Link& link : links | std::views::take(mostArrows)) {
        const auto from = findHome(model_, link.from);
        const auto to = findHome(model_, link.to);
        if (from && to)
            arrows_.push_back({*from, *to, link.inferred});
    }
    arrowsLeftOut_ = links.size() - arrows_.size();
}

std::vector<const LaneNode*> LaneOverlay::lanesWithArrows() const
{
    std::vector<const LaneNode*> lanes;
    for (const Arrow& arrow : arrows_) {
        for (const LaneNode* lane : {arrow.from.node, arrow.to.node}) {
            if (std::ranges::count(lanes, lane) == 0)
                lanes.push_back(lane);
        }
    }
    return lanes;
}

void LaneOverlay::paint(QPainter& painter, int height) const
{
    const std::vector<LaneRow> shown = rows_.shown();
    const int width = context_.scale().width();
    painter.setClipRect(0, 0, width, height);
    paintAreas(painter, shown, height);
    paintTimeLines(painter, height);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const LaneRow& row : shown) {
        if (const LaneStrips::Strip* strip = strips_.find(row.node)) {
            painter.save();
            painter.setClipRect(row.clip(width));
            painter.translate(0, row.top);
            paintOutlines(painter, row, *strip->frame);
            painter.restore();
        }
    }
    if (!arrows_.empty())
        paintArrows(painter, roomForArrows(shown, height));
}

void LaneOverlay::paintAreas(QPainter& painter, const std::vector<LaneRow>& shown, int height) const
{
    const TimeScale scale = context_.scale();
    const QColor edge = context_.style().accent;
    for (const Selection::Area& area : context_.areas()) {
        const int left = qFloor(scale.toNearPixel(area.range.start));
        const int right = qFloor(scale.toNearPixel(area.range.end));
        const auto shade = [&](int top, int bottom) {
            painter.fillRect(left, top, right - left, bottom - top, translucent(edge, 0.09F));
            painter.fillRect(left, top, 1, bottom - top, edge);
            painter.fillRect(right, top, 1, bottom - top, edge);
        };
        if (area.laneIds.empty()) {
            shade(0, height);
            continue;
        }
        for (const LaneRow& row : shown) {
            if (row.top < row.clipBottom && row.bottom() > row.clipTop && row.isIn(area))
                shade(std::max(row.top, row.clipTop), std::min(row.bottom(), row.clipBottom));
        }
    }
}

void LaneOverlay::paintOutlines(QPainter& painter, const LaneRow& row, const LaneFrame& frame) const
{
    const Session& session = context_.session();
    const TimelineStyle& style = context_.style();
    const Table* table = frame.lane().table.get();
    if (!table || !table->span || !frame.layers.widest()->isFilterable() || frame.lane().kind == LaneKind::Rate)
        return;
    const auto outlineRow = [&](Row which, const QColor& color, double weight) {
        const IndexedLane& lane = *frame.layers.widest();
        const TimeRange span = table->span(which);
        const auto at = span.overlaps(frame.scale.range()) ? lane.positionOf(which) : std::nullopt;
        if (!at)
            return;
        LaneItem item = lane.items()[*at];
        if (*at + 1 < lane.items().size() && lane.items()[*at + 1].row == which)
            item.end = span.end;  // The row is drawn in pieces, as a stall is by its causes.
        outlineItem(painter, frame, item, color, weight, style);
    };
    if (session.selection().table.get() == table && session.selection().rows.size() <= mostOutlines)
        session.selection().rows.forEach([&](Row which) { outlineRow(which, style.text, 1); });
    for (const Arrow& arrow : arrows_) {
        for (const ItemHome& end : {arrow.from, arrow.to}) {
            if (end.node == row.node)
                outlineItem(painter, frame, end.item, style.text, 1, style);
        }
    }
    const Item current = session.current();
    if (current.table == table) {
        outlineRow(current.row, style.text, 2);
    } else if (current && current.table->operation && current.table->events && table->eventsOf) {
        const std::vector<EventIndex> events = current.table->events(current.row);
        for (const EventIndex event : events | std::views::take(mostOutlines))
            outlineRow(event, style.text, 1);
    }
}

// On a lane that is scrolled away or in a closed group, an item has only a time and a row.
QRectF LaneOverlay::placeOf(const ItemHome& home) const
{
    const auto guest = std::ranges::find(rows_.guestRows(), home.node, &LaneRow::node);
    const LaneRow row = guest != rows_.guestRows().end() ? *guest : rows_[*rows_.find(home.node)];
    if (const LaneStrips::Strip* strip = strips_.find(home.node))
        return strip->frame->itemRect(home.item).translated(0, row.top);
    const TimeScale scale = context_.scale();
    return {QPointF(scale.toNearPixel(home.item.start), row.top + row.height / 2.0),
            QPointF(scale.toNearPixel(home.item.end), row.top + row.height / 2.0)};
}

// Over a chart an arrow would read as one of its lines, so it passes behind those in which it does not end.
QRegion LaneOverlay::roomForArrows(const std::vector<LaneRow>& shown, int height) const
{
    const int width = context_.scale().width();
    const std::vector<const LaneNode*> concerned = lanesWithArrows();
    QRegion room(0, 0, width, height);
    for (const LaneRow& row : shown) {
        const LaneStrips::Strip* strip = strips_.find(row.node);
        if (strip && strip->frame->hasValueAxis() && std::ranges::count(concerned, row.node) == 0)
            room -= QRect(0, row.top, width, row.height) & row.clip(width);
    }
    return room;
}

void LaneOverlay::paintArrows(QPainter& painter, const QRegion& room) const
{
    painter.setClipRegion(room);
    const TimelineStyle& style = context_.style();
    const int width = context_.scale().width();
    bool anyInferred = false;
    bool anyDrawn = false;
    for (const Arrow& arrow : arrows_) {
        const QLineF line = lineBetween(placeOf(arrow.from), placeOf(arrow.to), width);
        if (std::max(line.x1(), line.x2()) < 0 || std::min(line.x1(), line.x2()) > width)
            continue;
        drawArrow(painter, line, arrow.isInferred, translucent(style.text, arrows_.size() > 10 ? 0.6F : 1), style);
        anyInferred |= arrow.isInferred;
        anyDrawn = true;
    }
    painter.setClipping(false);
    QStringList notes;
    if (anyInferred)
        notes << QObject::tr("A dashed arrow is a likely link, not a recorded one");
    if (anyDrawn && arrowsLeftOut_ > 0)
        notes << QObject::tr("%1 not drawn").arg(plainText(counted(arrowsLeftOut_, "link")));
    if (!notes.empty())
        paintTag(painter, {0, painter.window().height() - style.smallHeight - 5, width - 4, style.smallHeight + 2},
                 width, notes.join(QStringLiteral(" · ")), style.faintText, style);
}

void LaneOverlay::paintTimeLines(QPainter& painter, int height) const
{
    const TimelineStyle& style = context_.style();
    const ViewState& state = context_.session().peekState();
    const TimeScale scale = context_.scale();
    const auto lineAt = [&](TimeNs time, const QColor& color) {
        painter.fillRect(qFloor(scale.toNearPixel(time)), 0, 1, height, color);
    };
    for (const Bookmark& bookmark : state.bookmarks) {
        lineAt(bookmark.range.start, translucent(style.bookmark, 0.5F));
        lineAt(bookmark.range.end, translucent(style.bookmark, 0.5F));
    }
    for (const std::optional<TimeNs>& marker : {state.markerA, state.markerB}) {
        if (marker)
            lineAt(*marker, style.marker);
    }
    if (const std::optional<int> x = context_.pointer())
        painter.fillRect(*x, 0, 1, height, translucent(style.text, 0.28F));
}

}  // namespace tracelane::ui
