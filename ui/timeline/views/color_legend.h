#pragma once

#include "ui/timeline/model/lane_store.h"

#include <QLabel>

namespace tracelane::ui {

// Says what the colours of events mean while they are coloured by a field, and is hidden otherwise.
class ColorLegend : public QLabel {
    Q_OBJECT

public:
    ColorLegend(Session& session, const LaneStore& store, QWidget* parent = nullptr);

    void refresh();

private:
    Session& session_;
    const LaneStore& store_;
};

}  // namespace tracelane::ui
