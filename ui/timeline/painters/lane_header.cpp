#include "ui/timeline/painters/lane_header.h"

#include "ui/session/plain_text.h"
#include "ui/theme/icons.h"
#include "ui/timeline/painters/lane_painters.h"

#include <QPainter>
#include <ranges>

namespace tracelane::ui {
namespace {

constexpr int headerMargin = 6;
constexpr int headerIndent = 10;
constexpr int headerIconSide = 14;

void paintChevron(QPainter& painter, QPointF centre, bool isCollapsed, const TimelineStyle& style)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.rotate(isCollapsed ? -90 : 0);
    painter.setPen(QPen(style.faintText, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({QPointF(-3.5, -1.75), QPointF(0, 1.75), QPointF(3.5, -1.75)}));
    painter.restore();
}

// Returns how far left the labels beside the title reach.
int paintAxisLabels(QPainter& painter, const LaneRow& row, const LaneFrame& frame, const TimelineStyle& style)
{
    painter.setFont(style.smallFont);
    painter.setPen(style.faintText);
    const int right = style.headerWidth - headerMargin;
    int left = right;
    int ceiling = row.top;
    const std::vector<double> ticks = frame.ticks(style);
    for (const double value : std::views::reverse(ticks)) {
        const int top = std::clamp(row.top + frame.valueY(value) - style.smallHeight / 2, row.top,
                                   std::max(row.top, row.bottom() - style.smallHeight - 1));
        if (top < ceiling)
            continue;
        const QString text = frame.tickText(value);
        const int start = right - painter.fontMetrics().horizontalAdvance(text);
        painter.drawText(start, top + painter.fontMetrics().ascent(), text);
        ceiling = top + style.smallHeight - 3;
        if (top < row.top + style.lineHeight - 5)
            left = std::min(left, start);
    }
    return left;
}

// A name for each colour that occurs, as far as there is room, and then how many more there are.
void paintColorKey(QPainter& painter, QRect room, const IndexedLane& lane, const TimelineStyle& style)
{
    const QFontMetrics metrics(style.smallFont);
    const int swatchWidth = style.smallHeight + 8;
    const std::vector<const Category*> categories = categoriesInUse(lane);
    QPoint next = room.topLeft();
    for (std::size_t at = 0; at < categories.size() && room.height() >= style.smallHeight; ++at) {
        const int signWidth = at + 1 < categories.size() ? metrics.horizontalAdvance(QStringLiteral("+00")) : 0;
        const QString text =
            metrics.elidedText(plainText(categories[at]->label), Qt::ElideMiddle, room.width() - swatchWidth);
        QRect rect(next, QSize(metrics.horizontalAdvance(text) + swatchWidth, style.smallHeight));
        const bool isLastLine = rect.bottom() + rect.height() > room.bottom();
        if (at > 0 && isLastLine && rect.right() + signWidth > room.right()) {
            painter.drawText(rect, Qt::AlignVCenter, QStringLiteral("+%1").arg(categories.size() - at));
            return;
        }
        if (rect.right() > room.right() && !isLastLine)
            rect.moveTo(room.left(), rect.bottom() + 1);
        paintSwatch(painter, rect, text, style.inks[inkOf(categories[at]->color)], true, style);
        next = rect.topRight();
    }
}

// An open group of one lane has the whole width for that lane's key.
const IndexedLane* laneKeyedBy(const LaneNode& group)
{
    const IndexedLane* lane = group.isGroup() && group.caption.empty() && group.children.size() == 1
                                  ? group.children[0]->lane.get()
                                  : nullptr;
    return lane && lane->lane().kind == LaneKind::Spans && !lane->lane().cpu ? lane : nullptr;
}

void paintHeatKey(QPainter& painter, const QRect& room, const TimelineStyle& style)
{
    constexpr int stepWidth = 2;
    const QString few = QObject::tr("few");
    painter.setFont(style.smallFont);
    painter.setPen(style.faintText);
    painter.drawText(room, Qt::AlignTop, few);
    int x = room.left() + painter.fontMetrics().horizontalAdvance(few) + 3;
    for (const QRgb color : style.heat)
        painter.fillRect(std::exchange(x, x + stepWidth), room.top() + 4, stepWidth, style.smallHeight - 7,
                         QColor(color));
    painter.drawText(QRect(QPoint(x + 3, room.top()), room.bottomRight()), Qt::AlignTop, QObject::tr("many"));
}

// Without the name of its CPU or thread, if that stands just above. Away from its group, with the name of that.
QString headerTitleOf(const LaneRow& row)
{
    const LaneNode& node = *row.node;
    const LaneNode* above = node.row > 0 ? node.parent->children[static_cast<std::size_t>(node.row) - 1] : nullptr;
    const LaneNode* owner = node.isThreadDetail() ? node.parent : above && above->hasCpuDetail() ? above : nullptr;
    if (owner && !row.isGuest && node.title.starts_with(owner->title))
        return plainText(node.title.substr(owner->title.size())).trimmed();
    const std::string_view group = node.lane && !node.lane->lane().cpu ? node.lane->lane().group : std::string_view();
    if (group.empty() || node.isThreadDetail() || (node.parent->id == group && !row.isGuest))
        return plainText(node.title);
    return plainText(group) + ": " + plainText(node.title);
}

// What a closed group holds.
QString contentsOf(const LaneNode& group)
{
    constexpr std::size_t mostNamed = 12;
    QStringList titles;
    for (const LaneNode* child : group.children | std::views::take(mostNamed))
        titles << plainText(child->title);
    if (group.children.size() > mostNamed)
        titles << QObject::tr("%1 more").arg(plainText(displayCount(group.children.size() - mostNamed)));
    return titles.join(QStringLiteral("  ·  "));
}

void drawElided(QPainter& painter, const QRect& rect, const QString& text, Qt::TextElideMode mode)
{
    painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, mode, rect.width()));
}

void paintRowLine(QPainter& painter, const LaneRow& row, int left, int right, const TimelineStyle& style)
{
    if (!row.node->hasCpuDetail())
        painter.fillRect(left, row.bottom() - 1, right - left, 1, row.node->isGroup() ? style.line : style.grid);
}

bool takesWholeWidth(const LaneRow& row)
{
    return row.node->isGroup() && (!row.isCollapsed || row.node->activityLanes().empty());
}

// The chevron and the icon. Only a group has room for both.
void paintSigns(QPainter& painter, const LaneRow& row, const QRect& title, const TimelineStyle& style)
{
    const LaneNode& node = *row.node;
    const QRect place(title.left() - headerIconSide - 4, title.top() + (title.height() - headerIconSide + 1) / 2,
                      headerIconSide, headerIconSide);
    const QRect before = place.translated(-headerIconSide, 0);
    if (!node.caption.empty())
        paintIcon(painter, before, "close", style.text);
    else if (!node.children.empty())
        paintChevron(painter, QRectF(node.isGroup() ? before : place).center(), row.isCollapsed, style);
    if (node.isGroup())
        paintIcon(painter, place, node.iconName(), style.text);
    else if (node.children.empty() && !node.isCpuDetail() && !node.isThreadDetail())
        paintIcon(painter, place, node.iconName(), blended(style.base, style.text, 0.5F));
}

// The axis or the key to the colours. Returns how far right the title may reach.
int paintKeys(QPainter& painter, const LaneRow& row, const LaneFrame& frame, const QRect& title,
              const TimelineStyle& style)
{
    const QRect below(title.bottomLeft(), QPoint(title.right(), row.bottom() - 2));
    if (frame.lane().kind == LaneKind::Spans && !frame.lane().cpu && (row.isGuest || !laneKeyedBy(*row.node->parent)))
        paintColorKey(painter, below.adjusted(-headerIconSide, 0, headerMargin, 0), *frame.layers.widest(), style);
    else if (frame.lane().kind == LaneKind::HeatMap && row.height >= 3 * style.lineHeight)
        paintHeatKey(painter, below.adjusted(0, below.height() - style.smallHeight - 2, 0, 0), style);
    return frame.hasValueAxis() ? paintAxisLabels(painter, row, frame, style) - headerMargin : title.right();
}

// Returns whether some of the text is cut off.
bool paintLaneHeader(QPainter& painter, const LaneRow& row, const LaneFrame* frame, int width, LaneHeaders::State state,
                     const TimelineStyle& style)
{
    const LaneNode& node = *row.node;
    const QRect rect(0, row.top, width, row.height);
    const QColor background = node.isGroup() || row.isGuest ? style.heading : style.base;
    const bool isLit = state.isCurrent || state.isSelected || !node.caption.empty();
    painter.fillRect(rect, isLit ? blended(background, style.accent, 0.12F) : background);
    paintRowLine(painter, row, 0, width, style);
    if (state.isSelected)
        painter.fillRect(0, row.top, 3, row.height, style.accent);
    if (!takesWholeWidth(row))
        painter.fillRect(rect.right(), row.top, 1, row.height, style.line);

    QRect title(QPoint(LaneHeaders::titleLeft(row), row.top),
                QPoint(width - headerMargin, row.top + std::min(row.height, style.lineHeight) - 2));
    paintSigns(painter, row, title, style);
    if (frame)
        title.setRight(paintKeys(painter, row, *frame, title, style));

    painter.setPen(node.isIdle() || node.isCpuDetail() || node.isThreadDetail() ? style.faintText : style.text);
    painter.setFont(node.isGroup()                                              ? style.boldFont
                    : row.height < style.lineHeight - 2 && !node.hasCpuDetail() ? style.smallFont
                                                                                : style.font);
    const QString text = headerTitleOf(row);
    if (!node.isGroup() && painter.fontMetrics().horizontalAdvance(text) > title.width())
        painter.setFont(style.smallFont);
    const int textWidth = painter.fontMetrics().horizontalAdvance(text);
    if (textWidth > title.width() && row.height >= 2 * style.smallHeight + 4 && frame && frame->hasValueAxis())
        painter.drawText(title.adjusted(0, 3, 0, row.height - style.lineHeight), Qt::TextWordWrap, text);
    else
        drawElided(painter, title, text, node.isGroup() ? Qt::ElideRight : Qt::ElideMiddle);
    if (const IndexedLane* keyed = laneKeyedBy(node); keyed && !row.isCollapsed && keyed->isSummarised()) {
        const int left = std::max(title.left() + textWidth + headerMargin, style.headerWidth) + headerMargin;
        paintColorKey(painter,
                      {left, row.top + (row.height - style.smallHeight) / 2, title.right() - left, style.smallHeight},
                      *keyed, style);
    }
    if (!takesWholeWidth(row) || (!row.isCollapsed && node.caption.empty()))
        return textWidth > title.width();

    const QRect rest(
        QPoint(std::max(title.left() + textWidth + 2 * headerMargin, style.headerWidth + headerMargin), title.top()),
        title.bottomRight());
    painter.setFont(row.isCollapsed ? style.smallFont : style.font);
    painter.setPen(row.isCollapsed ? style.faintText : style.text);
    drawElided(painter, rest, row.isCollapsed ? contentsOf(node) : plainText(node.caption), Qt::ElideRight);
    return painter.fontMetrics().horizontalAdvance(plainText(node.caption)) > rest.width();
}

}  // namespace

int LaneHeaders::titleLeft(const LaneRow& row)
{
    const int indent = row.depth == 0
                           ? headerIconSide
                           : std::max(row.depth - (row.node->isThreadDetail() ? 1 : 0), 1) * headerIndent - 4;
    return indent + headerIconSide + 7;
}

void LaneHeaders::paint(QPainter& painter, const LaneRow& row, const LaneFrame* frame, int width, State state,
                        const TimelineStyle& style)
{
    const Looks wanted{.size = {takesWholeWidth(row) ? width : style.headerWidth, row.height},
                       .pixelRatio = painter.device()->devicePixelRatio(),
                       .depth = row.depth,
                       .isCollapsed = row.isCollapsed,
                       .isGuest = row.isGuest,
                       .hasChildren = !row.node->children.empty(),
                       .state = state,
                       .layer = frame ? frame->layers.widest() : nullptr,
                       .axis = frame ? frame->axis : ValueAxis(),
                       .plot = frame ? frame->plot : QRect()};
    auto& [looks, picture, clipsTitle] = pictures_[row.node];
    if (std::exchange(looks, wanted) != wanted) {
        picture = QPixmap(qCeil(wanted.size.width() * wanted.pixelRatio), qCeil(row.height * wanted.pixelRatio));
        picture.setDevicePixelRatio(wanted.pixelRatio);
        picture.fill(style.base);
        QPainter onPicture(&picture);
        onPicture.translate(0, -row.top);
        clipsTitle = paintLaneHeader(onPicture, row, frame, wanted.size.width(), state, style);
    }
    painter.drawPixmap(0, row.top, picture);
    paintRowLine(painter, row, wanted.size.width(), width, style);
}

bool LaneHeaders::clipsTitleOf(const LaneNode* node) const
{
    const auto found = pictures_.find(node);
    return found != pictures_.end() && found->second.clipsTitle;
}

void LaneHeaders::keepOnly(const std::vector<LaneRow>& shown)
{
    std::erase_if(pictures_,
                  [&](const auto& entry) { return std::ranges::count(shown, entry.first, &LaneRow::node) == 0; });
}

}  // namespace tracelane::ui
