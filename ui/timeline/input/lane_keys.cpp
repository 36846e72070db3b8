#include "ui/timeline/input/lane_keys.h"

#include <QKeyEvent>

namespace tracelane::ui {
namespace {

constexpr int holdDelayMs = 160;
constexpr int glideFrameMs = 16;

bool movesView(int key)
{
    return key == Qt::Key_W || key == Qt::Key_A || key == Qt::Key_S || key == Qt::Key_D;
}

bool isLaneKey(const QKeyEvent& event)
{
    const int key = event.key();
    const bool isPlain = (event.modifiers() & ~Qt::KeypadModifier) == Qt::NoModifier;
    return isPlain && (movesView(key) || key == Qt::Key_Left || key == Qt::Key_Right || key == Qt::Key_Space ||
                       key == Qt::Key_Escape);
}

}  // namespace

void stepView(TimelineContext& context, int key, double steps)
{
    constexpr double zoomPerStep = 1.5;
    constexpr double panPerStep = 0.12;
    if (key == Qt::Key_W || key == Qt::Key_S)
        context.zoomAt(context.focusX(), std::pow(zoomPerStep, key == Qt::Key_W ? -steps : steps));
    else
        context.pan(context.scale().width() * panPerStep * (key == Qt::Key_A ? -steps : steps));
}

LaneKeys::LaneKeys(TimelineContext& context, LaneModel& model, LaneView& view)
    : QObject(&view), context_(context), model_(model), view_(view)
{
    view.installEventFilter(this);
    connect(&timer_, &QTimer::timeout, this, &LaneKeys::glide);
}

bool LaneKeys::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::FocusOut)
        held_.clear();
    if (type != QEvent::KeyPress && type != QEvent::KeyRelease && type != QEvent::ShortcutOverride)
        return false;
    const auto& key = *static_cast<QKeyEvent*>(event);
    if (type == QEvent::KeyRelease && !key.isAutoRepeat())
        held_.erase(key.key());
    if (!isLaneKey(key) || !context_.session().presentation())
        return false;
    if (type == QEvent::KeyPress)
        press(key);
    event->accept();
    return true;
}

void LaneKeys::press(const QKeyEvent& event)
{
    const int key = event.key();
    const LaneNode* node = view_.currentNode();
    if (movesView(key)) {
        if (!held_.insert(key).second)
            return;
        stepView(context_, key);
        sinceGlide_.invalidate();
        timer_.start(held_.size() == 1 ? holdDelayMs : glideFrameMs);
    } else if (key == Qt::Key_Escape) {
        context_.endSelecting(false);
        context_.session().setSelection({});
        context_.session().setCurrent({});
        model_.evidence().dismiss();
    } else if (node && (node->isGroup() || key == Qt::Key_Space)) {
        if (!node->children.empty())
            model_.setCollapsed(*node, key == Qt::Key_Space ? !model_.isCollapsed(*node) : key == Qt::Key_Left);
    } else if (node) {
        stepAlongLane(*node, key == Qt::Key_Right);
    }
}

// By the clock, so that the speed does not depend on the rate of frames.
void LaneKeys::glide()
{
    constexpr double msPerStep = 110;
    if (held_.empty()) {
        timer_.stop();
        return;
    }
    const auto elapsed = static_cast<double>(sinceGlide_.isValid() ? sinceGlide_.elapsed() : glideFrameMs);
    sinceGlide_.start();
    timer_.start(glideFrameMs);
    for (const int key : held_)
        stepView(context_, key, std::min(1.0, elapsed / msPerStep));
}

// From the current item if it is on this lane, else from its time, else from the edge of the view.
void LaneKeys::stepAlongLane(const LaneNode& node, bool forward)
{
    const LaneFrame* frame = view_.frameOf(&node);
    if (!frame || !frame->lane().table)
        return;
    Session& session = context_.session();
    const IndexedLanePtr lane = frame->layers.bright;
    const SeriesIndex& series = lane->series();
    const Item current = session.current();
    const Table* table = lane->lane().table.get();
    std::optional<std::size_t> at = current.table == table ? lane->positionOf(current.row) : std::nullopt;
    if (at) {
        at = forward ? *at + 1 : *at - 1;
    } else {
        const TimeNs edge = forward ? session.view().start : session.view().end;
        const TimeNs from = current && current.table->span ? current.table->span(current.row).start : edge;
        at = series.firstAtOrAfter(session.view().contains(from) ? from : edge) - (forward ? 0 : 1);
    }
    if (*at >= series.size() || series.items()[*at].row == noRow)
        return;
    const LaneItem item = series.items()[*at];
    session.setCurrent({table, item.row});
    if (const TimeRange view = session.view(); !view.contains(item.start))
        context_.moveView({item.start - view.duration() / 2, item.start - view.duration() / 2 + view.duration()});
}

}  // namespace tracelane::ui
