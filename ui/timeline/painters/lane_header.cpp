#include "ui/timeline/painters/lane_header.h"

#include "ui/session/plain_text.h"
#include "ui/timeline/painters/lane_painters.h"

#include <QPainter>
#include <ranges>

namespace tracelane::ui {
namespace {

constexpr int headerMargin = 6;
constexpr int headerIndent = 14;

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

// A name for each colour that occurs, as far as there is room.
void paintColorKey(QPainter& painter, QRect room, const LaneFrame& frame, const TimelineStyle& style)
{
    const auto root = frame.layers.widest()->series().root();
    if (!root || !root->shares || frame.lane().categories.size() < 2 || frame.lane().cpu)
        return;
    const QFontMetrics metrics(style.smallFont);
    std::array<bool, inkCount> isNamed{};
    QPoint next = room.topLeft();
    for (const Category& category : frame.lane().categories | std::views::take(4 * inkCount)) {
        const Ink ink = inkOf(category.color);
        if ((*root->shares)[ink] == 0 || std::exchange(isNamed[ink], true))
            continue;
        const int swatchWidth = style.smallHeight + 8;
        const QString text = metrics.elidedText(plainText(category.label), Qt::ElideRight, room.width() - swatchWidth);
        QRect rect(next, QSize(metrics.horizontalAdvance(text) + swatchWidth, style.smallHeight));
        if (rect.right() > room.right())
            rect.moveTo(room.left(), rect.bottom() + 1);
        if (rect.bottom() > room.bottom())
            return;
        paintSwatch(painter, rect, text, style.inks[ink], true, style);
        next = rect.topRight();
    }
}

// Without the name of its CPU, if that stands just above.
std::string_view detailTitleOf(const LaneNode& node)
{
    const LaneNode* above = node.row > 0 ? node.parent->children[static_cast<std::size_t>(node.row) - 1] : nullptr;
    return above && above->hasCpuDetail() && node.title.starts_with(above->title)
               ? node.title.substr(above->title.size())
               : node.title;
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

void paintLaneHeader(QPainter& painter, const LaneRow& row, const LaneFrame* frame, int width, bool isCurrent,
                     const TimelineStyle& style)
{
    const LaneNode& node = *row.node;
    const QRect rect(0, row.top, node.isGroup() ? width : style.headerWidth, row.height);
    const QColor background = node.isGroup() || row.isGuest ? style.heading : style.base;
    painter.fillRect(rect, isCurrent ? blended(background, style.accent, 0.12F) : background);
    paintRowLine(painter, row, 0, width, style);

    const int indent = row.depth == 0 ? 0 : row.depth - (node.task ? 0 : 1);
    QRect title(QPoint(headerMargin + headerIndent * (indent + 1), row.top),
                QPoint(style.headerWidth - headerMargin, row.top + std::min(row.height, style.lineHeight) - 2));
    if (!node.children.empty())
        paintChevron(painter, QPointF(title.left() - 9, title.center().y() + 1), row.isCollapsed, style);
    if (!node.isGroup()) {
        painter.fillRect(rect.right(), row.top, 1, row.height, style.line);
        if (frame && frame->hasValueAxis())
            title.setRight(paintAxisLabels(painter, row, *frame, style) - headerMargin);
        else if (frame && frame->lane().kind == LaneKind::Spans)
            paintColorKey(painter, QRect(title.bottomLeft(), QPoint(title.right(), row.bottom() - 2)), *frame, style);
    }

    painter.setPen(node.isIdle() || node.isCpuDetail() ? style.faintText : style.text);
    painter.setFont(node.isGroup() ? style.boldFont : row.height < style.lineHeight - 4 ? style.smallFont : style.font);
    QString text = plainText(node.isCpuDetail() ? detailTitleOf(node) : node.title);
    if (node.lane && (row.isGuest || node.parent->id != node.lane->lane().group) && !node.lane->lane().cpu)
        text = plainText(node.lane->lane().group) + ": " + text;
    const int textWidth = painter.fontMetrics().horizontalAdvance(text) + 2;
    if (node.isGroup())
        title.setWidth(std::max(title.width(), std::min(textWidth, width - title.left())));
    if (textWidth > title.width() && row.height >= 2 * style.lineHeight && frame && frame->hasValueAxis())
        painter.drawText(title.adjusted(0, 2, 0, row.height - style.lineHeight), Qt::TextWordWrap, text);
    else
        drawElided(painter, title, text, node.task ? Qt::ElideMiddle : Qt::ElideRight);
    if (node.isGroup() && row.isCollapsed) {
        painter.setFont(style.smallFont);
        painter.setPen(style.faintText);
        const QRect rest(title.topRight() + QPoint(2 * headerMargin, 0), QPoint(width - headerMargin, title.bottom()));
        drawElided(painter, rest, contentsOf(node), Qt::ElideRight);
    }
}

}  // namespace

void LaneHeaders::paint(QPainter& painter, const LaneRow& row, const LaneFrame* frame, int width, bool isCurrent,
                        const TimelineStyle& style)
{
    const Looks wanted{.size = {row.node->isGroup() ? width : style.headerWidth, row.height},
                       .pixelRatio = painter.device()->devicePixelRatio(),
                       .depth = row.depth,
                       .isCollapsed = row.isCollapsed,
                       .isGuest = row.isGuest,
                       .isCurrent = isCurrent,
                       .layer = frame ? frame->layers.widest() : nullptr,
                       .axis = frame ? frame->axis : ValueAxis(),
                       .plot = frame ? frame->plot : QRect()};
    auto& [looks, picture] = pictures_[row.node];
    if (std::exchange(looks, wanted) != wanted) {
        picture = QPixmap(qCeil(wanted.size.width() * wanted.pixelRatio), qCeil(row.height * wanted.pixelRatio));
        picture.setDevicePixelRatio(wanted.pixelRatio);
        picture.fill(style.base);
        QPainter onPicture(&picture);
        onPicture.translate(0, -row.top);
        paintLaneHeader(onPicture, row, frame, width, isCurrent, style);
    }
    painter.drawPixmap(0, row.top, picture);
    paintRowLine(painter, row, wanted.size.width(), width, style);
}

void LaneHeaders::keepOnly(const std::vector<LaneRow>& shown)
{
    std::erase_if(pictures_,
                  [&](const auto& entry) { return std::ranges::count(shown, entry.first, &LaneRow::node) == 0; });
}

}  // namespace tracelane::ui
