#include "ui/timeline/painters/mark_painter.h"

#include "core/view/display.h"
#include "ui/session/plain_text.h"
#include "ui/timeline/model/navigation.h"

#include <QPainter>
#include <ranges>

namespace tracelane::ui {
namespace {

constexpr double flagRadius = 4;

struct MarkBar {
    int left = 0;
    int right = 0;
    const MarkSet* set = nullptr;
    const Mark* mark = nullptr;
};

// Of all primary sets, from the left, without those that an earlier one of their set covers.
std::vector<MarkBar> barsInView(const Presentation& presentation, const TimeScale& scale)
{
    std::vector<MarkBar> bars;
    for (const MarkSet& set : presentation.marks | std::views::filter(&MarkSet::isPrimary)) {
        int covered = -1;
        TimeNs leastEnd = scale.range().start;  // Spares the marks of a crowded pixel all but one comparison.
        for (const Mark& mark : set.marks) {
            if (mark.range.start > scale.range().end)
                break;
            if (mark.range.end < leastEnd || scale.column(mark.range.end) <= covered)
                continue;
            const int left = scale.column(mark.range.start);
            covered = std::max(left + 1, scale.column(mark.range.end));
            leastEnd = std::max(leastEnd, scale.toTime(covered));
            bars.push_back({left, covered, &set, &mark});
        }
    }
    std::ranges::stable_sort(bars, {}, &MarkBar::left);
    return bars;
}

void paintMarkBars(QPainter& painter, const QRect& band, const std::vector<MarkBar>& bars, const TimelineStyle& style)
{
    constexpr int leastLabelled = 44;
    const bool hasLabels = band.height() >= style.smallHeight;
    painter.setFont(style.smallFont);
    painter.setPen(style.text);
    for (std::size_t at = 0; at < bars.size(); ++at) {
        const QColor color = style.inks[inkOf(bars[at].set->color)];
        const QRect bar(QPoint(bars[at].left, band.top()), QPoint(bars[at].right, band.bottom()));
        painter.fillRect(bar, hasLabels ? blended(style.base, color, 0.2F) : color);
        painter.fillRect(bar.adjusted(0, bar.height() - 2, 0, 0), color);
        if (!hasLabels)
            continue;

        // A narrow one is named in the gap before the next.
        const int next = at + 1 < bars.size() ? bars[at + 1].left : band.right();
        const QRect inside = bar.adjusted(3, 0, std::min(0, next - bar.right()) - 3, -2);
        const QRect beside(QPoint(bar.right() + 4, bar.top()), QPoint(next - 6, inside.bottom()));
        if (std::max(inside.width(), beside.width()) < leastLabelled)
            continue;
        const QString text = plainText(bars[at].mark->label);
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
    paintMarkBars(painter, bars, barsInView(presentation, scale), style);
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
