#pragma once

#include "ui/timeline/model/lane_model.h"
#include "ui/timeline/model/timeline_style.h"

#include <QRect>

namespace tracelane::ui {

struct LaneRow {
    const LaneNode* node = nullptr;
    int top = 0;
    int height = 0;  // With the line below it.
    int depth = 0;
    bool isCollapsed = false;
    bool isGuest = false;
    int clipTop = 0;  // Outside these it is hidden by pinned rows, guests or the viewport's edge.
    int clipBottom = 0;

    [[nodiscard]] int bottom() const { return top + height; }
    [[nodiscard]] bool isWhole() const { return top >= clipTop && bottom() <= clipBottom; }
    [[nodiscard]] bool isIn(const Selection::Area& area) const;
    [[nodiscard]] QRect clip(int width) const { return {0, clipTop, width, clipBottom - clipTop}; }
};

// The open part of the lane tree as a column of rows. Pinned rows stay at the top while the rest scroll, as long as
// they leave room for that. Rows are handed out in the viewport's coordinates.
class LaneRows {
public:
    void arrange(const LaneModel& model, const TimelineStyle& style, int viewportHeight);
    void setScroll(int scroll);

    // Guests are lanes that must be seen. Those that are scrolled away or in a closed group get a row at one edge.
    void setGuests(std::vector<const LaneNode*> lanes, bool atTop);
    [[nodiscard]] bool hasGuestsAtTop() const { return guestsAtTop_; }
    [[nodiscard]] const std::vector<LaneRow>& guestRows() const { return guestRows_; }
    [[nodiscard]] int pinnedHeight() const { return pinnedHeight_; }

    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] int totalHeight() const { return rows_.empty() ? 0 : rows_.back().bottom(); }
    [[nodiscard]] LaneRow operator[](std::size_t at) const;

    [[nodiscard]] std::size_t nearest(int y) const;  // Never a guest. There must be rows.
    [[nodiscard]] std::optional<LaneRow> at(int y) const;
    [[nodiscard]] std::vector<LaneRow> shown() const;

    // The node's row, or that of the collapsed node that holds it.
    [[nodiscard]] std::optional<std::size_t> find(const LaneNode* node) const;

    // For Selection::Area. A collapsed row stands for all that it holds.
    [[nodiscard]] std::vector<std::string> laneIds(std::size_t from, std::size_t to) const;

private:
    void add(const LaneNode& node, int depth, const LaneModel& model, const TimelineStyle& style);

    void seatGuests();

    std::vector<LaneRow> rows_;
    std::vector<const LaneNode*> guests_;
    std::vector<LaneRow> guestRows_;
    bool guestsAtTop_ = false;
    int guestHeight_ = 0;  // Of them all.
    int lineHeight_ = 0;
    int pinnedHeight_ = 0;
    int viewportHeight_ = 0;
    int scroll_ = 0;
};

}  // namespace tracelane::ui
