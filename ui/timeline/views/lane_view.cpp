#include "ui/timeline/views/lane_view.h"

#include "ui/session/made_lanes.h"

#include <QFocusEvent>
#include <QPainter>
#include <QScrollBar>

namespace tracelane::ui {

LaneView::LaneView(TimelineContext& context, LaneModel& model, LaneStore& store, QWidget* parent)
    : QAbstractItemView(parent), context_(context), model_(model), strips_(context, model, store),
      overlay_(context, model, rows_, strips_)
{
    setObjectName("lanes");
    setAccessibleName(tr("Lanes"));
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(NoSelection);
    setEditTriggers(NoEditTriggers);
    setAutoScroll(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);  // Or opening a group would move the time axis.
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    setModel(&model);

    // Not in reset(), which runs before the selection model's.
    connect(&model, &LaneModel::modelReset, this, [this] {
        if (!currentId_.empty())
            setCurrentIndex(model_.indexOf(model_.find(currentId_)));
    });
    const auto repaintSoon = [this] { viewport()->update(); };
    connect(&context, &TimelineContext::changed, this, repaintSoon);
    connect(&store, &LaneStore::changed, this, repaintSoon);
    connect(&store, &LaneStore::changed, this, [this] { headers_ = {}; });
    connect(&model, &LaneModel::rowsReshaped, this, &LaneView::updateGeometries);
    connect(&context, &TimelineContext::restyled, this, [this] {
        strips_.clear();
        headers_ = {};
        updateGeometries();
    });
    connect(&context.session(), &Session::linksChanged, this, &LaneView::followLinks);
    guestsLeave_.setSingleShot(true);
    guestsLeave_.callOnTimeout([this] {
        rows_.setGuests({}, false);
        viewport()->update();
    });
    connect(&context.session().madeLanes(), &MadeLanes::added, this, &LaneView::showLane);
    connect(&model.evidence(), &Evidence::changed, this, [this] {
        if (model_.evidenceGroup())
            verticalScrollBar()->setValue(0);
    });
    connect(&context.session(), &Session::revealed, this, &LaneView::revealCurrentItem);
}

void LaneView::reset()
{
    strips_.clear();
    headers_ = {};
    rows_.setGuests({}, false);
    updateGeometries();
    followLinks();
    QAbstractItemView::reset();
}

// The relatives' lanes come as guests to the edge that is further from the item, so as not to cover it.
void LaneView::followLinks()
{
    constexpr int nextLinksMs = 200;  // Between two items there are no links for a moment.
    overlay_.findArrows();
    const Item item = context_.session().current();
    std::vector<const LaneNode*> lanes = overlay_.lanesWithArrows();
    if (!item || item.table->eventsOf || lanes.empty()) {
        guestsLeave_.start(item && !item.table->eventsOf ? nextLinksMs : 0);
        return;
    }
    guestsLeave_.stop();
    bool atTop = rows_.hasGuestsAtTop();
    if (const auto home = findHome(model_, item); home && rows_.guestRows().empty()) {
        const LaneRow row = rows_[*rows_.find(home->node)];
        atTop =
            row.isWhole() && viewport()->height() - row.bottom() < std::min(row.top, 6 * context_.style().lineHeight);
    }
    rows_.setGuests(std::move(lanes), atTop);
}

void LaneView::updateGeometries()
{
    rows_.arrange(model_, context_.style(), viewport()->height());
    context_.setWidth(viewport()->width() - context_.left());
    verticalScrollBar()->setRange(0, std::max(0, rows_.totalHeight() - viewport()->height()));
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(context_.style().lineHeight);
    QAbstractItemView::updateGeometries();
}

void LaneView::scrollContentsBy(int /*dx*/, int /*dy*/)
{
    rows_.setScroll(verticalOffset());
    viewport()->update();
}

int LaneView::verticalOffset() const
{
    return verticalScrollBar()->value();
}

bool LaneView::isIndexHidden(const QModelIndex& index) const
{
    const auto at = rows_.find(LaneModel::node(index));
    return !at || rows_[*at].node != LaneModel::node(index);
}

QRect LaneView::visualRect(const QModelIndex& index) const
{
    if (isIndexHidden(index))
        return {};
    const LaneRow row = rows_[*rows_.find(LaneModel::node(index))];
    return {0, row.top, viewport()->width(), row.height};
}

QModelIndex LaneView::indexAt(const QPoint& point) const
{
    const std::optional<LaneRow> row = rows_.at(point.y());
    return model_.indexOf(row ? row->node : nullptr);
}

void LaneView::scrollTo(const QModelIndex& index, ScrollHint hint)
{
    const auto at = rows_.find(LaneModel::node(index));
    if (!at)
        return;
    const LaneRow row = rows_[*at];
    const int below = hint == PositionAtTop ? row.top : std::max(0, row.bottom() - row.clipBottom);
    verticalScrollBar()->setValue(verticalOffset() + std::min(row.top - row.clipTop, below));
}

QModelIndex LaneView::moveCursor(CursorAction action, Qt::KeyboardModifiers /*modifiers*/)
{
    const auto at = rows_.find(currentNode());
    if (!at)
        return indexAt({});
    std::size_t next = *at;
    if (action == MoveUp || action == MoveDown)
        next = action == MoveUp ? std::max<std::size_t>(next, 1) - 1 : std::min(next + 1, rows_.size() - 1);
    else if (action == MovePageUp || action == MovePageDown)
        next = rows_.nearest(rows_[next].top + (action == MovePageUp ? -1 : 1) * viewport()->height());
    else if (action == MoveHome || action == MoveEnd)
        next = action == MoveHome ? 0 : rows_.size() - 1;
    const QModelIndex index = model_.indexOf(rows_[next].node);
    scrollTo(index);
    return index;
}

void LaneView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    if (current.isValid())
        currentId_ = LaneModel::node(current)->id;
    QAbstractItemView::currentChanged(current, previous);
}

// Only one who came by the Tab key needs a current lane at once.
void LaneView::focusInEvent(QFocusEvent* event)
{
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason)
        QAbstractItemView::focusInEvent(event);
    viewport()->update();
}

// Leaves the lanes where they are if one on screen shows the item.
void LaneView::revealCurrentItem()
{
    const Item item = context_.session().current();
    const auto showsItem = [&](const LaneRow& row) { return row.isWhole() && row.node->find(item); };
    const std::optional<ItemHome> home = findHome(model_, item);
    if (!home || std::ranges::any_of(rows_.shown(), showsItem))
        return;
    openAbove(*home->node);
    scrollTo(model_.indexOf(home->node));
}

void LaneView::openAbove(const LaneNode& node)
{
    for (const LaneNode* above = node.parent; above->parent; above = above->parent) {
        if (model_.isCollapsed(*above))
            model_.setCollapsed(*above, false);
    }
}

void LaneView::showLane(const std::string& id)
{
    context_.session().changeState([&](ViewState& state) { state.lanes.hidden.erase(id); });
    const LaneNode* node = model_.find(id);
    if (!node)
        return;
    openAbove(node->isGroup() && !node->children.empty() ? *node->children.front() : *node);
    setCurrentIndex(model_.indexOf(node));
    scrollTo(model_.indexOf(node->row == 0 && node->parent->parent ? node->parent : node), PositionAtTop);
}

const LaneFrame* LaneView::frameOf(const LaneNode* node)
{
    strips_.prepare(rows_.shown(), devicePixelRatio());
    const LaneStrips::Strip* strip = strips_.find(node);
    return strip ? &*strip->frame : nullptr;
}

void LaneView::setDropLine(std::optional<int> y)
{
    dropLine_ = y;
    viewport()->update();
}

void LaneView::paintEvent(QPaintEvent* /*event*/)
{
    const TimelineStyle& style = context_.style();
    const std::vector<LaneRow> shown = rows_.shown();
    const QRect all = viewport()->rect();
    strips_.prepare(shown, devicePixelRatio());
    headers_.keepOnly(shown);
    std::vector<const LaneNode*> nodes;
    std::ranges::transform(shown, std::back_inserter(nodes), &LaneRow::node);
    model_.requestThreadLanes(nodes);

    QPainter painter(viewport());
    painter.fillRect(all.adjusted(0, rows_.totalHeight() - verticalOffset(), 0, 0), style.base);
    if (shown.empty()) {
        paintNothing(painter);
        return;
    }
    for (const LaneRow& row : shown) {
        painter.setClipRect(row.clip(all.width()));
        const LaneStrips::Strip* strip = strips_.find(row.node);
        if (const QImage* image = strip ? &strip->image : strips_.activityOf(row.node))
            painter.drawImage(context_.left(), row.top, *image);
        else
            painter.fillRect(0, row.top, all.width(), row.height, row.node->isGroup() ? style.heading : style.base);
        const auto picksRow = [&](const Selection::Area& area) { return !area.laneIds.empty() && row.isIn(area); };
        const LaneHeaders::State state{.isCurrent = row.node == currentNode() && hasFocus(),
                                       .isSelected = (!row.node->isGroup() || row.isCollapsed) &&
                                                     std::ranges::any_of(context_.areas(), picksRow)};
        headers_.paint(painter, row, strip ? &*strip->frame : nullptr, all.width(), state, style);
    }
    painter.setClipping(false);
    painter.fillRect(0, rows_.pinnedHeight() - 1, all.width(), 1, style.faintText);
    if (const std::vector<LaneRow>& guests = rows_.guestRows(); !guests.empty())
        painter.fillRect(0, rows_.hasGuestsAtTop() ? guests.back().bottom() - 1 : guests.front().top - 1, all.width(),
                         2, style.accent);
    if (dropLine_)
        painter.fillRect(0, *dropLine_ - 1, all.width(), 2, style.accent);
    painter.translate(context_.left(), 0);
    overlay_.paint(painter, all.height());
}

void LaneView::paintNothing(QPainter& painter)
{
    const PresentationPtr& presentation = context_.session().presentation();
    if (!presentation)
        return;
    painter.setPen(context_.style().faintText);
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                     presentation->lanes.empty() ? tr("This recording has no events.")
                                                 : tr("Every lane is hidden. Right-click here to show them again."));
}

}  // namespace tracelane::ui
