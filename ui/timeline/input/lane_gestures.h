#pragma once

#include "ui/timeline/views/lane_view.h"

class QMouseEvent;

namespace tracelane::ui {

// What the mouse does on the lanes.
class LaneGestures : public QObject {
    Q_OBJECT

public:
    LaneGestures(TimelineContext& context, LaneModel& model, LaneView& view);

signals:
    void menuWanted(QPoint globalPosition, tracelane::Item item);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag { None, Select, Pan, Resize, Move };

    void press(const QMouseEvent& event);
    void drag(QPoint point);
    void release(QPoint point);
    void click(QPoint point);
    void clickTitle(const LaneRow& row, int x);
    void doubleClick(QPoint point);
    void hover(QPoint point);
    void openMenu(QPoint point);
    void stop(bool keep);

    [[nodiscard]] Drag dragFor(const QMouseEvent& event) const;
    [[nodiscard]] std::optional<LaneRow> rowToResize(QPoint point) const;
    [[nodiscard]] const LaneNode* siblingAt(int y) const;
    [[nodiscard]] std::vector<std::string> lanesUpTo(int y) const;
    [[nodiscard]] Item itemAt(QPoint point);

    // The frame under a point of the viewport, or null, and the point in that frame.
    [[nodiscard]] std::pair<const LaneFrame*, QPoint> frameAt(QPoint point);

    TimelineContext& context_;
    LaneModel& model_;
    LaneView& view_;

    Drag drag_ = Drag::None;
    bool hasMoved_ = false;
    QPoint pressed_;
    QPoint last_;
    TimeNs pressedTime_ = 0;
    Qt::KeyboardModifiers modifiers_;
    std::size_t pressedRow_ = 0;
    std::size_t pickedRow_ = 0;  // Where a Shift+click on a title reaches from.
    bool lanesMoved_ = false;    // Since the button went down, so a second click is on something else.
    LaneRow row_;                // Where the button went down.
};

}  // namespace tracelane::ui
