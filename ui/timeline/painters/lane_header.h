#pragma once

#include "ui/timeline/model/lane_frame.h"
#include "ui/timeline/model/lane_rows.h"

#include <QPixmap>

class QPainter;

namespace tracelane::ui {

// The part of each row left of its strip: title, axis labels and what the colours mean. A group's takes the whole
// width, unless it is closed and shows its activity. Their pictures are kept, since few of them change with the view.
class LaneHeaders {
public:
    struct State {
        bool isCurrent = false;
        bool isSelected = false;

        bool operator==(const State&) const = default;
    };

    // The frame is null for a group, and for a lane that is not ready.
    void paint(QPainter& painter, const LaneRow& row, const LaneFrame* frame, int width, State state,
               const TimelineStyle& style);
    void keepOnly(const std::vector<LaneRow>& shown);

    [[nodiscard]] bool clipsTitleOf(const LaneNode* node) const;  // As last painted.
    [[nodiscard]] static int titleLeft(const LaneRow& row);       // Its icon or chevron is before this.

private:
    // What a picture depends on, besides its lane and the style.
    struct Looks {
        QSize size;
        double pixelRatio = 1;
        int depth = 0;
        bool isCollapsed = false;
        bool isGuest = false;
        bool hasChildren = false;
        State state;
        const IndexedLane* layer = nullptr;
        ValueAxis axis;
        QRect plot;

        bool operator==(const Looks&) const = default;
    };

    struct Picture {
        Looks looks;
        QPixmap pixmap;
        bool clipsTitle = false;
    };

    std::map<const LaneNode*, Picture> pictures_;
};

}  // namespace tracelane::ui
