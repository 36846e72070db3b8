#include "ui/timeline/model/lane_rows.h"

#include "ui/timeline/model/lane_frame.h"

namespace tracelane::ui {

bool LaneRow::isIn(const Selection::Area& area) const
{
    const LaneNode* first = node->isGroup() && !node->children.empty() ? node->children.front() : node;
    return area.laneIds.empty() || std::ranges::find(area.laneIds, first->id) != area.laneIds.end();
}

void LaneRows::arrange(const LaneModel& model, const TimelineStyle& style, int viewportHeight)
{
    rows_.clear();
    pinnedHeight_ = 0;
    viewportHeight_ = viewportHeight;
    for (const LaneNode* group : model.groups()) {
        add(*group, 0, model, style);
        if (group == model.pinnedGroup() && totalHeight() < viewportHeight * 2 / 3)
            pinnedHeight_ = totalHeight();
    }
    lineHeight_ = style.lineHeight;
    seatGuests();
}

void LaneRows::setScroll(int scroll)
{
    scroll_ = scroll;
    seatGuests();
}

void LaneRows::setGuests(std::vector<const LaneNode*> lanes, bool atTop)
{
    guests_ = std::move(lanes);
    guestsAtTop_ = atTop;
    seatGuests();
}

void LaneRows::seatGuests()
{
    guestRows_.clear();
    guestHeight_ = 0;
    // One guest may cover the own row of another.
    for (std::size_t round = 0; round < guests_.size(); ++round) {
        for (const LaneNode* guest : guests_) {
            const LaneRow own = (*this)[*find(guest)];
            const bool isOpen = own.node == guest;
            if ((isOpen && own.isWhole()) || std::ranges::count(guestRows_, guest, &LaneRow::node) > 0)
                continue;
            // A lane has one strip, and so one height, while any of its own row shows.
            const bool peeksOut = isOpen && own.top < viewportHeight_ && own.bottom() > 0;
            const int height =
                peeksOut ? own.height : std::min(guest->lane->usualSlotCount(), 3) * (lineHeight_ - 4) + 4;
            if (pinnedHeight_ + guestHeight_ + height > viewportHeight_ * 2 / 3)
                continue;
            guestRows_.push_back(
                {.node = guest, .height = height, .depth = 1, .isGuest = true, .clipBottom = viewportHeight_});
            guestHeight_ += height;
        }
    }
    int top = guestsAtTop_ ? pinnedHeight_ : viewportHeight_ - guestHeight_;
    for (LaneRow& row : guestRows_)
        row.top = std::exchange(top, top + row.height);
}

// Recursive: group, process, thread, and the thread's lanes.
void LaneRows::add(const LaneNode& node, int depth, const LaneModel& model, const TimelineStyle& style)
{
    constexpr int tallestLane = 1000;
    const bool isCollapsed = model.isCollapsed(node);
    const int height = model.chosenHeight(node).value_or(LaneFrame::defaultHeight(node, style));
    rows_.push_back({&node, totalHeight(), std::clamp(height, style.smallHeight, tallestLane), depth, isCollapsed});
    if (isCollapsed)
        return;
    for (const LaneNode* child : node.children)
        add(*child, depth + 1, model, style);
}

LaneRow LaneRows::operator[](std::size_t at) const
{
    LaneRow row = rows_[at];
    row.clipBottom = viewportHeight_ - (guestsAtTop_ ? 0 : guestHeight_);
    if (row.top >= pinnedHeight_) {
        row.top -= scroll_;
        row.clipTop = pinnedHeight_ + (guestsAtTop_ ? guestHeight_ : 0);
    }
    return row;
}

std::size_t LaneRows::nearest(int y) const
{
    const int place = y < pinnedHeight_ && pinnedHeight_ > 0 ? y : y + scroll_;
    const auto found =
        std::ranges::partition_point(rows_, [place](const LaneRow& row) { return row.bottom() <= place; });
    return std::min(static_cast<std::size_t>(found - rows_.begin()), rows_.size() - 1);
}

std::optional<LaneRow> LaneRows::at(int y) const
{
    for (const LaneRow& guest : guestRows_) {
        if (y >= guest.top && y < guest.bottom())
            return guest;
    }
    if (rows_.empty())
        return std::nullopt;
    const LaneRow row = (*this)[nearest(y)];
    return y >= row.top && y < row.bottom() ? std::optional(row) : std::nullopt;
}

std::vector<LaneRow> LaneRows::shown() const
{
    std::vector<LaneRow> rows;
    for (int y = 0; y < viewportHeight_ && !rows_.empty(); y = rows.back().bottom()) {
        const LaneRow row = (*this)[nearest(y)];
        if (row.bottom() <= y)
            break;
        rows.push_back(row);
    }
    rows.insert(rows.end(), guestRows_.begin(), guestRows_.end());
    return rows;
}

std::optional<std::size_t> LaneRows::find(const LaneNode* node) const
{
    for (; node; node = node->parent) {
        if (const auto found = std::ranges::find(rows_, node, &LaneRow::node); found != rows_.end())
            return static_cast<std::size_t>(found - rows_.begin());
    }
    return std::nullopt;
}

std::vector<std::string> LaneRows::laneIds(std::size_t from, std::size_t to) const
{
    std::vector<std::string> ids;
    for (std::size_t at = std::min(from, to); at <= std::max(from, to) && at < rows_.size(); ++at) {
        const LaneNode& node = *rows_[at].node;
        if (!node.isGroup()) {
            ids.emplace_back(node.id);
        } else if (rows_[at].isCollapsed || from == to) {
            if (node.id == threadGroup)
                return {};
            for (const LaneNode* child : node.children)
                ids.emplace_back(child->id);
        }
    }
    return ids;
}

}  // namespace tracelane::ui
