#pragma once

#include "ui/timeline/views/lane_view.h"

#include <QTimer>

class QKeyEvent;

namespace tracelane::ui {

// One step of W, A, S or D, or a part of one.
void stepView(TimelineContext& context, int key, double steps = 1);

// The keys that work while the lanes have the focus. W, A, S and D move the view smoothly for as long as they are held.
class LaneKeys : public QObject {
public:
    LaneKeys(TimelineContext& context, LaneModel& model, LaneView& view);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void press(const QKeyEvent& event);
    void glide();
    void stepAlongLane(const LaneNode& node, bool forward);

    TimelineContext& context_;
    LaneModel& model_;
    LaneView& view_;
    std::set<int> held_;
    QTimer timer_;
    QElapsedTimer sinceGlide_;
};

}  // namespace tracelane::ui
