#include "ui/timeline/views/overview.h"

#include "core/view/display.h"
#include "ui/session/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/timeline/model/navigation.h"
#include "ui/timeline/painters/mark_painter.h"

#include <QMouseEvent>
#include <QPainter>

namespace tracelane::ui {

namespace {

// A tick for each pixel that has a hit of the search.
void paintHits(QPainter& painter, const Session& session, const TimeScale& whole, int bottom)
{
    const Trace& trace = session.presentation()->document->trace();
    const QColor color = toneColor(Tone::Warning);
    std::optional<Row> hit = session.hits().next(trace.firstAtOrAfter(whole.range().start));
    while (hit && whole.range().contains(trace.time(*hit))) {
        const int x = whole.column(trace.time(*hit));
        painter.fillRect(x - 1, bottom / 2, 2, bottom - bottom / 2, color);
        hit = session.hits().next(std::max<Row>(*hit + 1, trace.firstAtOrAfter(whole.toTime(x + 1))));
    }
}

}  // namespace

Overview::Overview(TimelineContext& context, QWidget* parent) : QWidget(parent), context_(context)
{
    setObjectName("overview");
    setAccessibleName(tr("Overview of the recording"));
    setMouseTracking(true);
    const auto renew = [this] {
        activity_ = {};
        setFixedHeight(context_.style().lineHeight + context_.style().smallHeight);
    };
    renew();
    connect(&context, &TimelineContext::restyled, this, renew);
    connect(&context.session(), &Session::presentationChanged, this, renew);
    connect(&context.session(), &Session::presentationExtended, this, renew);
    connect(&context.session(), &Session::hitsChanged, this, qOverload<>(&QWidget::update));
    connect(&context, &TimelineContext::changed, this, qOverload<>(&QWidget::update));
}

// Events far from the rest come into it only once the view has gone out to them.
TimeScale Overview::scale() const
{
    if (drag_)
        return drag_->scale;
    const Session& session = context_.session();
    const TimeRange home = session.homeView();
    const TimeRange both = home.united(session.view());
    return {both.duration() / 2 > home.duration() ? both : home, context_.scale().width()};
}

void Overview::paintActivity(const TimeScale& whole)
{
    constexpr int markHeight = 3;
    const TimelineStyle& style = context_.style();
    const Presentation& presentation = *context_.session().presentation();
    const Trace& trace = presentation.document->trace();
    activityScale_ = whole;
    activity_ = QPixmap(QSize(whole.width(), height() - 1) * devicePixelRatio());
    activity_.setDevicePixelRatio(devicePixelRatio());
    activity_.fill(style.base);

    std::vector<EventIndex> counts;
    EventIndex before = trace.firstAtOrAfter(whole.range().start);
    for (int x = 1; x <= whole.width(); ++x) {
        const EventIndex upTo = trace.firstAtOrAfter(whole.toTime(x) + (x == whole.width() ? 1 : 0));
        counts.push_back(upTo - std::exchange(before, upTo));
    }
    QPainter painter(&activity_);
    const double most = std::ranges::max(counts);
    const int floor = height() - 2;
    const QColor color = blended(style.base, blended(style.text, style.accent, 0.35F), 0.6F);
    for (int x = 0; x < whole.width(); ++x) {
        if (const EventIndex count = counts[static_cast<std::size_t>(x)]; count > 0) {
            const int bar = 2 + qRound(std::sqrt(count / most) * (floor - markHeight - 6));
            painter.fillRect(x, floor - bar, 1, bar, color);
        }
    }
    int covered = -1;
    for (const Loss& loss : trace.losses()) {
        if (!loss.range.overlaps(whole.range()) || whole.column(loss.range.end) <= covered)
            continue;
        covered = whole.column(loss.range.end);
        painter.fillRect(QRect(QPoint(whole.column(loss.range.start), floor - 1), QPoint(covered, floor)),
                         style.inks[alarmInk]);
    }
    paintMarks(painter, {0, 1, whole.width(), markHeight}, 1, presentation, whole, style);
}

void Overview::paintCaption(QPainter& painter, const TimeScale& whole)
{
    const TimelineStyle& style = context_.style();
    const Presentation& presentation = *context_.session().presentation();
    const Trace& trace = presentation.document->trace();
    const std::size_t outside =
        trace.size() - (trace.firstAtOrAfter(whole.range().end + 1) - trace.firstAtOrAfter(whole.range().start));
    const TimeNs length =
        (outside > 0 || context_.session().isLive() ? presentation.mainRange : trace.range()).duration();
    QString text = plainText(displayDuration(static_cast<double>(length)));
    if (outside > 0)
        text = tr("%1, and %2 far outside").arg(text, plainText(counted(outside, "event")));
    const QRect room(8, 1, context_.left() - 12, height() - 4);
    painter.setPen(style.text);
    painter.setFont(style.font);
    painter.drawText(room, Qt::AlignTop,
                     trace.info().isPreview        ? tr("Read so far")
                     : context_.session().isLive() ? tr("Recorded so far")
                                                   : tr("Whole recording"));
    painter.setPen(style.faintText);
    painter.setFont(style.smallFont);
    painter.drawText(room, Qt::AlignBottom, text);
}

void Overview::paintEvent(QPaintEvent* /*event*/)
{
    const TimelineStyle& style = context_.style();
    QPainter painter(this);
    painter.fillRect(rect(), style.heading);
    painter.fillRect(0, height() - 1, width(), 1, style.line);
    if (!context_.session().presentation())
        return;
    const TimeScale whole = scale();
    if (activity_.isNull() || activityScale_ != whole || activity_.devicePixelRatio() != devicePixelRatio())
        paintActivity(whole);
    paintCaption(painter, whole);
    painter.fillRect(context_.left() - 1, 0, 1, height(), style.line);
    painter.translate(context_.left(), 0);
    painter.drawPixmap(0, 0, activity_);

    const int bottom = height() - 1;
    const int left = whole.column(context_.session().view().start);
    const int right = std::max(left + 1, whole.column(context_.session().view().end));
    const QColor veil = translucent(style.line, 0.55F);
    painter.fillRect(0, 0, left, bottom, veil);
    painter.fillRect(right + 1, 0, whole.width() - right - 1, bottom, veil);
    paintHits(painter, context_.session(), whole, bottom);
    for (const Bookmark& bookmark : context_.session().peekState().bookmarks)
        painter.fillRect(whole.column(bookmark.range.start), 0, 1, bottom, style.bookmark);
    for (const int x : {left, right}) {
        painter.fillRect(x, 0, 1, bottom, style.accent);
        painter.fillRect(std::clamp(x == left ? x - 3 : x, 0, std::max(0, whole.width() - 4)), bottom / 3, 4,
                         bottom / 3 + 1, style.accent);
    }
}

Overview::Grip Overview::gripAt(int x) const
{
    constexpr int reach = 5;
    const TimeRange view = context_.session().view();
    const int left = scale().column(view.start);
    const int right = scale().column(view.end);
    if (x < left - reach || x > right + reach)
        return Grip::Outside;
    if (right - left < 3 * reach)
        return Grip::Middle;
    if (x <= left + reach || x >= right - reach)
        return x <= left + reach ? Grip::Start : Grip::End;
    // A handle that fills the strip has nowhere to go, so a drag there draws a new one.
    return right - left >= scale().width() - reach ? Grip::Outside : Grip::Middle;
}

bool Overview::event(QEvent* event)
{
    if (event->type() == QEvent::Leave)
        context_.hideCard();
    return context_.navigate(*event, context_.scale().width() / 2.0, true) || QWidget::event(event);
}

void Overview::mousePressEvent(QMouseEvent* event)
{
    const int x = event->pos().x() - context_.left();
    if (event->button() == Qt::LeftButton && x >= 0 && context_.session().presentation())
        drag_ = Drag{gripAt(x), x, scale(), context_.session().view()};
}

void Overview::mouseMoveEvent(QMouseEvent* event)
{
    const int x = event->pos().x() - context_.left();
    const PresentationPtr& presentation = context_.session().presentation();
    if (!presentation)
        return;
    if (!drag_) {
        const Grip grip = x < 0 ? Grip::Outside : gripAt(x);
        setCursor(grip == Grip::Outside  ? Qt::ArrowCursor
                  : grip == Grip::Middle ? Qt::OpenHandCursor
                                         : Qt::SizeHorCursor);
        const std::optional<MarkHit> hit = markAt(*presentation, scale(), x);
        context_.showCard(*this, event->pos(), hit && x >= 0 ? hit->toolTip() : QString());
        return;
    }
    if (!drag_->hasMoved && std::abs(x - drag_->x) < 3)
        return;
    if (!std::exchange(drag_->hasMoved, true))
        context_.session().rememberView();
    const TimeScale& whole = drag_->scale;
    const TimeNs here = whole.toTime(std::clamp(x, 0, whole.width()));
    const TimeNs there = whole.toTime(drag_->x);
    TimeRange view = drag_->view;
    if (drag_->grip == Grip::Middle)
        view = {view.start + (here - there), view.end + (here - there)};
    else
        view = {drag_->grip == Grip::Outside ? there : drag_->grip == Grip::Start ? view.end : view.start, here};
    context_.session().setView(view);
}

void Overview::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    const std::optional<Drag> ended = std::exchange(drag_, std::nullopt);
    if (ended && !ended->hasMoved && ended->grip == Grip::Outside &&
        context_.session().view() != context_.session().homeView())
        centreOn(context_.session(), ended->scale.toTime(ended->x));
    update();
}

void Overview::mouseDoubleClickEvent(QMouseEvent* event)
{
    Session& session = context_.session();
    if (!session.presentation())
        return;
    if (const auto hit = markAt(*session.presentation(), scale(), event->pos().x() - context_.left()))
        visitMark(session, *hit->mark);
    else
        zoomHome(session);
}

}  // namespace tracelane::ui
