#include "ui/timeline/lane_rows.h"

#include "ui/timeline/lane_frame.h"

namespace tracelane::ui {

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
}

// NOLINTNEXTLINE(misc-no-recursion): group, process, thread.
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
    if (row.top >= pinnedHeight_) {
        row.top -= scroll_;
        row.clipTop = pinnedHeight_;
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
    if (rows_.empty())
        return std::nullopt;
    const LaneRow row = (*this)[nearest(y)];
    return y >= row.top && y < row.bottom() ? std::optional(row) : std::nullopt;
}

std::vector<LaneRow> LaneRows::shown() const
{
    std::vector<LaneRow> rows;
    for (auto row = at(0); row && row->top < viewportHeight_; row = at(row->bottom()))
        rows.push_back(*row);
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
