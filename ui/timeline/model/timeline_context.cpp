#include "ui/timeline/model/timeline_context.h"

#include "ui/timeline/model/hover_card.h"
#include "ui/timeline/model/lane_model.h"

#include <QFontMetrics>
#include <QNativeGestureEvent>
#include <QWheelEvent>

namespace tracelane::ui {

TimelineContext::TimelineContext(Session& session, const LaneModel& model, const QWidget& styledLike)
    : session_(session), model_(model), style_(styledLike)
{
    for (const auto signal : {&Session::viewChanged, &Session::selectionChanged, &Session::stateChanged,
                              &Session::currentChanged, &Session::linksChanged, &Session::presentationExtended})
        connect(&session, signal, this, &TimelineContext::changed);
    connect(&session, &Session::viewChanged, this, &TimelineContext::hideCard);
}

void TimelineContext::restyle(const QWidget& styledLike)
{
    style_ = TimelineStyle(styledLike);
    emit restyled();
    emit changed();
}

void TimelineContext::setWidth(int width)
{
    width_ = std::max(width, 1);
    emit changed();
}

TimeNs TimelineContext::timeAt(double x) const
{
    return scale().toTime(std::clamp<double>(x, 0, width_));
}

QString TimelineContext::timeText(TimeNs time, TimeNs step) const
{
    const TimeFormat format = session_.timeFormat();
    return format.display() == TimeDisplay::WallClock ? format.text(time, step)
                                                      : tr("%1 s").arg(format.text(time, step));
}

TimelineContext::Ticks TimelineContext::ticks() const
{
    constexpr int leastPixels = 76;
    constexpr int labelGap = 24;
    const TimeScale axis = scale();
    Ticks ticks{.step = roundStep(axis.toDuration(leastPixels))};
    const int labelWidth = QFontMetrics(style_.smallFont).horizontalAdvance(timeText(axis.range().end, ticks.step));
    ticks.step = std::max(ticks.step, roundStep(axis.toDuration(labelWidth + labelGap)));
    for (TimeNs time = floorToStep(axis.range().start, ticks.step, session_.timeFormat().origin());
         time <= axis.range().end; time += ticks.step)
        ticks.times.push_back(time);
    return ticks;
}

double TimelineContext::focusX() const
{
    return pointer_ ? *pointer_ : width_ / 2.0;
}

void TimelineContext::setPointer(std::optional<int> x)
{
    if (x && (*x < 0 || *x >= width_))
        x.reset();
    if (std::exchange(pointer_, x) != x)
        emit changed();
}

void TimelineContext::showCard(const QWidget& over, QPoint point, const QString& html)
{
    if (html.isEmpty()) {
        hideCard();
        return;
    }
    if (!card_)
        card_ = new HoverCard(over.window());
    card_->showAt(over.mapTo(over.window(), point), html);
}

void TimelineContext::hideCard()
{
    if (card_)
        card_->hide();
}

void TimelineContext::moveView(TimeRange view)
{
    constexpr int pauseMs = 700;
    if (!sinceMove_.isValid() || sinceMove_.hasExpired(pauseMs) || lastMoved_ != session_.view())
        session_.rememberView();
    session_.setView(view);
    lastMoved_ = session_.view();
    sinceMove_.start();
}

void TimelineContext::zoomAt(double x, double factor)
{
    const TimeScale axis = scale();
    const TimeNs before = axis.range().duration();
    const TimeNs longest = session_.viewLimits().duration();
    const double wanted = static_cast<double>(before) * factor;
    TimeNs length = wanted < static_cast<double>(longest) ? std::llround(wanted) : longest;
    if (length == before && factor != 1)
        length += factor < 1 ? -1 : 1;
    length = std::min(std::max(length, Session::shortestView), longest);
    const double part = std::clamp(x / width_, 0.0, 1.0);
    const TimeNs start = axis.range().start + std::llround(part * static_cast<double>(before - length));
    moveView({start, start + length});
}

void TimelineContext::pan(double pixels)
{
    const TimeScale axis = scale();
    const TimeNs start = axis.toTime(std::clamp<double>(pixels + unpanned_, -width_, width_));
    unpanned_ = start == axis.range().start ? unpanned_ + pixels : 0;
    moveView({start, start + axis.range().duration()});
}

bool TimelineContext::navigate(const QEvent& event, double x, bool plainWheelZooms)
{
    if (!session_.presentation())
        return false;
    if (event.type() == QEvent::NativeGesture) {
        const auto& gesture = static_cast<const QNativeGestureEvent&>(event);
        if (gesture.gestureType() == Qt::ZoomNativeGesture)
            zoomAt(x, 1 / std::max(0.1, 1 + gesture.value()));
        return gesture.gestureType() == Qt::ZoomNativeGesture;
    }
    if (event.type() != QEvent::Wheel)
        return false;
    constexpr double zoomPerNotch = 1.4;
    const auto& wheel = static_cast<const QWheelEvent&>(event);
    const QPoint pixels = wheel.pixelDelta().isNull() ? wheel.angleDelta() : wheel.pixelDelta();
    if (std::abs(pixels.x()) > std::abs(pixels.y()))
        pan(-pixels.x());
    else if (wheel.modifiers().testFlag(Qt::ShiftModifier))
        pan(-pixels.y());
    else if (plainWheelZooms || wheel.modifiers().testFlag(Qt::ControlModifier))
        zoomAt(x, std::pow(zoomPerNotch, -wheel.angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep}));
    else
        return false;
    return true;
}

void TimelineContext::beginSelecting(TimeNs anchor, Qt::KeyboardModifiers modifiers)
{
    draft_ = Draft{.anchor = anchor};
    if (modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier))
        draft_->areas = session_.selection().areas;
    if (modifiers.testFlag(Qt::ShiftModifier) && !draft_->areas.empty()) {
        const TimeRange range = draft_->areas.back().range;
        draft_->anchor = anchor - range.start < range.end - anchor ? range.end : range.start;
        draft_->stretched = draft_->areas.back();
    } else {
        draft_->areas.push_back({.range = {anchor, anchor}});
    }
}

void TimelineContext::selectTo(TimeNs time, std::vector<std::string> laneIds)
{
    if (!draft_)
        return;
    if (draft_->stretched && draft_->stretched->laneIds.empty()) {
        laneIds.clear();
    } else if (draft_->stretched && !laneIds.empty()) {
        std::set<std::string> both(laneIds.begin(), laneIds.end());
        both.insert(draft_->stretched->laneIds.begin(), draft_->stretched->laneIds.end());
        laneIds.assign(both.begin(), both.end());
    }
    draft_->areas.back() = {{std::min(draft_->anchor, time), std::max(draft_->anchor, time)}, std::move(laneIds)};
    emit changed();
}

void TimelineContext::endSelecting(bool keep)
{
    std::optional<Draft> draft = std::exchange(draft_, std::nullopt);
    if (draft && keep)
        select(std::move(draft->areas));
    emit changed();
}

void TimelineContext::select(std::vector<Selection::Area> chosen)
{
    std::vector<IndexedLanePtr> lanes = model_.lanesBeyondPresentation(chosen);
    session_.setSelection({.areas = std::move(chosen), .madeLanes = std::move(lanes)});
}

void TimelineContext::pickLanes(std::vector<std::string> laneIds, bool toggles)
{
    std::vector<Selection::Area> chosen = session_.selection().areas;
    if (chosen.empty())
        chosen.push_back({.range = session_.presentation()->document->trace().range()});
    std::vector<std::string>& own = chosen.back().laneIds;
    if (!toggles) {
        own = own == laneIds ? std::vector<std::string>() : std::move(laneIds);
    } else if (std::erase_if(own, [&](const std::string& id) { return std::ranges::count(laneIds, id) > 0; }) == 0) {
        own.insert(own.end(), laneIds.begin(), laneIds.end());
    }
    if (own.empty() && isOfWholeLanes(chosen.back()))
        chosen.pop_back();
    select(std::move(chosen));
}

bool TimelineContext::isOfWholeLanes(const Selection::Area& area) const
{
    return area.range == session_.presentation()->document->trace().range();
}

const std::vector<Selection::Area>& TimelineContext::areas() const
{
    return draft_ ? draft_->areas : session_.selection().areas;
}

}  // namespace tracelane::ui
