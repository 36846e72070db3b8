#pragma once

#include "ui/timeline/model/lane_frame.h"
#include "ui/timeline/model/lane_rows.h"

#include <QPixmap>

class QPainter;

namespace tracelane::ui {

// The part of each row left of its strip: title, axis labels and what the colours mean. A group's takes the whole
// width. Their pictures are kept, since few of them change with the view.
class LaneHeaders {
public:
    // The frame is null for a group, and for a lane that is not ready.
    void paint(QPainter& painter, const LaneRow& row, const LaneFrame* frame, int width, bool isCurrent,
               const TimelineStyle& style);
    void keepOnly(const std::vector<LaneRow>& shown);

private:
    // What a picture depends on, besides its lane and the style.
    struct Looks {
        QSize size;
        double pixelRatio = 1;
        int depth = 0;
        bool isCollapsed = false;
        bool isGuest = false;
        bool isCurrent = false;
        const IndexedLane* layer = nullptr;
        ValueAxis axis;
        QRect plot;

        bool operator==(const Looks&) const = default;
    };

    std::map<const LaneNode*, std::pair<Looks, QPixmap>> pictures_;
};

}  // namespace tracelane::ui
