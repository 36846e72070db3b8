#include "ui/timeline/painters/mark_painter.h"

#include "core/view/display.h"
#include "ui/session/plain_text.h"
#include "ui/timeline/model/navigation.h"

#include <QPainter>

namespace tracelane::ui {
namespace {

constexpr double flagRadius = 4;

void paintMarkBars(QPainter& painter, const QRect& band, const MarkSet& set, const TimeScale& scale,
                   const TimelineStyle& style)
{
    constexpr int leastLabelled = 44;
    const QColor color = style.inks[inkOf(set.color)];
    const bool hasLabels = band.height() >= style.smallHeight;
    const QColor fill = hasLabels ? blended(style.base, color, 0.2F) : color;
    painter.setFont(style.smallFont);
    painter.setPen(style.text);
    int covered = -1;
    for (const Mark& mark : set.marks) {
        if (!mark.range.overlaps(scale.range()) || scale.column(mark.range.end) <= covered)
            continue;
        const int left = scale.column(mark.range.start);
        covered = std::max(left + 1, scale.column(mark.range.end));
        const QRect bar(QPoint(left, band.top()), QPoint(covered, band.bottom()));
        painter.fillRect(bar, fill);
        painter.fillRect(bar.adjusted(0, bar.height() - 2, 0, 0), color);
        if (!hasLabels)
            continue;

        // A narrow one is named in the gap before the next.
        const int next = &mark == &set.marks.back() ? scale.width() : scale.column((&mark + 1)->range.start);
        const QRect inside = bar.adjusted(3, 0, -3, -2);
        const QRect beside(QPoint(bar.right() + 4, bar.top()), QPoint(next - 6, inside.bottom()));
        if (std::max(inside.width(), beside.width()) < leastLabelled)
            continue;
        const QString text = plainText(mark.label);
        const bool isInside = inside.width() >= leastLabelled;
        const QRect room = isInside ? inside : beside;
        painter.drawText(room, (isInside ? Qt::AlignCenter : Qt::AlignVCenter) | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, room.width() + 1));
    }
}

void paintMarkFlags(QPainter& painter, int flagTop, const MarkSet& set, const TimeScale& scale,
                    const TimelineStyle& style)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(style.base);
    painter.setBrush(QColor(style.inks[inkOf(set.color)]));
    double last = -flagRadius;
    for (const Mark& mark : set.marks) {
        const double x = scale.column(mark.range.start) + 0.5;
        if (!mark.range.overlaps(scale.range()) || x < last + flagRadius)
            continue;
        last = x;
        const double top = flagTop - 0.5;
        painter.drawConvexPolygon(
            QPolygonF({QPointF(x - flagRadius, top), QPointF(x + flagRadius, top), QPointF(x, top + flagHeight)}));
    }
    painter.restore();
}

}  // namespace

void paintMarks(QPainter& painter, const QRect& bars, int flagTop, const Presentation& presentation,
                const TimeScale& scale, const TimelineStyle& style)
{
    for (const MarkSet& set : presentation.marks) {
        if (set.isPrimary)
            paintMarkBars(painter, bars, set, scale, style);
    }
    for (const MarkSet& set : presentation.marks) {
        if (!set.isPrimary)
            paintMarkFlags(painter, flagTop, set, scale, style);
    }
}

std::optional<MarkHit> markAt(const Presentation& presentation, const TimeScale& scale, double x)
{
    std::optional<MarkHit> hit;
    for (const MarkSet& set : presentation.marks) {
        const auto hasFlagHere = [&](const Mark& mark) {
            return mark.range.overlaps(scale.range()) && std::abs(scale.column(mark.range.start) - x) <= flagRadius;
        };
        if (set.isPrimary) {
            if (const Mark* mark = hit ? nullptr : markNear(set, scale, x))
                hit = {&set, mark};
        } else if (const auto flagged = std::ranges::find_if(set.marks, hasFlagHere); flagged != set.marks.end()) {
            return MarkHit{&set, &*flagged};
        }
    }
    return hit;
}

QString MarkHit::toolTip() const
{
    return QObject::tr("<b>%1</b><br><nobr>%2 %3 of %4, %5</nobr>")
        .arg(htmlText(mark->label), htmlText(set->noun), QString::number(mark - set->marks.data() + 1),
             QString::number(set->marks.size()),
             htmlText(displayDuration(static_cast<double>(mark->range.duration()))));
}

}  // namespace tracelane::ui
