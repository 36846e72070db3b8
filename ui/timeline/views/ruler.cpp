#include "ui/timeline/views/ruler.h"

#include "core/view/display.h"
#include "ui/session/plain_text.h"
#include "ui/timeline/model/navigation.h"
#include "ui/timeline/painters/mark_painter.h"

#include <QMouseEvent>
#include <QPainter>

namespace tracelane::ui {
namespace {

QString lengthText(TimeRange range)
{
    return plainText(displayDuration(static_cast<double>(range.duration())));
}

}  // namespace

Ruler::Ruler(TimelineContext& context, QWidget* parent) : QWidget(parent), context_(context)
{
    setObjectName("ruler");
    setAccessibleName(tr("Time ruler"));
    setMouseTracking(true);
    const auto fit = [this] { setFixedHeight(markBand().bottom() + 2); };
    fit();
    connect(&context, &TimelineContext::restyled, this, fit);
    connect(&context, &TimelineContext::changed, this, qOverload<>(&QWidget::update));
}

QRect Ruler::tickBand() const
{
    return {0, 1, context_.scale().width(), context_.style().smallHeight + 2};
}

QRect Ruler::markBand() const
{
    return tickBand().translated(0, tickBand().height() + flagHeight - 1);
}

void Ruler::paintEvent(QPaintEvent* /*event*/)
{
    const TimelineStyle& style = context_.style();
    const TimeScale scale = context_.scale();
    QPainter painter(this);
    painter.fillRect(rect(), style.heading);
    painter.fillRect(context_.left(), 0, scale.width(), height(), style.base);
    painter.fillRect(0, height() - 1, width(), 1, style.line);
    if (!context_.session().presentation())
        return;
    paintCaption(painter);
    painter.fillRect(context_.left() - 1, 0, 1, height(), style.line);
    painter.translate(context_.left(), 0);
    painter.setClipRect(0, 0, scale.width(), height());
    std::vector<TimeRange> selected;
    for (const Selection::Area& area : context_.areas()) {
        if (!context_.isOfWholeLanes(area))
            selected.push_back(area.range);
    }
    for (const TimeRange range : selected) {
        const int left = qFloor(scale.toNearPixel(range.start));
        painter.fillRect(left, 0, qFloor(scale.toNearPixel(range.end)) - left, height() - 1,
                         blended(style.base, style.accent, 0.16F));
    }
    paintTicks(painter);
    paintMarks(painter, markBand(), tickBand().bottom() + 1, *context_.session().presentation(), scale, style);
    paintBookmarks(painter);
    for (const TimeRange range : selected)
        paintLength(painter, markBand(), range, style.accent);
    paintMarkers(painter);
}

void Ruler::paintCaption(QPainter& painter) const
{
    const TimelineStyle& style = context_.style();
    const TimeFormat format = context_.session().timeFormat();
    const QString clock = format.display() == TimeDisplay::FromStart ? tr("Time from the start")
                          : format.display() == TimeDisplay::TraceClock
                              ? tr("The recording's clock")
                              : tr("Time on %1").arg(format.date(context_.session().view().start));
    painter.setFont(style.smallFont);
    painter.setPen(style.faintText);
    painter.drawText(QRect(8, tickBand().top(), context_.left() - 12, tickBand().height()), Qt::AlignVCenter, clock);
    painter.drawText(QRect(8, markBand().top() - 1, context_.left() - 12, markBand().height()), Qt::AlignVCenter,
                     tr("%1 in view").arg(lengthText(context_.session().view())));
}

void Ruler::paintTicks(QPainter& painter) const
{
    const TimelineStyle& style = context_.style();
    const TimeScale scale = context_.scale();
    const TimelineContext::Ticks ticks = context_.ticks();
    QRect pointed;
    if (const std::optional<int> x = context_.pointer(); x && !drag_) {
        const double digits = std::floor(std::log10(std::max<double>(1, scale.toDuration(1))));
        const QString text = context_.timeText(scale.toTime(*x), std::llround(std::pow(10, digits)));
        pointed = paintTag(painter, tickBand(), *x, text, style.faintText, style);
    }
    for (const TimeNs time : ticks.times) {
        const int x = qFloor(scale.toNearPixel(time));
        const QString text = context_.timeText(time, ticks.step);
        const QRect label(x + 4, tickBand().top(), painter.fontMetrics().horizontalAdvance(text) + 1,
                          tickBand().height());
        const int top = x >= pointed.left() && x <= pointed.right() ? markBand().top() : 3;
        painter.fillRect(x, top, 1, height() - 1 - top, style.line);
        if (x >= 0 && label.right() <= scale.width() && !label.intersects(pointed))
            painter.drawText(label, Qt::AlignVCenter, text);
    }
}

void Ruler::paintBookmarks(QPainter& painter)
{
    constexpr int widestName = 160;
    const TimelineStyle& style = context_.style();
    const TimeScale scale = context_.scale();
    bookmarkTags_.clear();
    for (const Bookmark& bookmark : context_.session().peekState().bookmarks) {
        QRect& tag = bookmarkTags_.emplace_back();
        if (!bookmark.range.overlaps(scale.range()))
            continue;
        const int left = scale.column(bookmark.range.start);
        const QString name =
            QFontMetrics(style.smallFont).elidedText(plainText(bookmark.name), Qt::ElideRight, widestName);
        painter.fillRect(left, markBand().bottom() - 1, scale.column(bookmark.range.end) - left + 1, 3, style.bookmark);
        tag = paintTag(painter, markBand().adjusted(left, 0, 0, 0), left, name, style.bookmark, style);
    }
}

void Ruler::paintLength(QPainter& painter, const QRect& band, TimeRange range, const QColor& color) const
{
    const TimeScale scale = context_.scale();
    if (!range.overlaps(scale.range()))
        return;
    const int left = scale.column(range.start);
    const int right = scale.column(range.end);
    const TimelineStyle& style = context_.style();
    painter.fillRect(left, band.top(), right - left, band.height(), blended(style.base, color, 0.16F));
    painter.fillRect(left, band.center().y(), right - left, 1, color);
    for (const TimeNs end : {range.start, range.end})
        painter.fillRect(qFloor(scale.toNearPixel(end)), band.top(), 1, height(), color);

    // Beside a range that is too narrow to hold it.
    const QString text = lengthText(range);
    const int room = QFontMetrics(style.smallFont).horizontalAdvance(text) + 3 * style.smallHeight;
    const int beside = right + room < scale.width() ? right + room / 2 : left - room / 2;
    paintTag(painter, band, right - left > room ? (left + right) / 2 : beside, text, color, style);
}

void Ruler::paintMarkers(QPainter& painter) const
{
    const TimelineStyle& style = context_.style();
    const ViewState& state = context_.session().peekState();
    if (state.markerA && state.markerB) {
        const auto [first, last] = std::minmax(*state.markerA, *state.markerB);
        paintLength(painter, markBand(), {first, last}, style.marker);
    }
    for (const auto& [marker, name] : {std::pair(state.markerA, "A"), std::pair(state.markerB, "B")}) {
        if (marker && context_.session().view().contains(*marker))
            paintTag(painter, markBand(), context_.scale().column(*marker), name, style.marker, style);
    }
}

Ruler::Marker Ruler::markerAt(int x) const
{
    for (const Marker marker : {&ViewState::markerB, &ViewState::markerA}) {
        const std::optional<TimeNs>& time = context_.session().peekState().*marker;
        if (time && std::abs(context_.scale().toNearPixel(*time) - x) <= context_.style().smallHeight / 2.0)
            return marker;
    }
    return nullptr;
}

std::optional<std::size_t> Ruler::bookmarkAt(QPoint point) const
{
    for (std::size_t at = std::min(bookmarkTags_.size(), context_.session().peekState().bookmarks.size()); at-- > 0;) {
        if (bookmarkTags_[at].contains(point))
            return at;
    }
    return std::nullopt;
}

QString Ruler::toolTipAt(QPoint point) const
{
    const Session& session = context_.session();
    if (const Marker marker = markerAt(point.x()))
        return context_.timeText(*(session.peekState().*marker), 1);
    if (const auto at = bookmarkAt(point)) {
        const Bookmark& bookmark = session.peekState().bookmarks[*at];
        return QStringLiteral("<b>%1</b>").arg(htmlText(bookmark.name)) +
               (bookmark.note.empty() ? QString() : "<br>" + htmlText(bookmark.note));
    }
    const auto hit =
        point.y() > tickBand().bottom() ? markAt(*session.presentation(), context_.scale(), point.x()) : std::nullopt;
    return hit ? hit->toolTip() : QString();
}

bool Ruler::event(QEvent* event)
{
    const double x = event->isSinglePointEvent() ? static_cast<QSinglePointEvent*>(event)->position().x() : 0;
    return context_.navigate(*event, x - context_.left(), true) || QWidget::event(event);
}

void Ruler::mousePressEvent(QMouseEvent* event)
{
    context_.hideCard();
    const int x = event->pos().x() - context_.left();
    if (event->button() == Qt::LeftButton && x >= 0 && context_.session().presentation())
        drag_ = Drag{x, markerAt(x)};
}

void Ruler::mouseMoveEvent(QMouseEvent* event)
{
    const QPoint point = event->pos() - QPoint(context_.left(), 0);
    if (!context_.session().presentation())
        return;
    context_.setPointer(point.x());
    if (!drag_) {
        setCursor(markerAt(point.x()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
        context_.showCard(*this, event->pos(), toolTipAt(point));
    } else if (drag_->marker) {
        drag_->hasMoved = true;
        context_.session().changeState([&](ViewState& state) { state.*drag_->marker = context_.timeAt(point.x()); });
    } else if (drag_->hasMoved || std::abs(point.x() - drag_->x) >= 3) {
        if (!std::exchange(drag_->hasMoved, true))
            context_.beginSelecting(context_.timeAt(drag_->x), event->modifiers());
        context_.selectTo(context_.timeAt(point.x()), {});
    }
}

// A click on a mark selects its range, so that its statistics show.
void Ruler::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<Drag> ended = std::exchange(drag_, std::nullopt);
    context_.endSelecting(true);
    Session& session = context_.session();
    if (!ended || ended->hasMoved || ended->marker || !session.presentation())
        return;
    const QPoint point(ended->x, event->pos().y());
    const auto hit =
        point.y() > tickBand().bottom() ? markAt(*session.presentation(), context_.scale(), point.x()) : std::nullopt;
    if (event->modifiers().testFlag(Qt::ShiftModifier) && !context_.areas().empty()) {
        context_.beginSelecting(context_.timeAt(point.x()), event->modifiers());
        context_.selectTo(context_.timeAt(point.x()), {});
        context_.endSelecting(true);
    } else if (const auto at = bookmarkAt(point)) {
        session.setSelection({.areas = {{.range = session.peekState().bookmarks[*at].range}}});
    } else if (hit) {
        session.setSelection({.areas = {{.range = hit->mark->range}}});
        session.setCurrent(hit->mark->item);
    } else {
        session.setSelection({});
    }
}

void Ruler::mouseDoubleClickEvent(QMouseEvent* event)
{
    const QPoint point = event->pos() - QPoint(context_.left(), 0);
    Session& session = context_.session();
    if (!session.presentation() || point.x() < 0)
        return;
    if (const auto at = bookmarkAt(point))
        visitBookmark(session, session.peekState().bookmarks[*at]);
    else if (const auto hit = markAt(*session.presentation(), context_.scale(), point.x());
             hit && point.y() > tickBand().bottom())
        visitMark(session, *hit->mark);
    else
        zoomCloser(context_, point.x(), {});
}

void Ruler::contextMenuEvent(QContextMenuEvent* event)
{
    if (context_.session().presentation())
        emit menuWanted(event->globalPos(), bookmarkAt(event->pos() - QPoint(context_.left(), 0)));
}

void Ruler::leaveEvent(QEvent* /*event*/)
{
    context_.setPointer(std::nullopt);
    context_.hideCard();
}

}  // namespace tracelane::ui
