#pragma once

#include "ui/timeline/painters/lane_strips.h"

class QPainter;

namespace tracelane::ui {

// Where an item is drawn first: on a lane of spans if it has one.
struct ItemHome {
    const LaneNode* node = nullptr;
    LaneItem item;
};

[[nodiscard]] std::optional<ItemHome> findHome(const LaneModel& model, Item item);

// All that is painted over the strips: the selection, the current item and its relatives, markers and the pointer.
// The painter's origin is at the strips' left edge.
class LaneOverlay {
public:
    LaneOverlay(const TimelineContext& context, const LaneModel& model, const LaneRows& rows, const LaneStrips& strips)
        : context_(context), model_(model), rows_(rows), strips_(strips)
    {
    }

    // After the links or the model have changed.
    void findArrows();
    [[nodiscard]] std::vector<const LaneNode*> lanesWithArrows() const;  // Causes first.

    void paint(QPainter& painter, int height) const;

private:
    struct Arrow {
        ItemHome from;
        ItemHome to;
        bool isInferred = false;
    };

    void paintAreas(QPainter& painter, const std::vector<LaneRow>& shown, int height) const;
    void paintOutlines(QPainter& painter, const LaneRow& row, const LaneFrame& frame) const;
    [[nodiscard]] QRegion roomForArrows(const std::vector<LaneRow>& shown, int height) const;
    void paintArrows(QPainter& painter, const QRegion& room) const;
    void paintTimeLines(QPainter& painter, int height) const;
    [[nodiscard]] QRectF placeOf(const ItemHome& home) const;

    const TimelineContext& context_;
    const LaneModel& model_;
    const LaneRows& rows_;
    const LaneStrips& strips_;
    std::vector<Arrow> arrows_;
    std::size_t arrowsLeftOut_ = 0;
};

}  // namespace tracelane::ui
