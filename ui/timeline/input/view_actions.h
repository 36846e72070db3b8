#pragma once

#include "ui/timeline/views/lane_view.h"

class QAction;
class QMenu;

namespace tracelane::ui {

// The commands that change how the timeline looks: zoom, the time display, and the arrangement of lanes.
class ViewActions : public QObject {
    Q_OBJECT

public:
    ViewActions(TimelineContext& context, LaneModel& model, LaneView& view);

    QList<QAction*> zooming;  // In, out, to the selection, to everything.
    QList<QAction*> panning;
    QList<QAction*> ofEvents;
    QMenu* timeMenu;
    QMenu* laneMenu;

private:
    void addZooming();
    void addTimeDisplays();
    void addLaneActions();
    void addLayoutActions();
    void fillHiddenMenu();
    void follow();

    TimelineContext& context_;
    Session& session_;
    LaneModel& model_;
    LaneView& view_;
    QList<QAction*> ofLane_;
    QAction* pin_ = nullptr;
    QAction* hide_ = nullptr;
    QAction* hideUnmatched_ = nullptr;
    QAction* colorByType_ = nullptr;
    QMenu* hiddenMenu_ = nullptr;
};

}  // namespace tracelane::ui
