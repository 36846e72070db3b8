#include "ui/timeline/input/lane_gestures.h"

#include "ui/timeline/model/lane_probe.h"
#include "ui/timeline/model/navigation.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>

namespace tracelane::ui {

LaneGestures::LaneGestures(TimelineContext& context, LaneModel& model, LaneView& view)
    : QObject(&view), context_(context), model_(model), view_(view)
{
    view.viewport()->installEventFilter(this);
    view.installEventFilter(this);
    connect(&model, &LaneModel::modelAboutToBeReset, this, [this] {
        lanesMoved_ = true;
        if (drag_ != Drag::Pan)
            stop(false);
    });
    connect(view.verticalScrollBar(), &QScrollBar::valueChanged, &context, &TimelineContext::hideCard);
}

bool LaneGestures::eventFilter(QObject* watched, QEvent* event)
{
    if (!context_.session().presentation())
        return false;
    if (watched == &view_) {
        if (event->type() != QEvent::ContextMenu ||
            static_cast<QContextMenuEvent*>(event)->reason() == QContextMenuEvent::Mouse)
            return false;
        const QPoint corner = view_.visualRect(view_.currentIndex()).topLeft() + QPoint(context_.left() / 2, 10);
        emit menuWanted(view_.viewport()->mapToGlobal(corner), context_.session().current());
        return true;
    }
    const QPoint point =
        event->isSinglePointEvent() ? static_cast<QSinglePointEvent*>(event)->position().toPoint() : QPoint();
    switch (event->type()) {
    case QEvent::MouseButtonPress:
        press(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseMove:
        context_.setPointer(point.x() - context_.left());
        drag_ == Drag::None ? hover(point) : drag(point);
        return true;
    case QEvent::MouseButtonRelease:
        release(point);
        return true;
    case QEvent::MouseButtonDblClick:
        if (static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton && !lanesMoved_)
            doubleClick(point);
        return true;
    case QEvent::ContextMenu:
        openMenu(static_cast<QContextMenuEvent*>(event)->pos());
        return true;
    case QEvent::ToolTip: {
        // Strips and clipped titles show theirs without delay.
        const QPoint where = static_cast<QHelpEvent*>(event)->pos();
        return where.x() >= context_.left() || view_.clipsTitleOf(LaneModel::node(view_.indexAt(where)));
    }
    case QEvent::Leave:
        context_.setPointer(std::nullopt);
        context_.hideCard();
        return false;
    default:
        return context_.navigate(*event, point.x() - context_.left(), false);
    }
}

std::optional<LaneRow> LaneGestures::rowToResize(QPoint point) const
{
    constexpr int reach = 3;
    const std::optional<LaneRow> row = view_.rows().at(point.y() - reach);
    const bool isOnEdge = row && point.x() < context_.left() && point.y() >= row->bottom() - reach;
    return isOnEdge && !row->isGuest && !row->node->isGroup() ? row : std::nullopt;
}

LaneGestures::Drag LaneGestures::dragFor(const QMouseEvent& event) const
{
    if (event.button() != Qt::LeftButton)
        return event.button() == Qt::MiddleButton ? Drag::Pan : Drag::None;
    if (rowToResize(event.pos()))
        return Drag::Resize;
    const std::optional<LaneRow> row = view_.rows().at(event.pos().y());
    if (event.pos().x() < context_.left())
        return row && !row->isGuest ? Drag::Move : Drag::None;
    const bool hasNothingToExtend = event.modifiers().testFlag(Qt::ShiftModifier) && context_.areas().empty();
    return event.modifiers().testFlag(Qt::AltModifier) || hasNothingToExtend ? Drag::Pan : Drag::Select;
}

void LaneGestures::press(const QMouseEvent& event)
{
    context_.hideCard();
    stop(false);
    if (event.button() == Qt::BackButton || event.button() == Qt::ForwardButton)
        event.button() == Qt::BackButton ? context_.session().goBack() : context_.session().goForward();
    if (view_.rows().size() == 0)
        return;
    lanesMoved_ = false;
    drag_ = dragFor(event);
    pressed_ = last_ = event.pos();
    pressedTime_ = context_.timeAt(pressed_.x() - context_.left());
    modifiers_ = event.modifiers();
    pressedRow_ = view_.rows().nearest(pressed_.y());
    row_ = rowToResize(pressed_).value_or(view_.rows().at(pressed_.y()).value_or(view_.rows()[pressedRow_]));
    view_.setCurrentIndex(model_.indexOf(row_.node));
}

const LaneNode* LaneGestures::siblingAt(int y) const
{
    const LaneNode* node = view_.rows()[view_.rows().nearest(y)].node;
    while (node && node->parent != row_.node->parent)
        node = node->parent;
    return node == row_.node || node == model_.pinnedGroup() ? nullptr : node;
}

std::vector<std::string> LaneGestures::lanesUpTo(int y) const
{
    return row_.isGuest ? std::vector{std::string(row_.node->id)}
                        : view_.rows().laneIds(pressedRow_, view_.rows().nearest(y));
}

void LaneGestures::drag(QPoint point)
{
    if (!hasMoved_ && (point - pressed_).manhattanLength() < QApplication::startDragDistance() / 2)
        return;
    if (!std::exchange(hasMoved_, true) && drag_ == Drag::Select)
        context_.beginSelecting(pressedTime_, modifiers_);
    const LaneRows& rows = view_.rows();
    if (drag_ == Drag::Select) {
        const int y = std::clamp(point.y(), 0, view_.viewport()->height() - 1);
        view_.verticalScrollBar()->setValue(view_.verticalScrollBar()->value() + (point.y() - y) / 4);
        context_.selectTo(context_.timeAt(point.x() - context_.left()), lanesUpTo(y));
    } else if (drag_ == Drag::Pan) {
        view_.viewport()->setCursor(Qt::ClosedHandCursor);
        context_.pan(last_.x() - point.x());
        view_.verticalScrollBar()->setValue(view_.verticalScrollBar()->value() + last_.y() - point.y());
    } else if (drag_ == Drag::Resize) {
        model_.setHeight(*row_.node, std::max(context_.style().smallHeight, row_.height + point.y() - pressed_.y()));
    } else if (const LaneNode* target = siblingAt(point.y())) {
        const bool goesAfter = target->row > row_.node->row;
        while (goesAfter && !target->children.empty() && !model_.isCollapsed(*target))
            target = target->children.back();
        const LaneRow row = rows[*rows.find(target)];
        view_.setDropLine(goesAfter ? row.bottom() : row.top);
    } else {
        view_.setDropLine(std::nullopt);
    }
    last_ = point;
}

void LaneGestures::stop(bool keep)
{
    drag_ = Drag::None;
    hasMoved_ = false;
    context_.endSelecting(keep);
    view_.setDropLine(std::nullopt);
    view_.viewport()->unsetCursor();
}

void LaneGestures::release(QPoint point)
{
    const Drag ended = drag_;
    const bool wasClick = !hasMoved_;
    stop(true);
    if (ended == Drag::Move && !wasClick) {
        if (const LaneNode* target = siblingAt(point.y()))
            model_.move(*row_.node, target->row);
    } else if (wasClick && (ended == Drag::Move || ended == Drag::Select)) {
        click(pressed_);
    }
}

std::pair<const LaneFrame*, QPoint> LaneGestures::frameAt(QPoint point)
{
    const std::optional<LaneRow> row = view_.rows().at(point.y());
    if (!row || point.x() < context_.left())
        return {};
    return {view_.frameOf(row->node), point - QPoint(context_.left(), row->top)};
}

Item LaneGestures::itemAt(QPoint point)
{
    const auto [frame, inside] = frameAt(point);
    const std::optional<LaneItem> item = frame ? itemNear(*frame, inside) : std::nullopt;
    return item && item->row != noRow && frame->lane().table ? Item{frame->lane().table.get(), item->row} : Item();
}

void LaneGestures::click(QPoint point)
{
    Session& session = context_.session();
    const std::optional<LaneRow> row = view_.rows().at(point.y());
    if (row && (row->node->isGroup() || point.x() < context_.left())) {
        clickTitle(*row, point.x());
        return;
    }
    if (modifiers_.testFlag(Qt::ShiftModifier)) {
        context_.beginSelecting(pressedTime_, modifiers_);
        context_.selectTo(pressedTime_, lanesUpTo(point.y()));
        context_.endSelecting(true);
        return;
    }
    const auto [frame, inside] = frameAt(point);
    if (const LegendEntry* entry = frame ? legendEntryAt(*frame, inside) : nullptr) {
        model_.toggleSeries(frame->lane(), entry->series);
        return;
    }
    const Item item = itemAt(point);
    if (modifiers_.testFlag(Qt::ControlModifier)) {
        if (item)
            toggleSelected(session, frame->lane().table, item.row);
        return;
    }
    // Looking at one item of a selected range does not end the selection.
    const auto holdsClick = [this](const Selection::Area& area) { return area.range.contains(pressedTime_); };
    if (!item || std::ranges::none_of(context_.areas(), holdsClick))
        session.setSelection({});
    session.setCurrent(item);
}

void LaneGestures::clickTitle(const LaneRow& row, int x)
{
    const LaneNode& node = *row.node;
    const bool opens =
        !node.children.empty() && (!node.children.front()->isThreadDetail() || x < LaneHeaders::titleLeft(row));
    if (modifiers_.testFlag(Qt::ShiftModifier)) {
        context_.pickLanes(view_.rows().laneIds(pickedRow_, pressedRow_), false);
    } else if (modifiers_.testFlag(Qt::ControlModifier) || (!opens && !node.isGroup())) {
        pickedRow_ = pressedRow_;
        context_.pickLanes(view_.rows().laneIds(pressedRow_, pressedRow_), modifiers_.testFlag(Qt::ControlModifier));
    } else if (&node != model_.evidenceGroup()) {
        model_.setCollapsed(node, !row.isCollapsed);
    } else if (x < context_.left()) {
        model_.evidence().dismiss();
    }
}

void LaneGestures::doubleClick(QPoint point)
{
    const auto [frame, inside] = frameAt(point);
    if (const std::optional<LaneRow> row = rowToResize(point))
        model_.setHeight(*row->node, LaneFrame::defaultHeight(*row->node, context_.style()));
    else if (!frame || legendEntryAt(*frame, inside))
        click(point);
    else
        zoomCloser(context_, inside.x(), itemAt(point));
}

void LaneGestures::hover(QPoint point)
{
    const auto [frame, inside] = frameAt(point);
    const bool isOnLegend = frame && legendEntryAt(*frame, inside);
    view_.viewport()->setCursor(rowToResize(point) ? Qt::SplitVCursor
                                : isOnLegend       ? Qt::PointingHandCursor
                                                   : Qt::ArrowCursor);
    QString text = frame ? describePoint(*frame, inside, context_.session().timeFormat()) : QString();
    if (const QModelIndex index = view_.indexAt(point);
        point.x() < context_.left() && view_.clipsTitleOf(LaneModel::node(index)))
        text = index.data(Qt::ToolTipRole).toString();
    context_.showCard(*view_.viewport(), point, text);
}

void LaneGestures::openMenu(QPoint point)
{
    const Item item = itemAt(point);
    view_.setCurrentIndex(view_.indexAt(point));
    if (item)
        context_.session().setCurrent(item);
    emit menuWanted(view_.viewport()->mapToGlobal(point), item);
}

}  // namespace tracelane::ui
