#pragma once

#include "ui/timeline/views/lane_view.h"

#include <QToolBar>

namespace tracelane::ui {

// A button for each main group of lanes, which brings it into view. It is there while the lanes do not all fit.
class GroupBar : public QToolBar {
    Q_OBJECT

public:
    GroupBar(const LaneModel& model, LaneView& view);

private:
    void fill();
    void follow();

    const LaneModel& model_;
    LaneView& view_;
};

}  // namespace tracelane::ui
